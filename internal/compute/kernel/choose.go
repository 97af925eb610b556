package kernel

import (
	"fmt"
	"slices"
)

// An instructionSet is the kernels of one kind of CPU, in both precisions.
type instructionSet struct {
	name   string
	single Set[float32]
	double Set[float64]
}

var (
	available = append(vectorSets(), &instructionSet{"go", portable[float32](), portable[float64]()})
	inUse     = available[0]
)

// For returns the kernels in use, which are the best that this CPU runs.
// GODEBUG=cpu.avx512f=off rules out AVX-512, and cpu.avx2=off AVX2 as well.
func For[T Float]() *Set[T] {
	if set, ok := any(&inUse.single).(*Set[T]); ok {
		return set
	}
	return any(&inUse.double).(*Set[T])
}

// Name returns the instruction set in use: "avx512", "avx2", "neon" or "go".
func Name() string { return inUse.name }

// Available lists the instruction sets that this CPU runs, the best first.
func Available() []string {
	names := make([]string, len(available))
	for i, set := range available {
		names[i] = set.name
	}
	return names
}

// Use makes For return one of the Available sets until restore is called.
// It is for tests, and must not run concurrently with For.
func Use(name string) (restore func()) {
	i := slices.Index(Available(), name)
	if i < 0 {
		panic(fmt.Sprintf("kernel: instruction set %q is not among %v", name, Available()))
	}
	previous := inUse
	inUse = available[i]
	return func() { inUse = previous }
}
