package sparse

import "unsafe"

const hugePage = 2 << 20 // bytes

// Large is make for a slice that may be megabytes long. A solve passes over its
// memory only a few times, so the faults of small pages would be a fifth of its time.
func Large[T Pair | block | int32 | float64 | complex128](n int) []T {
	s := make([]T, n)
	if size := n * int(unsafe.Sizeof(*new(T))); size >= hugePage/2 {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size))
	}
	return s
}

// Spares holds some things whose memory is to serve again, since fresh memory costs as much as the arithmetic on it.
type Spares[T any] chan *T

// Take returns a spare one, or nil.
func (s Spares[T]) Take() *T {
	select {
	case spare := <-s:
		return spare
	default:
		return nil
	}
}

// Keep drops it if there are enough.
func (s Spares[T]) Keep(spare *T) {
	select {
	case s <- spare:
	default:
	}
}

// A slab is memory that passes from one factorisation to the next.
type slab [hugePage / 8]float64

var spareSlabs = make(Spares[slab], 16)

// An arena deals out slabs in pieces.
type arena struct {
	held []*slab
	rest []float64 // of the last
}

// take returns n numbers of any value.
func (a *arena) take(n int) (piece []float64) {
	if n > len(slab{})/8 { // which could waste much of one
		return Large[float64](n)
	}
	if n > len(a.rest) {
		next := spareSlabs.Take()
		if next == nil {
			next = (*slab)(Large[float64](len(next)))
		}
		a.held, a.rest = append(a.held, next), next[:]
	}
	piece, a.rest = a.rest[:n:n], a.rest[n:]
	return piece
}

func (a *arena) release() {
	for _, s := range a.held {
		spareSlabs.Keep(s)
	}
	*a = arena{}
}
