package main

import (
	"fmt"
	"slices"
)

// A program is a routine being written. It adds loops, the handing out of
// registers and arithmetic on bundles to its machine.
type program struct {
	machine
	precision
	registers, vectorBytes int
	unused                 []vector
	integers, labels       int
}

func newProgram(m machine, p precision) *program {
	registers, bytes := m.geometry()
	prog := &program{machine: m, precision: p, registers: registers, vectorBytes: bytes}
	for v := range vector(registers) {
		prog.unused = append(prog.unused, v)
	}
	return prog
}

func (p *program) blockBytes() int { return block * p.bytes }

// integer returns a new integer register that holds value.
func (p *program) integer(value operand) integer {
	i := integer(p.integers)
	p.integers++
	p.set(i, value)
	return i
}

func (p *program) argument(name string) integer { return p.integer(argument(name)) }

// loop runs body count times, and at least once.
func (p *program) loop(count operand, body func()) {
	counter, label := p.integer(count), fmt.Sprint("loop", p.labels)
	p.labels++
	p.label(label)
	body()
	p.repeat(counter, label)
}

func (p *program) advance(by operand, pointers ...integer) {
	for _, pointer := range pointers {
		p.increase(pointer, by)
	}
}

// rows addresses a few rows of a matrix, with one pointer for every three.
type rows struct {
	pointers []integer
	stride   integer
}

func (p *program) rows(first operand, stride integer, count int) rows {
	pointers := []integer{p.integer(first)}
	for 3*len(pointers) < count {
		next := p.integer(pointers[len(pointers)-1])
		p.skipRows(next, stride, 3)
		pointers = append(pointers, next)
	}
	return rows{pointers, stride}
}

func (r rows) at(row, offset int) address {
	return address{base: r.pointers[row/3], index: r.stride, scale: row % 3, offset: offset}
}

func (p *program) skipRows(pointer integer, stride operand, count int) {
	for range count {
		p.increase(pointer, stride)
	}
}

// A bundle is vectors that go through the same instructions side by side, which
// hides their latency. As an operand, a bundle of one stands for any number.
type bundle []vector

func (p *program) take(n int) bundle {
	b := slices.Clone(p.unused[:n])
	p.unused = p.unused[n:]
	return b
}

func (p *program) release(bundles ...bundle) {
	p.unused = slices.Concat(slices.Concat(bundles...), p.unused)
}

func (p *program) zeros(n int) bundle {
	b := p.take(n)
	p.do(xor, b, b, b)
	return b
}

func (p *program) constants(n int, value float64) bundle {
	b := p.take(n)
	for _, v := range b {
		p.constant(v, value)
	}
	return b
}

// read returns n consecutive vectors from memory.
func (p *program) read(n int, at address) bundle {
	b := p.take(n)
	for _, v := range b {
		p.load(v, at)
		at.offset += p.vectorBytes
	}
	return b
}

// write stores a bundle, and releases it.
func (p *program) write(b bundle, at address) {
	for _, v := range b {
		p.store(v, at)
		at.offset += p.vectorBytes
	}
	p.release(b)
}

func (p *program) do(op operation, dst, a, b bundle) {
	for i, v := range dst {
		p.apply(op, v, a[i%len(a)], b[i%len(b)])
	}
}

// result is do into a new bundle.
func (p *program) result(op operation, a, b bundle) bundle {
	dst := p.take(max(len(a), len(b)))
	p.do(op, dst, a, b)
	return dst
}

// doConstant is do with a number for its first operand.
func (p *program) doConstant(op operation, dst bundle, a float64, b bundle) {
	constant := p.constants(1, a)
	p.do(op, dst, constant, b)
	p.release(constant)
}
