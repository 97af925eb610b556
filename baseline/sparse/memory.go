package sparse

import "unsafe"

const hugePage = 2 << 20 // bytes

// Large is make for a slice that may be megabytes long. A solve passes over its
// memory only a few times, so the faults of small pages would be a fifth of its time.
func Large[T Pair | block | int32 | float64 | complex128](n int) []T {
	s := make([]T, n)
	if memory := bytesOf(s); len(memory) >= hugePage/2 {
		preferHugePages(memory)
	}
	return s
}

func bytesOf[T Pair | block | int32 | float64 | complex128](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(*new(T))))
}
