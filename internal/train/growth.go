package train

const (
	mostGrownParameters = 4000
	mostGrownPoints     = 1 << 18
	mostRestarts        = 3
)

// A Round is a stretch of Gauss–Newton steps on the same points and network.
type Round struct {
	Draw     int       // which random points it uses
	Start    []float64 // θ when it began, whose residuals guide those points
	Damping  float64
	Losses   []float64 // after each of its steps
	Widened  float64   // the loss when the network was last widened
	Restarts int
	Moments  bool // whether the state residual's moments count
}

// pointsFor is the least number of points on which to fit so many parameters.
func pointsFor(parameters int) int { return 3 * parameters }

// slowed reports whether the last steps have lowered the loss by less than a factor.
func (r Round) slowed(steps int, factor float64) bool {
	n := len(r.Losses) - 1
	return n >= steps && r.Losses[n-steps] <= factor*r.Losses[n]
}

// review decides, from the training and the held-out loss alone, whether the next step begins a new round.
func (r *run) review(training, heldOut float64) (changed, stuck bool) {
	s := r.state
	loss := s.Round.Losses[len(s.Round.Losses)-1]
	switch {
	case len(s.Round.Losses) >= 2 && !(heldOut <= 2*training) && r.addPoints():
	// Without a tolerance there is seldom a time limit, so the steps must not become dearer and dearer.
	case !s.Round.slowed(6, 2) || r.Tolerance == 0:
		return false, false
	// Moments come late, because far from the solution they make the steps short.
	case !s.Round.Moments && r.parts[0].tests != nil && r.plan.groups() == 1:
		s.Round.Moments = true
	// Where width did not help, the data are rougher than any network, and more points average that out.
	case s.Round.Widened > 0 && loss > s.Round.Widened/2 && r.addPoints():
		s.Round.Widened = 0
	case r.widen():
		s.Round.Widened = loss
	case r.addPoints():
	case !s.Round.slowed(40, 1.02):
		return false, false
	case !r.restart():
		return false, true
	}
	s.Round.Draw, s.Round.Start, s.Round.Losses = s.Round.Draw+1, s.Theta, nil
	return true, false
}

func (r *run) addPoints() bool { return r.growPoints(r.state.Points * 8 / 5) }

func (r *run) growPoints(n int) bool {
	s := r.state
	n = min(n, min(mostGrownPoints, r.mostPoints())/r.plan.groups())
	if !r.plan.growPoints || n <= s.Points {
		return false
	}
	s.Points = n
	return true
}

// widen adds units that leave the model's values as they are.
func (r *run) widen() bool {
	s := r.state
	narrow := s.model().Shape()
	wide := narrow
	wide.Hidden = nil
	for _, w := range s.Hidden {
		wide.Hidden = append(wide.Hidden, w*4/3+1)
	}
	if !r.plan.growWidth || wide.Size() > mostGrownParameters || !r.plan.growPoints && wide.Size() > s.Points*r.plan.groups() {
		return false
	}
	s.Hidden, s.Theta = wide.Hidden, narrow.Widen(s.Theta, wide.Hidden, random(r.plan.Seed, weightStream, s.Round.Draw+1))
	r.growPoints(max(pointsFor(wide.Size())/r.plan.groups(), s.Points*4/3))
	return true
}

// restart draws new parameters, for a network that is stuck and may not grow.
func (r *run) restart() bool {
	s := r.state
	if s.Round.Restarts == mostRestarts {
		return false
	}
	s.Theta = s.model().Shape().Glorot(random(r.plan.Seed, weightStream, s.Round.Draw+1))
	s.Round = Round{Draw: s.Round.Draw, Restarts: s.Round.Restarts + 1}
	return true
}
