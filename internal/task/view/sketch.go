package view

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pinnoc/internal/output/figure"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/task/describe"
)

// mostKeyLines is how many conditions, or materials, the sketch's key spells out.
const mostKeyLines = 6

// sketchOf returns nil for a problem that has only fixed walls and one material, and no regions, zones or sensors.
// The points cover the domain.
func sketchOf(p *problem.Problem, in *problem.Instance, points []geometry.Point) *figure.Sketch {
	e := in.Evolution
	if e != nil { // the walls' formulas keep their t
		whole := *in
		whole.Conditions, in = e.Conditions, &whole
	}
	s := &figure.Sketch{Walls: wallGroups(in)}
	if describe.HasPlace(p.Control) {
		s.Control = figure.Region{Text: "the control acts here", Weight: atPoint(in.Acts)}
	} else if !in.WallControl() && in.Zones == nil {
		s.Control.Text = "the control acts everywhere"
	}
	if p.TracksCells() {
		s.Observed = trackedRegion("the target", p.Observe, in.Observe, points)
	}
	if p.TracksEnd() {
		s.Final = trackedRegion("the final target", p.FinalObserve, e.FinalObserve.Func(), points)
	}
	if p.Statement.Walls == "" && in.Seams == nil && in.Zones == nil && in.Sensors == nil && !slices.ContainsFunc([]problem.Field{p.Control, p.Observe, p.FinalObserve}, describe.HasPlace) {
		return nil
	}
	if e != nil {
		s.Notes = []string{"ρ = " + inBrief(e.Capacity.Formula), "at t = 0, y is as sampled"}
		if e.Initial.Formula != nil {
			s.Notes[1] = "at t = 0, y = " + inBrief(e.Initial.Formula)
		}
	}
	for _, seam := range in.Seams {
		s.Seams = append(s.Seams, seam.Arc)
	}
	for _, stretch := range in.Stretches {
		numbered := strings.ContainsAny(stretch.Name, "123456789") // the other names tell where they are
		if numbered && !slices.ContainsFunc(s.Names, func(a figure.NamedArc) bool { return a.Name == stretch.Name }) {
			s.Names = append(s.Names, figure.NamedArc{Arc: in.Arc(stretch), Name: stretch.Name})
		}
	}
	s.Materials, s.Material = materialKey(in)
	return s
}

func atPoint(f problem.Func) func(geometry.Point) float64 {
	return func(x geometry.Point) float64 { return f(x.X1, x.X2) }
}

// trackedRegion takes a target's weight as it was given, and as it is in the shown case.
func trackedRegion(target string, given problem.Field, weight problem.Func, points []geometry.Point) figure.Region {
	if !describe.HasPlace(given) {
		return figure.Region{Text: target + " counts everywhere"}
	}
	r := figure.Region{Text: target + " counts here", Weight: atPoint(weight)}
	if w := slices.DeleteFunc(sampled(weight, points), func(w float64) bool { return w == 0 }); len(w) > 0 && slices.Min(w) < slices.Max(w) {
		r.Text += fmt.Sprintf(", with w from %.3g to %.3g", slices.Min(w), slices.Max(w))
	}
	return r
}

var decimal = regexp.MustCompile(`\d+(\.\d+)?(e[-+]\d+)?`)

// inBrief writes a formula with no more digits than a picture needs. Beside y^4, the temperature 293^4 is written as such again.
func inBrief(e *formula.Expr) string {
	text := e.Substitute(map[string]*formula.Expr{problem.Control: formula.Variable("u")}).String()
	return decimal.ReplaceAllStringFunc(text, func(number string) string {
		v, _ := strconv.ParseFloat(number, 64)
		if root := math.Round(100*math.Pow(v, 0.25)) / 100; v > 1e6 && strings.Contains(text, "^4") && math.Abs(math.Pow(root, 4)/v-1) < 1e-12 {
			return fmt.Sprintf("%g^4", root)
		}
		return fmt.Sprintf("%.6g", v)
	})
}

// kindOf returns a condition's kind, and its formula if that says more.
func kindOf(c problem.Condition) (kind figure.WallKind, name, value string) {
	if c.Fixed() {
		return figure.Fixed, "fixed", "y = " + inBrief(c.Value.Formula)
	} else if c.Zoning.Formula != nil { // its flux spells out all the zones
		return figure.Controlled, "controlled in zones", ""
	}
	flux := c.Flux.Formula
	switch value = "flux = " + inBrief(flux); {
	case c.Controlled():
		return figure.Controlled, "controlled", value
	case flux.Derivative(problem.State).Uses(problem.State):
		return figure.Exchanging, "nonlinear", value
	case flux.Uses(problem.State):
		return figure.Exchanging, "convective", value
	case value != "flux = 0":
		return figure.Heated, "given flux", value
	}
	return figure.Insulated, "insulated", ""
}

// wallGroups has a group for each value, flux and target or, if those are many, for each kind.
func wallGroups(in *problem.Instance) (groups []figure.WallGroup) {
	type line struct {
		kind        figure.WallKind
		name, value string
	}
	var lines []line
	members := map[line][]problem.Stretch{}
	for _, s := range in.Stretches {
		c := in.Conditions[s.Condition]
		kind, name, value := kindOf(c)
		own := []line{{kind, name, value}}
		if c.Tracked() {
			own = append(own, line{figure.Tracked, "tracked", "target = " + inBrief(c.Target.Formula)})
		}
		for _, l := range own {
			if len(in.Conditions) > mostKeyLines {
				l.value = ""
			}
			if members[l] == nil {
				lines = append(lines, l)
			}
			members[l] = append(members[l], s)
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(a.kind, b.kind) })
	for _, l := range lines {
		g := figure.WallGroup{Kind: l.kind, Text: strings.TrimSuffix(fmt.Sprintf("%s (%s): %s", l.name, describe.Walls(in, members[l]), l.value), ": ")}
		for _, s := range members[l] {
			g.Arcs = append(g.Arcs, in.Arc(s))
		}
		groups = append(groups, g)
	}
	return groups
}

// materialKey has a line for each κ, in rising order. Of many, only the least and the greatest are spelt out.
func materialKey(in *problem.Instance) (lines []string, lineAt func(geometry.Point) int) {
	text := func(m problem.Material) string { return "κ = " + inBrief(m.Diffusion) }
	value := func(m problem.Material) float64 { return m.Diffusion.Func()(m.Inside.X1, m.Inside.X2, 0) }
	for _, m := range slices.SortedStableFunc(slices.Values(in.Materials), func(a, b problem.Material) int { return cmp.Compare(value(a), value(b)) }) {
		if !slices.Contains(lines, text(m)) {
			lines = append(lines, text(m))
		}
	}
	var places []int
	for _, m := range in.Materials {
		places = append(places, slices.Index(lines, text(m)))
	}
	if last := len(lines) - 1; last >= mostKeyLines {
		lines[last] += fmt.Sprintf(", and %d values between", last-1)
		clear(lines[1:last])
	}
	return lines, func(x geometry.Point) int { return places[in.MaterialAt(x)] }
}
