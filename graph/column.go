package graph

import (
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"pinnoc/internal/compute/kernel"
)

type float = kernel.Float

// Block is the number of points that every node holds.
const Block = kernel.Block

// A declared node is a column: a float64 for each point of a block.
var (
	columnType  = gorgonia.TensorType{Dims: 1, Of: tensor.Float64}
	columnShape = tensor.Shape{Block}
)

// Padded is n rounded up to whole blocks.
func Padded(n int) int { return (n + Block - 1) / Block * Block }

func column[T float](columns []T, index int) []T { return columns[index*Block:][:Block:Block] }

// fill doubles a run of copies, which is faster than Go's scalar loop.
func fill[T float](values []T, v T) {
	for n := copy(values, []T{v}); n < len(values); n *= 2 {
		copy(values[n:], values[:n])
	}
}

// Convert copies as many numbers as both slices have, between precisions.
func Convert[To, From float](dst []To, src []From) {
	for i := range min(len(dst), len(src)) {
		dst[i] = To(src[i])
	}
}
