package main

import (
	"bytes"
	"fmt"
	"slices"
)

// neon is arm64's Advanced SIMD, which avo does not know. This file has its
// routines and integers, and neonvector.go its vectors.
type neon struct {
	text    bytes.Buffer
	routine routine
}

const (
	neonIntegers = 17    // R0 to R16
	neonScratch  = "R17" // R18 belongs to the platform
)

func (n *neon) line(format string, operands ...any) {
	fmt.Fprintf(&n.text, "\t"+format+"\n", operands...)
}

func (n *neon) geometry() (registers, bytes int) { return 32, 16 }

func (n *neon) parameters() []string { return slices.Concat(n.routine.pointers, n.routine.integers) }

func (n *neon) begin(r routine) {
	n.routine = r
	frame := 8 * len(n.parameters())
	if r.returns {
		frame += r.bytes
	}
	fmt.Fprintf(&n.text, "\n// func %s%s\nTEXT ·%[1]s(SB), NOSPLIT, $0-%[3]d\n", r.name, r.signature(), frame)
}

func (n *neon) end() { n.line("RET") }

func (n *neon) assembly() ([]byte, error) {
	return append([]byte(header+"#include \"textflag.h\"\n"), n.text.Bytes()...), nil
}

func (n *neon) operand(o operand) string {
	switch o := o.(type) {
	case integer:
		if o >= neonIntegers {
			panic(n.routine.name + " needs too many integer registers")
		}
		return fmt.Sprint("R", o)
	case argument:
		return fmt.Sprintf("%s+%d(FP)", o, 8*slices.Index(n.parameters(), string(o)))
	default:
		return fmt.Sprint("$", o)
	}
}

// base returns a register that holds the address, short of its offset.
func (n *neon) base(a address) string {
	if a.scale == 0 {
		return n.operand(a.base)
	}
	n.line("ADD %s<<%d, %s, %s", n.operand(a.index), a.scale-1, n.operand(a.base), neonScratch)
	return neonScratch
}

func (n *neon) memory(a address) string { return fmt.Sprintf("%d(%s)", a.offset, n.base(a)) }

func (n *neon) set(dst integer, src operand) { n.line("MOVD %s, %s", n.operand(src), n.operand(dst)) }

func (n *neon) increase(dst integer, by operand) {
	step := n.operand(by)
	if _, inMemory := by.(argument); inMemory {
		n.line("MOVD %s, %s", step, neonScratch)
		step = neonScratch
	}
	n.line("ADD %s, %s", step, n.operand(dst))
}

func (n *neon) label(name string)   { fmt.Fprintf(&n.text, "\n%s:\n", name) }
func (n *neon) prefetch(at address) { n.line("PRFM %s, PLDL1KEEP", n.memory(at)) }

func (n *neon) repeat(counter integer, label string) {
	n.line("SUBS $1, %s", n.operand(counter))
	n.line("BNE %s", label)
}
