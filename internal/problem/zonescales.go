package problem

import (
	"cmp"
	"math"
	"slices"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// ZoneScales are how zones change the equivalent problem.
type ZoneScales struct {
	// Floor is added to its γ: zones keep the control from following finer waves, just as such a γ would.
	Floor float64
	// Curvature is what the misfit adds to that γ for the finest pattern of zones.
	Curvature float64
	// Felt is the share of a zone's effect that reaches what is tracked.
	Felt float64
	// Fading is that share for a source at x, but no less than Felt.
	Fading *formula.Expr
}

func (in *Instance) zoneScales() (z ZoneScales) {
	slowest := max(in.Eigenvalue(), in.Cooling())
	finest := slowest + in.zoneEigenvalue()
	low, high := in.Typical().Gain(slowest), in.Typical().Gain(finest)
	z.Floor, z.Curvature = 1/(low*high), 1/(high*high)
	z.Fading, z.Felt = in.fading(math.Pow(slowest*finest, 0.25))
	return z
}

// zoneEigenvalue is that of −Δ on the finest wave that the zones can follow.
func (in *Instance) zoneEigenvalue() float64 {
	var corners []geometry.Point
	for _, z := range in.Zones {
		corners = append(corners, z.Box.Min, z.Box.Max)
	}
	n, size := float64(len(in.Zones)), geometry.BoxAround(corners...).Size()
	spacing := max(math.Sqrt(size.X1*size.X2/n), max(size.X1, size.X2)/n)
	if in.WallControl() {
		spacing = in.Lumped().Support / n
	}
	return (n - 1) / n * math.Pi * math.Pi / (spacing * spacing)
}

// fading returns exp(−rate · the distance to what is tracked), as far as the farthest zone, and its value there.
func (in *Instance) fading(rate float64) (*formula.Expr, float64) {
	const most, faintest = 24, 1e-4
	tracked := roughCells(in.Domain, in.Spots()).within(in.Domain, in.bound.Observe.Formula)
	if in.bound.TracksEnd() {
		tracked = append(tracked, roughCells(in.Domain, in.Spots()).within(in.Domain, in.bound.FinalObserve.Formula)...)
	}
	for _, s := range in.Sensors {
		tracked = append(tracked, node{Point: s.At})
	}
	for _, a := range in.Arcs(Condition.Tracked) {
		tracked = append(tracked, roughArc(a)...)
	}
	gap := func(x geometry.Point, from roughRule) float64 {
		least := math.Inf(1)
		for _, n := range from {
			least = min(least, n.Sub(x).Norm())
		}
		return least
	}
	felt := 1.0
	for _, z := range in.Zones {
		felt = max(min(felt, math.Exp(-rate*gap(z.Inside, tracked))), faintest)
	}
	if felt > 0.5 {
		return formula.Number(1), 1
	}
	fading, few := formula.Number(felt), roughRule{}
	for range min(most, len(tracked)) { // each as far from the others as can be
		next := slices.MaxFunc(tracked, func(a, b node) int { return cmp.Compare(gap(a.Point, few), gap(b.Point, few)) })
		a, b := offsets(next.Point)
		few, fading = append(few, next), formula.Template("max(f, exp(-k*sqrt(a^2 + b^2)))", map[string]*formula.Expr{"f": fading, "k": formula.Number(rate), "a": a, "b": b})
	}
	return fading, felt
}
