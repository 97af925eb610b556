// Package kernel holds the vector loops in which training spends its time.
//
// Each kernel is defined by its Go loop in portable.go, which also serves CPUs
// without a vector set. The assembly is written by the module in generate/.
// Points lie in the vector lanes and weights are broadcast, so only counts of
// points need be multiples of Block, and a layer may have any width.
package kernel

//go:generate go run -C generate .

const (
	// Block is the number of points that the kernels take at a time.
	Block = 64
	// Channels is the number of Blocks in a jet: the value, its two first
	// derivatives and its Laplacian.
	Channels = 4
	// ChannelsWithRate counts the derivative by time too, which comes last.
	ChannelsWithRate = Channels + 1
)

// Float is the type of a kernel's numbers.
type Float interface{ float32 | float64 }

// Set is the kernels of one instruction set. Matrices are row-major, and an
// argument named ldx is the distance between the rows of x. Distances are not
// negative. On amd64 the products and the kernels on jets take subnormal numbers
// as zero, since they can slow a CPU a hundredfold.
type Set[T Float] struct {
	// Add, Sub, Mul and Div work elementwise. Lengths are multiples of Block,
	// and dst may be a or b.
	Add, Sub, Mul, Div func(dst, a, b []T)

	// Tanh and Exp work likewise, with a relative error of a few ulp.
	Tanh, Exp func(dst, a []T)

	// Dot returns Σ a[i]·b[i], for any length.
	Dot func(a, b []T) T

	// Product sets C (m×n) to A·B and AddProduct adds A·B to it. Element (i,l)
	// of A (m×k) is a[i*rowStride+l*colStride]; n is a multiple of Block.
	Product, AddProduct func(m, n, k int, a []T, rowStride, colStride int, b []T, ldb int, c []T, ldc int)

	// AddDots adds A·Bᵀ to C (m×n): the dot products of m rows with n rows.
	AddDots func(m, n int, depth Depth, a []T, lda int, b []T, ldb int, c []T, ldc int)

	// LaneDots takes n dot products of length k for each point p of a Block:
	// dst[i*Block+p] = Σ_l a[l*ld+p]·b[i*step+l*ld+p].
	LaneDots func(n, k int, a, b []T, ld, step int, dst []T)

	// TanhValues replaces each of len(bias) Blocks z, ld apart, by
	// tanh(z + bias). TanhJets does the same to jets, by the chain rule.
	TanhValues, TanhJets func(bias, z []T, ld int)

	// TanhCotangents takes the jets that TanhJets made, and replaces their
	// cotangents by those of the jets that it was given.
	TanhCotangents func(units int, jets, cotangents []T, ld int)

	// TanhRates and RateCotangents follow those two, for jets with a rate.
	TanhRates      func(units int, jets []T, ld int)
	RateCotangents func(units int, jets, cotangents []T, ld int)

	assembly *routines[T] // nil for the Go loops
}

// Depth is the extent of the rows in AddDots. A row comes in Runs pieces,
// Stride apart, of Length numbers each; Length is a multiple of Block.
type Depth struct{ Length, Runs, Stride int }

// Contiguous is the Depth of rows that come in one piece.
func Contiguous(length int) Depth { return Depth{Length: length, Runs: 1} }
