package sparse

import "unsafe"

// Large is make for a slice that may be megabytes long. A solve passes over its
// memory only a few times, so the faults of small pages would be a fifth of its time.
func Large[T Pair | block | int32 | float64 | complex128](n int) []T {
	const hugePage = 2 << 20
	s := make([]T, n)
	if size := n * int(unsafe.Sizeof(*new(T))); size >= hugePage/2 {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size))
	}
	return s
}
