package sparse

import (
	"sync"
	"unsafe"
)

// A slab fills a huge page.
type slab [hugePage / 8]float64

// reserve lends its slabs to one factorisation after another, since fresh memory costs as much as the arithmetic
// on it. It lies outside the heap, where it would make the garbage collector wait longer, and costs nothing until it is used.
var reserve struct {
	sync.Mutex
	free []*slab // the last has been used most recently
}

var reserved [17 * len(slab{})]float64

func init() {
	rest := reserved[-uintptr(unsafe.Pointer(&reserved))%hugePage/8:]
	preferHugePages(bytesOf(rest))
	for ; len(rest) >= len(slab{}); rest = rest[len(slab{}):] {
		reserve.free = append(reserve.free, (*slab)(rest))
	}
}

// An arena deals out slabs in pieces.
type arena struct {
	borrows  bool // from the reserve, which obliges it to be released
	borrowed []*slab
	rest     []float64 // of the last slab
}

// take returns n numbers of any value, which start on a cache line.
func (a *arena) take(n int) (piece []float64) {
	const line = 8
	lines := (n + line - 1) / line * line
	if lines > len(slab{})/4 { // which could waste much of one
		return Large[float64](n)
	}
	if lines > len(a.rest) {
		a.rest = a.nextSlab()
	}
	piece, a.rest = a.rest[:n:n], a.rest[lines:]
	return piece
}

func (a *arena) nextSlab() []float64 {
	reserve.Lock()
	last := len(reserve.free) - 1
	if !a.borrows || last < 0 {
		reserve.Unlock()
		return Large[float64](len(slab{}))
	}
	defer reserve.Unlock()
	a.borrowed, reserve.free = append(a.borrowed, reserve.free[last]), reserve.free[:last]
	return a.borrowed[len(a.borrowed)-1][:]
}

// release ends the life of all that it has dealt out.
func (a *arena) release() {
	reserve.Lock()
	defer reserve.Unlock()
	reserve.free, a.borrowed, a.rest = append(reserve.free, a.borrowed...), nil, nil
}
