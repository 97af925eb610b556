package main

import (
	"fmt"
	"strings"
)

// A table writes the routines of one machine and precision, and the Go that
// declares them and gathers them into a kernel.routines.
type table struct {
	machine
	precision
	name                 string
	declarations, fields strings.Builder
}

// define writes a routine, and returns its name.
func (t *table) define(name string, r routine, body func(*program)) string {
	r.name, r.precision = t.name+strings.ToUpper(name[:1])+name[1:], t.precision
	t.begin(r)
	body(newProgram(t.machine, t.precision))
	t.end()
	fmt.Fprintf(&t.declarations, "//go:noescape\nfunc %s%s\n\n", r.name, r.signature())
	return r.name
}

func (t *table) field(name, value string) { fmt.Fprintf(&t.fields, "%s: %s,\n", name, value) }

func (t *table) routine(name string, r routine, body func(*program)) {
	t.field(name, t.define(name, r, body))
}

// series lists the elements for 1 to n.
func series(n int, element func(int) string) string {
	list := "{\n"
	for i := 1; i <= n; i++ {
		list += element(i) + ",\n"
	}
	return list + "}"
}

// write defines every routine, and returns the Go.
func (t *table) write() string {
	p := newProgram(t.machine, t.precision)
	lanes := p.vectorBytes / p.bytes
	t.field("dotStep", fmt.Sprint(dotVectors*lanes))
	for op, name := range []string{add: "add", sub: "sub", mul: "mul", div: "div"} {
		t.routine(name, takes("dst a b", "blocks"), func(p *program) { p.elementwise(operation(op)) })
	}
	t.routine("tanh", takes("dst a", "blocks"), func(p *program) { p.mapping(p.tanh) })
	t.routine("exp", takes("dst a", "blocks"), func(p *program) { p.mapping(p.exp) })
	t.routine("dot", takes("a b", "blocks").returning(), (*program).dot)
	t.routine("laneDots", takes("a b dst", "n k ld step").flushing(), (*program).laneDots)
	t.routine("tanhValues", takes("bias z", "units ld").flushing(), func(p *program) { p.activate(false) })
	t.routine("tanhJets", takes("bias z", "units ld").flushing(), func(p *program) { p.activate(true) })
	t.routine("tanhCotangents", takes("jets cotangents", "units ld").flushing(), (*program).tanhCotangents)
	t.routine("tanhRates", takes("jets", "units ld").flushing(), (*program).tanhRates)
	t.routine("rateCotangents", takes("jets cotangents", "units ld").flushing(), (*program).rateCotangents)
	t.routine("peak", takes("", "rounds"), (*program).peak)
	t.field("peakFlops", fmt.Sprint(2*productRows*p.productVectors(productRows)*lanes))

	product := takes("a b c", "tiles strips k rowStride colStride ldb ldc").flushing()
	for _, name := range []string{"product", "addProduct"} {
		t.field(name, "[]productTile["+t.precision.name+"]"+series(productRows, func(height int) string {
			routine := t.define(fmt.Sprint(name, height), product, func(p *program) { p.product(height, name == "addProduct") })
			return fmt.Sprintf("{%d, %s}", p.productVectors(height)*lanes, routine)
		}))
	}
	dots := takes("a b c", "rowTiles columnTiles runs steps gap lda ldb ldc").flushing()
	t.field("dots", "[][]dotTile["+t.precision.name+"]"+series(p.dotRows(), func(height int) string {
		return series(dotColumns, func(width int) string {
			return t.define(fmt.Sprintf("dots%dx%d", height, width), dots, func(p *program) { p.dots(height, width) })
		})
	}))
	return fmt.Sprintf("var %s = routines[%s]{\n%s}\n\n%s", t.name, t.precision.name, &t.fields, &t.declarations)
}
