package measure

import (
	"pinnoc/graph"
	"pinnoc/internal/parallel"
	"pinnoc/internal/train"
)

const (
	// Training stops when the measured error and the baseline's own add up to this share of the tolerance.
	// The rest allows for the error of the quadrature and of the baseline's estimate.
	stopAt = 0.8
	// A family's errors vary from case to case, so a case that training has not seen gets a little more.
	confirmAt = 0.9

	screenPoints        = 2048 // in all,
	screenPointsPerCase = 384  // but no fewer than this
)

// CanCertify reports whether the baseline is accurate enough to train against at this tolerance.
func (r *Reference) CanCertify(tolerance float64) bool { return 3*r.Estimate <= tolerance }

// Confirms reports whether the comparison shows the tolerance to be met.
func (r *Reference) Confirms(c Comparison, tolerance float64) bool {
	return c.Worst()+r.Estimate <= confirmAt*tolerance
}

// goal is the measured error at which training stops. Against a baseline that is too coarse, that is
// when the model is about as good as the baseline, since no further progress could be seen.
func (r *Reference) goal(tolerance float64) float64 {
	if !r.CanCertify(tolerance) {
		return 2 * r.Estimate
	}
	return stopAt*tolerance - r.Estimate
}

// Judge decides when training may stop. Its verdict depends on the model alone, so that a resumed run
// stops where a straight one does.
type Judge struct {
	pool       *parallel.Pool
	tolerance  float64
	references []*Reference
	screens    []sample
	probe      *graph.Probe // at the points of all the screens
}

// NewJudge returns a judge that asks for the tolerance in every one of the cases. A tolerance of 0 is never met.
func NewJudge(pool *parallel.Pool, references []*Reference, tolerance float64) *Judge {
	j := &Judge{pool: pool, tolerance: tolerance, references: references}
	at := graph.Points{Params: make([][]float64, len(references[0].Case.Params))}
	for _, r := range references {
		screen := r.between.thin(max(screenPoints/len(references), screenPointsPerCase))
		j.screens = append(j.screens, screen)
		more := graph.PointsAt(screen.points, r.Case)
		at.X1, at.X2, at.Gamma = append(at.X1, more.X1...), append(at.X2, more.X2...), append(at.Gamma, more.Gamma...)
		for k := range at.Params {
			at.Params[k] = append(at.Params[k], more.Params[k]...)
		}
	}
	j.probe = graph.NewProbe(pool, at)
	return j
}

// Verdict screens the model on a few points, and makes the full comparison only if it passes there.
func (j *Judge) Verdict(m graph.Model) (train.Verdict, error) {
	fields, err := j.probe.Fields(m)
	if err != nil {
		return train.Verdict{}, err
	}
	var screened train.Verdict
	passes, from := j.tolerance > 0, 0
	for i, r := range j.references {
		e := j.screens[i].errors(fields, from, r.size)
		from += len(j.screens[i].points)
		screened.State, screened.Control = max(screened.State, e.State.L2), max(screened.Control, e.Control.L2)
		passes = passes && max(e.State.L2, e.Control.L2) <= r.goal(j.tolerance)
	}
	if !passes {
		return screened, nil
	}
	full := train.Verdict{Met: true}
	for _, r := range j.references {
		c, err := r.Compare(j.pool, m)
		if met := c.Worst() <= r.goal(j.tolerance); err != nil || !met {
			return screened, err // models that fall short are all ranked on the same points
		}
		full.State = max(full.State, c.Vertices.State.L2, c.Between.State.L2)
		full.Control = max(full.Control, c.Vertices.Control.L2, c.Between.Control.L2)
	}
	return full, nil
}
