package recipe

import (
	"math"
	"slices"

	"pinnoc/graph"
	"pinnoc/internal/model"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// inflows are the fields of a steady flux through each of the first few holes, and through the other walls of each condition.
func (rec onGraph) inflows(holes int) (all []singularity) {
	const most = 8
	add := func(through ...geometry.Arc) {
		s := singularity{seed: rec.Constant(0), slope: model.Inflow(rec.domain, through, 1/min(geometry.Length(through), rec.domain.Inradius()))}
		for _, a := range through {
			for _, end := range [...]float64{a.From, a.To} {
				if 0 < end && end < 1 {
					s.ends = append(s.ends, a.Curve.At(end))
				}
			}
		}
		all = append(all, s)
	}
	for k, c := range rec.problem.Conditions {
		if c.Fixed() || c.Flux.Formula.String() == "0" && !c.Tracked() {
			continue
		}
		arcs := rec.problem.ArcsOf(k)
		for i, a := range slices.Backward(arcs) {
			if a.Closed() && a.Curve.Hole && len(all) < holes {
				add(a)
				arcs = slices.Delete(arcs, i, i+1)
			}
		}
		if len(arcs) > 0 && len(all) < most {
			add(arcs...)
		}
	}
	return all
}

// wallInflows carry the logarithms round holes and where a flux meets a fixed wall. The network tells the holes apart.
func (rec onGraph) wallInflows() []singularity { return rec.inflows(0) }

// deflections are the fields by which the free holes turn a flux aside. They differ on the two sides of a hole, however thin it is.
// A hole with corners gets as many as a box has corners, so that each can have a singularity of its own strength.
func (rec onGraph) deflections() (all []singularity) {
	holes, degree := model.FreeHoles(rec.problem), 1
	if slices.ContainsFunc(holes, func(hole geometry.Loop) bool { return len(hole.Walls) > 1 }) {
		degree = 2
	}
	for k := 1; k <= degree && len(holes) > 0; k++ {
		for _, slope := range model.Deflections(rec.domain, holes, k, rec.middleWidth/2) {
			all = append(all, singularity{seed: rec.Constant(0), slope: slope})
		}
	}
	return all
}

// onFreeHole reports whether a junction is a corner of a hole that has deflections.
func (rec *Recipe) onFreeHole(j problem.Junction) bool {
	return slices.ContainsFunc(model.FreeHoles(rec.problem), func(hole geometry.Loop) bool {
		return len(hole.Walls) > 1 && slices.ContainsFunc(hole.Walls, func(w geometry.Wall) bool { return w.From == j.At })
	})
}

// sharp reports whether the gradient is unbounded at a junction within one material. Any fitted function is singular there
// as the solution is, and unlike a mode needs no cutoff, whose Laplacian the network would have to cancel.
func sharp(j problem.Junction) bool {
	least := math.Pi * (1 + 1e-6)
	if j.Fixed[0] != j.Fixed[1] {
		least = math.Pi / 2 / (1 - resonant)
	}
	return len(j.Sectors) == 1 && j.Angle() > least
}

// sharpResponses are those to an even and an odd source at each sharp junction, which excite its first two modes.
func (rec onGraph) sharpResponses() []singularity {
	w := 1.25 * min(rec.middleWidth, rec.domain.Inradius())
	even, odd := rec.Constant(0), rec.Constant(0)
	for _, j := range rec.cases[0].Junctions() {
		if sharp(j) && !rec.onFreeHole(j) {
			bump, across := rec.bumps([]geometry.Point{j.At}, w).Times(2), geometry.Heading(j.Direction+j.Angle()/2).Left()
			even, odd = even.Add(bump), odd.Add(bump.Mul(rec.along(j.At, across.Scale(1/w))))
		}
	}
	if _, none := even.Constant(); none {
		return nil
	}
	return []singularity{{seed: even, order: 2}, {seed: odd, order: 2}}
}

// along is (x − origin)·direction.
func (rec onGraph) along(origin, direction geometry.Point) *graph.Expr {
	return rec.X1().Plus(-origin.X1).Times(direction.X1).Add(rec.X2().Plus(-origin.X2).Times(direction.X2))
}
