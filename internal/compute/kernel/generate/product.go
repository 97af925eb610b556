package main

const (
	productRows = 6 // in the tallest tile of a product
	dotColumns  = 4 // in the widest tile of dot products
	dotVectors  = 2 // in one step along their rows
	cacheLine   = 64
)

// productVectors returns the width of a product's tile: as wide as leaves
// registers for the operands.
func (p *program) productVectors(height int) int {
	if (height+1)*4 < p.registers {
		return 4
	}
	return 2
}

// product computes tiles×height rows of A·B. It goes by strips of columns, so
// that a strip of B stays in the first cache while all of A passes it.
func (p *program) product(height int, accumulate bool) {
	width := p.productVectors(height)
	stripBytes := width * p.vectorBytes
	rowStride, colStride, ldb := p.argument("rowStride"), p.argument("colStride"), p.argument("ldb")
	column := p.integer(immediate(0))
	p.loop(argument("strips"), func() {
		aTile, c := p.argument("a"), p.argument("c")
		p.increase(c, column)
		p.loop(argument("tiles"), func() {
			a, b := p.rows(aTile, rowStride, height), p.argument("b")
			p.increase(b, column)
			sums := make([]bundle, height)
			for i := range sums {
				sums[i] = p.zeros(width)
			}
			p.loop(argument("k"), func() {
				strip := p.read(width, b.at(0))
				for line := 0; line < stripBytes; line += cacheLine {
					p.prefetch(b.at(stripBytes + line))
				}
				for i, sum := range sums {
					weight := p.take(1)
					p.broadcast(weight[0], a.at(i, 0))
					p.do(mulAdd, sum, strip, weight)
					p.release(weight)
				}
				p.release(strip)
				p.advance(colStride, a.pointers...)
				p.increase(b, ldb)
			})
			for _, sum := range sums {
				if accumulate {
					old := p.read(width, c.at(0))
					p.do(add, sum, sum, old)
					p.release(old)
				}
				p.write(sum, c.at(0))
				p.increase(c, argument("ldc"))
			}
			p.skipRows(aTile, rowStride, height)
		})
		p.increase(column, immediate(stripBytes))
	})
}

// dotRows returns the height of the tallest tile of dot products.
func (p *program) dotRows() int { return (p.registers - 1) / (dotColumns + 1) }

// dots adds A·Bᵀ to rowTiles×columnTiles tiles of C, each height×width. A row is
// made of runs of so many steps, with a gap from the end of one to the next.
func (p *program) dots(height, width int) {
	lda, ldb := p.argument("lda"), p.argument("ldb")
	aTile, cRow := p.argument("a"), p.argument("c")
	p.loop(argument("rowTiles"), func() {
		bTile, cTile := p.argument("b"), p.integer(cRow)
		p.loop(argument("columnTiles"), func() {
			a, b := p.rows(aTile, lda, height), p.rows(bTile, ldb, width)
			sums := make([]bundle, height)
			for i := range sums {
				sums[i] = p.zeros(width)
			}
			p.loop(argument("runs"), func() {
				p.loop(argument("steps"), func() { p.dotStep(sums, a, b) })
				p.advance(argument("gap"), append(a.pointers, b.pointers...)...)
			})
			c, spare := p.integer(cTile), p.take(1)
			for _, sum := range sums {
				p.addSums(c.at(0), sum, spare[0])
				p.increase(c, argument("ldc"))
			}
			p.skipRows(bTile, ldb, width)
			p.increase(cTile, immediate(width*p.bytes))
		})
		p.skipRows(aTile, lda, height)
		p.skipRows(cRow, argument("ldc"), height)
	})
}

func (p *program) dotStep(sums []bundle, a, b rows) {
	left, right := p.take(len(sums)), p.take(1)
	for offset := 0; offset < dotVectors*p.vectorBytes; offset += p.vectorBytes {
		for i, v := range left {
			p.load(v, a.at(i, offset))
		}
		for j := range sums[0] {
			p.load(right[0], b.at(j, offset))
			for i, v := range left {
				p.apply(mulAdd, sums[i][j], v, right[0])
			}
		}
	}
	p.release(left, right)
	p.advance(immediate(dotVectors*p.vectorBytes), append(a.pointers, b.pointers...)...)
}
