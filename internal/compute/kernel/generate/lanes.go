package main

// laneVectors is the size of a bundle where registers are plentiful. It is a
// whole block at most, on every machine.
const laneVectors = 4

// acrossBlock runs body for each n vectors of a block, and moves the pointers
// along, so that they end up just past the block.
func (p *program) acrossBlock(n int, body func(), pointers ...integer) {
	p.loop(immediate(p.blockBytes()/(n*p.vectorBytes)), func() {
		body()
		p.advance(immediate(n*p.vectorBytes), pointers...)
	})
}

func (p *program) elementwise(op operation) {
	dst, a, b := p.argument("dst"), p.argument("a"), p.argument("b")
	p.loop(argument("blocks"), func() {
		p.acrossBlock(laneVectors, func() {
			x, y := p.read(laneVectors, a.at(0)), p.read(laneVectors, b.at(0))
			p.do(op, x, x, y)
			p.write(x, dst.at(0))
		}, dst, a, b)
	})
}

// mapping applies a function that consumes a bundle and returns another.
func (p *program) mapping(function func(bundle) bundle) {
	dst, a, n := p.argument("dst"), p.argument("a"), p.functionVectors()
	p.loop(argument("blocks"), func() {
		p.acrossBlock(n, func() { p.write(function(p.read(n, a.at(0))), dst.at(0)) }, dst, a)
	})
}

func (p *program) addProducts(sums bundle, a, b integer) {
	x, y := p.read(len(sums), a.at(0)), p.read(len(sums), b.at(0))
	p.do(mulAdd, sums, x, y)
	p.release(x, y)
}

func (p *program) dot() {
	a, b, sums := p.argument("a"), p.argument("b"), p.zeros(laneVectors)
	p.loop(argument("blocks"), func() {
		p.acrossBlock(laneVectors, func() { p.addProducts(sums, a, b) }, a, b)
	})
	for len(sums) > 1 {
		half := len(sums) / 2
		p.do(add, sums[:half], sums[:half], sums[half:])
		sums = sums[:half]
	}
	p.returnSum(sums[0], p.take(1)[0])
}

func (p *program) laneDots() {
	dst, bFirst, ld := p.argument("dst"), p.argument("b"), p.argument("ld")
	p.loop(argument("n"), func() {
		aTop, bTop := p.argument("a"), p.integer(bFirst)
		p.acrossBlock(laneVectors, func() {
			a, b, sums := p.integer(aTop), p.integer(bTop), p.zeros(laneVectors)
			p.loop(argument("k"), func() {
				p.addProducts(sums, a, b)
				p.advance(ld, a, b)
			})
			p.write(sums, dst.at(0))
		}, dst, aTop, bTop)
		p.increase(bFirst, argument("step"))
	})
}

// peak does as many independent multiply-adds a round as a product's tile.
func (p *program) peak() {
	sums, factor := p.zeros(productRows*p.productVectors(productRows)), p.constants(1, 1)
	p.loop(argument("rounds"), func() { p.do(mulAdd, sums, factor, factor) })
}
