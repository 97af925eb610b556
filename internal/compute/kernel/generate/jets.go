package main

// The channels of a jet. The equations are those of portable.go.
const (
	value = iota
	d1
	d2
	laplacian
	rate
)

func (p *program) channel(jet integer, c int) address { return jet.at(c * p.blockBytes()) }

// activate takes tanh of each unit, of its whole jet or of its value alone.
func (p *program) activate(jets bool) {
	biases, unit, n := p.argument("bias"), p.argument("z"), p.functionVectors()
	p.loop(argument("units"), func() {
		z := p.integer(unit)
		p.acrossBlock(n, func() {
			x, bias := p.read(n, z.at(0)), p.take(1)
			p.broadcast(bias[0], biases.at(0))
			p.do(add, x, x, bias)
			p.release(bias)
			p.write(p.tanh(x), z.at(0))
		}, z)
		if jets {
			p.set(z, unit)
			p.acrossBlock(n, func() { p.chainRule(z, n) }, z)
		}
		p.increase(biases, immediate(p.bytes))
		p.increase(unit, argument("ld"))
	})
}

// slope returns s = 1 − t².
func (p *program) slope(t bundle) bundle {
	s := p.constants(len(t), 1)
	p.do(mulSub, s, t, t)
	return s
}

// chainRule finishes a jet whose value is already t.
func (p *program) chainRule(jet integer, n int) {
	t := p.read(n, p.channel(jet, value))
	s := p.slope(t)
	z1, z2, lap := p.read(n, p.channel(jet, d1)), p.read(n, p.channel(jet, d2)), p.read(n, p.channel(jet, laplacian))
	square := p.result(mul, z1, z1)
	p.do(mulAdd, square, z2, z2)
	p.do(add, t, t, t)
	p.do(mulSub, lap, t, square)
	for c, z := range []bundle{z1, z2, lap} {
		p.do(mul, z, z, s)
		p.write(z, p.channel(jet, d1+c))
	}
	p.release(t, s, square)
}

func (p *program) tanhCotangents() {
	jetUnit, barUnit, n := p.argument("jets"), p.argument("cotangents"), p.functionVectors()
	p.loop(argument("units"), func() {
		jet, bar := p.integer(jetUnit), p.integer(barUnit)
		p.acrossBlock(n, func() { p.adjointChainRule(jet, bar, n) }, jet, bar)
		p.advance(argument("ld"), jetUnit, barUnit)
	})
}

// adjointChainRule gathers, with w = 2·Δ̄, the value's cotangent as
// s·t̄ − 2t·pairing − w·|∇t|², and each derivative's as s·∂̄ − 2t·w·∂t.
func (p *program) adjointChainRule(jet, bar integer, n int) {
	t := p.read(n, p.channel(jet, value))
	s := p.slope(t)
	p.do(add, t, t, t)
	tBar := p.read(n, p.channel(bar, value))
	p.do(mul, tBar, tBar, s)

	lapBar, pairing := p.read(n, p.channel(bar, laplacian)), p.read(n, p.channel(jet, laplacian))
	p.do(mul, pairing, pairing, lapBar)
	w := p.result(add, lapBar, lapBar)
	p.do(mul, lapBar, lapBar, s)
	p.write(lapBar, p.channel(bar, laplacian))

	for _, c := range []int{d1, d2} {
		d, dBar := p.read(n, p.channel(jet, c)), p.read(n, p.channel(bar, c))
		p.do(mulAdd, pairing, d, dBar)
		p.do(mul, dBar, dBar, s)
		wd := p.result(mul, w, d)
		p.do(mulSub, tBar, wd, d)
		p.do(mulSub, dBar, wd, t)
		p.write(dBar, p.channel(bar, c))
		p.release(d, wd)
	}
	p.do(mulSub, tBar, t, pairing)
	p.write(tBar, p.channel(bar, value))
	p.release(t, s, pairing, w)
}

func (p *program) tanhRates() {
	unit, n := p.argument("jets"), p.functionVectors()
	p.loop(argument("units"), func() {
		jet := p.integer(unit)
		p.acrossBlock(n, func() {
			t, r := p.read(n, p.channel(jet, value)), p.read(n, p.channel(jet, rate))
			s := p.slope(t)
			p.do(mul, r, r, s)
			p.write(r, p.channel(jet, rate))
			p.release(t, s)
		}, jet)
		p.increase(unit, argument("ld"))
	})
}

func (p *program) rateCotangents() {
	jetUnit, barUnit, n := p.argument("jets"), p.argument("cotangents"), p.functionVectors()
	p.loop(argument("units"), func() {
		jet, bar := p.integer(jetUnit), p.integer(barUnit)
		p.acrossBlock(n, func() {
			t, tBar := p.read(n, p.channel(jet, value)), p.read(n, p.channel(bar, value))
			s, pairing, rBar := p.slope(t), p.read(n, p.channel(jet, rate)), p.read(n, p.channel(bar, rate))
			p.do(mul, pairing, pairing, rBar)
			p.do(add, t, t, t)
			p.do(mulSub, tBar, t, pairing)
			p.do(mul, rBar, rBar, s)
			p.write(tBar, p.channel(bar, value))
			p.write(rBar, p.channel(bar, rate))
			p.release(t, s, pairing)
		}, jet, bar)
		p.advance(argument("ld"), jetUnit, barUnit)
	})
}
