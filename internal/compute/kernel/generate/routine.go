package main

import (
	"math"
	"strings"
)

const block = 64 // kernel.Block

// A precision is a floating-point type.
type precision struct {
	name                          string
	bytes, mantissa, exponentBias int
}

var (
	single = precision{"float32", 4, 23, 127}
	double = precision{"float64", 8, 52, 1023}
)

// choose returns whichever of its arguments belongs to the precision.
func choose[T any](p precision, forSingle, forDouble T) T {
	if p == single {
		return forSingle
	}
	return forDouble
}

// pattern returns eight bytes filled with the value.
func (p precision) pattern(value float64) uint64 {
	return choose(p, uint64(math.Float32bits(float32(value)))*(1<<32+1), math.Float64bits(value))
}

// A routine is the signature of an assembly function. Counts are at least 1,
// and distances are in bytes.
type routine struct {
	name string
	precision
	pointers, integers []string
	returns            bool
	// flushes is whether subnormal numbers may be taken as zero, on CPUs where
	// they are slow.
	flushes bool
}

func takes(pointers, integers string) routine {
	return routine{pointers: strings.Fields(pointers), integers: strings.Fields(integers)}
}

func (r routine) flushing() routine  { r.flushes = true; return r }
func (r routine) returning() routine { r.returns = true; return r }

func (r routine) signature() string {
	var groups []string
	if len(r.pointers) > 0 {
		groups = append(groups, strings.Join(r.pointers, ", ")+" *"+r.precision.name)
	}
	groups = append(groups, strings.Join(r.integers, ", ")+" int")
	signature := "(" + strings.Join(groups, ", ") + ")"
	if r.returns {
		signature += " " + r.precision.name
	}
	return signature
}
