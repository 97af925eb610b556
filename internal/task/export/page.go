package export

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/output/page"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
	"pinnoc/internal/problem/samples"
	"pinnoc/internal/task/describe"
	"pinnoc/internal/train"
)

// WritePage writes explore.html. The verdict begins with a status.
func WritePage(path string, p *problem.Problem, m graph.Model, verdict string) error {
	scene, err := sceneOf(p, m)
	if err != nil {
		return err
	}
	lines := p.Describe()
	content := page.Page{Aim: aim(p), Verdict: verdict, Converged: strings.HasPrefix(verdict, string(train.Converged)),
		Statement: lines[0], Data: spelledOut(p, lines[1:]), Heats: !describe.ScalesControl(p), Scene: scene}
	return store.WriteFile(path, content.Write)
}

// sceneFields are the nodes that a page evaluates: the model's, and data on the same graph.
type sceneFields struct {
	model.Data
	named map[string]*graph.Expr
}

// add returns the name of a new field, or "" for no formula.
func (f sceneFields) add(e *formula.Expr) string {
	if e == nil {
		return ""
	}
	name := "datum " + strconv.Itoa(len(f.named))
	f.named[name] = f.Formula(f.Problem.OnWalls(e))
	return name
}

func sceneOf(p *problem.Problem, m graph.Model) (page.Scene, error) {
	d := model.For(p)
	solution := m.Ansatz.Declare(d.Graph)
	fields := sceneFields{d, map[string]*graph.Expr{"state": solution.State, "control": solution.Control, "adjoint": solution.Adjoint}}
	s := page.Scene{Inputs: sliders(p), Box: p.Domain.Bounds(), Mark: p.Domain.Incentre(), Maps: fields.maps(), Fields: map[string]int{}}
	if p.WallControl() {
		s.Mark = p.Arcs(problem.Condition.Controlled)[0].At(0.5)
	}
	for _, loop := range p.Domain.Loops {
		var arcs []geometry.Arc
		for _, wall := range loop.Walls {
			arcs = append(arcs, geometry.Arc{Curve: wall, To: 1})
		}
		s.Loops = append(s.Loops, arcs)
	}
	for _, z := range p.Zones {
		if p.WallControl() {
			z.Box = geometry.BoxAround(z.Rule().Points...)
		}
		s.Zones = append(s.Zones, page.Zone{Name: z.Name, Inside: z.Inside, Box: z.Box, Size: z.Rule().Size(), Lower: fields.add(z.Lower), Upper: fields.add(z.Upper)})
	}
	for _, sensor := range p.Sensors {
		s.Sensors = append(s.Sensors, page.Sensor{Name: sensor.Name, At: sensor.At, Reading: sensor.Reading})
	}

	names := slices.Sorted(maps.Keys(fields.named))
	var results []*graph.Expr
	for _, name := range names {
		results = append(results, fields.named[name])
	}
	var at graph.Inputs
	s.Listing, at = newListing(p)
	values, err := m.Export(at, results...)
	for k, v := range values {
		s.Fields[names[k]] = v.Step
	}
	return s, err
}

func sliders(p *problem.Problem) (all []page.Input) {
	for _, v := range varyingInputs(p) {
		input := page.Input{Name: v.Name, Label: v.Name, Low: v.Low, High: v.High, Time: p.Evolves() && v.Name == problem.Time}
		if v.Name == "gamma" {
			input.Label, input.Logarithmic = "γ", true
		}
		all = append(all, input)
	}
	return all
}

// maps are those of the state, the control, and whichever targets there are.
func (f sceneFields) maps() []page.Map {
	p := f.Problem
	state := page.Map{Title: "state y", Unit: "y", Cells: "state", Lines: p.SeamArcs(), Sensors: p.Sensors != nil}
	control := page.Map{Title: "control u", Unit: "u", Zones: p.Zones != nil}
	if p.WallControl() {
		control.Walls = []page.Band{{Field: "control", Arcs: p.Arcs(problem.Condition.Controlled)}}
	} else {
		control.Cells, control.Peaks = "control", p.Sensors != nil && p.Zones == nil
		for _, z := range p.Zones {
			outline, _ := p.Outline(z) // a zone of other curves goes without
			control.Lines = append(control.Lines, outline...)
		}
	}
	all := []page.Map{state, control}

	target := page.Map{Title: "target", Unit: "y", Target: true}
	if p.TracksCells() {
		target = f.targetMap("target", p.Target, p.Observe)
	}
	for k, c := range p.Conditions {
		if c.Tracked() {
			target.Walls = append(target.Walls, page.Band{Field: f.add(c.Target.Formula), Arcs: p.ArcsOf(k)})
		}
	}
	targeted := p.TracksCells() || target.Walls != nil
	if target.Readings = p.Sensors != nil; !targeted {
		target.Title = "readings"
	}
	if targeted || target.Readings {
		all = append(all, target)
	}
	if p.TracksEnd() {
		all = append(all, f.targetMap("final target", p.FinalTarget, p.FinalObserve))
	}
	return all
}

func (f sceneFields) targetMap(title string, target, weight problem.Field) page.Map {
	m := page.Map{Title: title, Unit: "y", Target: true, Weight: f.add(weight.Formula)}
	if target.Samples != nil {
		m.Samples = rasterOf(target.Samples, f.Problem.Domain.Bounds())
	} else {
		m.Cells = f.add(target.Formula)
	}
	return m
}

// rasterOf has several nodes between neighbouring samples, as far as a small file allows, and seven digits at each.
func rasterOf(f *samples.Field, box geometry.Box) *page.Raster {
	const perSample, fewest, most = 6, 48, 160
	size := box.Size()
	nodes := func(length float64) int {
		return 1 + int(min(max(math.Round(perSample*length/f.Spacing()), fewest), most))
	}
	r := &page.Raster{Columns: nodes(size.X1), Rows: nodes(size.X2)}
	for row := range r.Rows {
		for column := range r.Columns {
			v := f.At(box.Min.X1+size.X1*float64(column)/float64(r.Columns-1), box.Min.X2+size.X2*float64(row)/float64(r.Rows-1))
			v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'e', 6, 64), 64)
			r.Values = append(r.Values, v)
		}
	}
	return r
}
