package main

// A machine writes the assembly of one instruction set. It is all that the
// kernels know of a CPU, and all that a new one must provide.
type machine interface {
	// geometry returns the number of vector registers and their size in bytes.
	geometry() (registers, bytes int)
	begin(r routine)
	end()
	assembly() ([]byte, error)

	set(dst integer, src operand)
	increase(dst integer, by operand)
	label(name string)
	// repeat decrements counter, and jumps to the label unless that leaves zero.
	repeat(counter integer, label string)

	prefetch(at address)
	load(dst vector, at address)
	store(src vector, at address)
	broadcast(dst vector, at address)
	constant(dst vector, value float64)
	apply(op operation, dst, a, b vector)
	// shiftToExponent moves each lane's lowest bits into its exponent field.
	shiftToExponent(dst, src vector)

	// addSums adds the sum of the lanes of each of up to four vectors to
	// consecutive numbers in memory. It overwrites the vectors and spare.
	addSums(at address, sums []vector, spare vector)
	// returnSum makes the sum of the lanes the routine's result.
	returnSum(v, spare vector)
}

// An operation sets dst from a and b, lane by lane.
type operation int

const (
	add operation = iota
	sub
	mul
	div
	minimum // NaN if b is NaN
	maximum // NaN if b is NaN
	and
	xor
	mulAdd // dst += a·b, rounded once
	mulSub // dst −= a·b, rounded once
)

// A vector is the number of a vector register.
type vector int

// An operand is an integer, an argument or an immediate.
type operand interface{ isOperand() }

type (
	integer   int    // an integer register; each routine numbers its own
	argument  string // a parameter of the routine
	immediate int
)

func (integer) isOperand()   {}
func (argument) isOperand()  {}
func (immediate) isOperand() {}

// An address is base + scale·index + offset, in bytes. The scale is 0, 1 or 2.
type address struct {
	base, index   integer
	scale, offset int
}

func (i integer) at(offset int) address { return address{base: i, offset: offset} }
