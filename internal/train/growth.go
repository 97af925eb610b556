package train

const (
	mostGrownParameters = 5000
	mostGrownPoints     = 1 << 18
	mostRestarts        = 3
)

// A Round is a stretch of Gauss–Newton steps on the same points and network.
type Round struct {
	Draw     int       // which random points it uses
	Start    []float64 // θ when it began, whose residuals guide those points
	Damping  float64
	Rounding float64   `json:",omitempty"` // see damping
	Losses   []float64 // after each of its steps
	Widened  float64   // the loss when the network was last widened
	Hard     int       `json:",omitempty"` // the number of hard cases that its points crowd round
	Restarts int
	Moments  bool // whether the state residual's moments count
}

// pointsFor is the least number of points on which to fit so many parameters.
func pointsFor(parameters int) int { return 3 * parameters }

// halvingSteps is the number of steps in which the loss should halve. The next size of a large network is much dearer, so it gets more.
func halvingSteps(parameters int) int { return max(6, parameters/200) }

// slowed reports whether the last steps have lowered the loss by less than a factor.
func (r Round) slowed(steps int, factor float64) bool {
	n := len(r.Losses) - 1
	return n >= steps && r.Losses[n-steps] <= factor*r.Losses[n]
}

// growth gives training more points, more width or a fresh start when it needs them. It sees the losses alone, never an error.
type growth struct {
	*system
	state *State
}

// review follows each step. It reports whether it has begun a new round, or whether training is stuck for good.
// Without a tolerance there is seldom a time limit, so only overfitting may then make the steps dearer.
func (g growth) review(training, heldOut, tolerance float64) (changed, stuck bool) {
	round := &g.state.Round
	if overfitted := len(round.Losses) >= 2 && !(heldOut <= 2*training); overfitted {
		changed = g.addPoints()
	}
	// Where the equations are uncoupled, the smooth part of the residual makes the error much sooner.
	if !changed && tolerance > 0 && !round.Moments && g.hasMoments() && g.cases.problem.Uncoupled() && round.slowed(3, 4) {
		round.Moments, changed = true, true
	}
	if !changed && tolerance > 0 && round.slowed(halvingSteps(len(g.state.Theta)), 2) {
		stalled := round.slowed(40, 1.02)
		changed = g.enlarge(stalled || !(heldOut <= 1.2*training))
		if !changed && stalled {
			changed = g.restart()
			stuck = !changed
		}
	}
	if changed {
		round.Draw, round.Start, round.Losses = round.Draw+1, g.state.Theta, nil
	}
	return changed, stuck
}

// enlarge applies the first remedy for slow progress that is still open, and reports whether there was one.
// More points only make the steps dearer, unless they are too few to show the loss or nothing else is left.
func (g growth) enlarge(morePoints bool) bool {
	round := &g.state.Round
	loss := round.Losses[len(round.Losses)-1]
	// Moments come late, because far from the solution they make the steps short.
	if !round.Moments && g.hasMoments() {
		round.Moments = true
		return true
	}
	// Where width did not help, the data are rougher than any network, and more points average that out.
	if morePoints && round.Widened > 0 && loss > round.Widened/2 && g.addPoints() {
		round.Widened = 0
		return true
	}
	if g.widen() {
		round.Widened = loss
		return true
	}
	return morePoints && g.addPoints()
}

func (g growth) addPoints() bool { return g.growPoints(g.state.Points * 8 / 5) }

func (g growth) growPoints(n int) bool {
	s := g.state
	n = min(n, min(mostGrownPoints, g.mostPoints())/g.plan.groups())
	if !g.plan.growPoints || n <= s.Points {
		return false
	}
	s.Points = n
	return true
}

// widen adds units that leave the model's values as they are.
func (g growth) widen() bool {
	s := g.state
	narrow := s.Model().Shape()
	var hidden []int
	for _, w := range s.Hidden {
		hidden = append(hidden, w*4/3+1)
	}
	wide := narrow.WithHidden(hidden)
	if !g.plan.growWidth || wide.Shape.Size() > mostGrownParameters || wide.Size() > maxNewtonParameters || !g.plan.growPoints && wide.Size() > s.Points*g.plan.groups() {
		return false
	}
	s.Hidden, s.Theta = wide.Hidden, narrow.Widen(s.Theta, wide.Hidden, random(g.plan.Seed, weightStream, s.Round.Draw+1))
	g.growPoints(max(pointsFor(wide.Size())/g.plan.groups(), s.Points*4/3))
	return true
}

// restart draws new parameters, for a network that is stuck and may not grow.
func (g growth) restart() bool {
	s := g.state
	if s.Round.Restarts == mostRestarts {
		return false
	}
	s.Theta = s.Model().Shape().Glorot(random(g.plan.Seed, weightStream, s.Round.Draw+1))
	s.Round = Round{Draw: s.Round.Draw, Hard: s.Round.Hard, Restarts: s.Round.Restarts + 1}
	return true
}
