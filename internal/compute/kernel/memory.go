package kernel

import "unsafe"

const cacheLine = 64 // bytes

// Aligned returns n zeros that start on a cache line. The kernels take any
// slice, but a vector that straddles two lines costs two loads.
func Aligned[T Float](n int) []T {
	s := make([]T, n+cacheLine/sizeOf[T]())
	skip := int(-uintptr(unsafe.Pointer(&s[0]))%cacheLine) / sizeOf[T]()
	return s[skip : skip+n : skip+n]
}

// RowStride returns a distance between rows of n numbers, n being a multiple of Block.
// It is an odd number of cache lines, so that a column spreads over all sets
// of the cache instead of evicting itself.
func RowStride[T Float](n int) int { return n + cacheLine/sizeOf[T]() }

func sizeOf[T Float]() int { return int(unsafe.Sizeof(T(0))) }
