package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	avo "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// x86 is AVX2 with FMA, or AVX-512 F, DQ and VL, by the size of its vectors.
// This file has its routines and integers, and x86vector.go its vectors.
type x86 struct {
	*build.Context
	registers, vectorBytes int
	constants              map[uint64]avo.Mem

	routine  routine
	integers map[integer]reg.Register
	control  avo.Mem // where the caller's MXCSR is kept
}

func newX86(registers, vectorBytes int) *x86 {
	return &x86{Context: build.NewContext(), registers: registers, vectorBytes: vectorBytes, constants: map[uint64]avo.Mem{}}
}

func (x *x86) geometry() (registers, bytes int) { return x.registers, x.vectorBytes }

func (x *x86) begin(r routine) {
	x.routine, x.integers = r, map[integer]reg.Register{}
	x.Function(r.name)
	x.Attributes(attr.NOSPLIT)
	x.SignatureExpr("func" + r.signature())
	if r.flushes {
		// Go never preempts assembly, so no other code sees this mode.
		const flushToZero, subnormalsAreZero = 1 << 15, 1 << 6
		x.control = x.AllocLocal(8)
		mode := x.GP32()
		x.VSTMXCSR(x.control)
		x.MOVL(x.control, mode)
		x.ORL(avo.U32(flushToZero|subnormalsAreZero), mode)
		x.MOVL(mode, x.control.Offset(4))
		x.VLDMXCSR(x.control.Offset(4))
	}
}

func (x *x86) end() {
	if x.routine.flushes {
		x.VLDMXCSR(x.control)
	}
	x.VZEROUPPER()
	x.RET()
}

func (x *x86) assembly() ([]byte, error) {
	file, err := x.Result()
	if err != nil {
		return nil, err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return nil, err
	}
	return printer.NewGoAsm(printer.Config{Name: "internal/compute/kernel/generate"}).Print(file)
}

func (x *x86) integer(i integer) reg.Register {
	if x.integers[i] == nil {
		x.integers[i] = x.GP64()
	}
	return x.integers[i]
}

func (x *x86) operand(o operand) avo.Op {
	switch o := o.(type) {
	case integer:
		return x.integer(o)
	case argument:
		return x.slot(x.Param(string(o)))
	default:
		return avo.U32(o.(immediate))
	}
}

// slot returns the place of a parameter or result.
func (x *x86) slot(c gotypes.Component) avo.Mem {
	resolved, err := c.Resolve()
	if err != nil {
		panic(fmt.Sprint(x.routine.name, ": ", err))
	}
	return resolved.Addr
}

func (x *x86) memory(a address) avo.Mem {
	m := avo.Mem{Base: x.integer(a.base), Disp: a.offset}
	if a.scale > 0 {
		m = m.Idx(x.integer(a.index), uint8(a.scale))
	}
	return m
}

func (x *x86) set(dst integer, src operand)     { x.MOVQ(x.operand(src), x.integer(dst)) }
func (x *x86) increase(dst integer, by operand) { x.ADDQ(x.operand(by), x.integer(dst)) }
func (x *x86) label(name string)                { x.Label(name) }
func (x *x86) prefetch(at address)              { x.PREFETCHT0(x.memory(at)) }

func (x *x86) repeat(counter integer, label string) {
	x.DECQ(x.integer(counter))
	x.JNZ(avo.LabelRef(label))
}
