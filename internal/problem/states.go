package problem

// givenStates returns the range that an optimal state is drawn to: from the
// boundary values to the target.
func (p *Problem) givenStates() Range {
	states := p.wallRange(func(c Condition) Field { return c.Value }).join(p.wallRange(func(c Condition) Field { return c.Target })).join(p.readings())
	for _, c := range p.components(AsInitial, AsFinalTarget) {
		states = states.join(p.scope().values(*c.Field))
	}
	if p.untargeted {
		return states
	}
	return states.join(p.scope().values(p.Target))
}

// wallRange returns about the range of one of the conditions' fields.
func (p *Problem) wallRange(field func(Condition) Field) Range {
	values := noValues
	for k, c := range p.Conditions {
		if f := field(c); f.Formula != nil {
			values = values.join(p.scopeOf(k).values(f))
		}
	}
	return values
}

// States is about the range from the walls' values and the initial state to the targets, widened by as much as the
// part of the source that the control does not cancel, being too costly or bounded, can move them.
func (p *Problem) States() Range {
	states := p.givenStates()
	r, eigenvalue := p.scope(), p.scope().values(p.Diffusion).Low*p.Eigenvalue()
	f := r.values(p.Source)
	cost := scaledGamma(p.Gamma.High*p.Equivalent.Gamma(), eigenvalue)
	down, up := min(0, f.Low)*cost/(1+cost), max(0, f.High)*cost/(1+cost)
	if p.Upper.Formula != nil {
		down = min(down, f.Low+r.values(p.Upper).Low)
	}
	if p.Lower.Formula != nil {
		up = max(up, f.High+r.values(p.Lower).High)
	}
	walls := p.wallRange(func(c Condition) Field { return c.Value })
	if !p.HasFixed() {
		for _, c := range p.LandmarkCases() {
			states = states.with(p.At(c).BaseState())
		}
		return states
	}
	return states.with(walls.Low + down/eigenvalue).with(walls.High + up/eigenvalue)
}

// BaseState is the constant state about which the problem is linearised: the mean of g or, where no wall is fixed, the lumped state.
func (in *Instance) BaseState() float64 { return in.baseState() }
