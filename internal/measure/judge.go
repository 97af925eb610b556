package measure

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"pinnoc/graph"
	"pinnoc/internal/compute/parallel"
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
	ends       []sample     // the screens at T, which are empty unless there is a final target
	screened   *graph.Probe // at the points of all the screens
}

// NewJudge returns a judge that asks for the tolerance in every one of the cases. A tolerance of 0 is never met.
func NewJudge(pool *parallel.Pool, references []*Reference, tolerance float64) *Judge {
	j := &Judge{pool: pool, tolerance: tolerance, references: references}
	var at graph.Points
	for _, r := range references {
		n := max(screenPoints/len(references), screenPointsPerCase)
		screen, end := r.screen(n), r.finalScreen(n)
		j.screens, j.ends = append(j.screens, screen), append(j.ends, end)
		both := screen.join(end)
		at = Joined(at, PointsOver(both.Points, both.times, r.Case))
	}
	j.screened = graph.NewProbe(pool, at)
	return j
}

// Verdict screens the model on a few points, and measures it in full if it passes there.
func (j *Judge) Verdict(m graph.Model) (train.Verdict, error) {
	fields, err := j.screened.Fields(m)
	if err != nil {
		return train.Verdict{}, err
	}
	errors, worst, measured := make([]Errors, len(j.references)), make([]float64, len(j.references)), make([]bool, len(j.references))
	measure := func(i int) error {
		c, err := j.references[i].Compare(j.pool, m)
		errors[i], worst[i], measured[i] = c.judged(), c.Worst(), true
		return err
	}
	passes := func(i int) bool { return j.tolerance > 0 && worst[i] <= j.references[i].goal(j.tolerance) }
	from, switching := 0, -1
	for i, r := range j.references {
		errors[i] = r.distance(j.screens[i], fields, from).over(r.size)
		from += len(j.screens[i].Points)
		if r.problem.TracksEnd() {
			errors[i].State.L2 = max(errors[i].State.L2, r.distance(j.ends[i], fields, from).State.L2/r.finalSize())
		}
		worst[i], from = errors[i].worst(), from+len(j.ends[i].Points)
		if r.switches && (switching < 0 || worst[i] > worst[switching]) {
			switching = i
		}
	}
	// One bang-bang case shows what the screens miss. To measure all of a family's would take longer than training.
	if switching >= 0 {
		if err := measure(switching); err != nil {
			return train.Verdict{}, err
		}
	}
	met := true
	for i := range errors {
		met = met && passes(i)
	}
	order := make([]int, len(errors))
	floats.ArgsortStable(slices.Clone(worst), order)
	for _, i := range slices.Backward(order) { // the likeliest to fail come first
		if met && !measured[i] {
			if err := measure(i); err != nil {
				return train.Verdict{}, err
			}
			met = passes(i)
		}
	}
	verdict := largest(errors)
	verdict.Met = met
	return verdict, nil
}

// Measure returns the model's largest errors in any of the cases, with no screen.
func Measure(pool *parallel.Pool, references []*Reference, m graph.Model) (train.Verdict, error) {
	errors := make([]Errors, len(references))
	for i, r := range references {
		c, err := r.Compare(pool, m)
		if err != nil {
			return train.Verdict{}, err
		}
		errors[i] = c.judged()
	}
	return largest(errors), nil
}

// judged are the errors that training goes by: the state's is the larger of that over time and that at the end.
func (c Comparison) judged() Errors {
	c.Errors.State.L2 = max(c.Errors.State.L2, c.Final)
	return c.Errors
}

func largest(errors []Errors) (v train.Verdict) {
	for _, e := range errors {
		v.State, v.Control = max(v.State, e.State.L2), max(v.Control, e.Control.L2)
	}
	return v
}
