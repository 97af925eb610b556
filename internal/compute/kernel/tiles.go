package kernel

// residentBytes is how much of B is kept in the first cache while A passes it.
const residentBytes = 16 << 10

type productTile[T Float] struct {
	width int
	run   func(a, b, c *T, tiles, strips, k, rowStride, colStride, ldb, ldc int)
}

type dotTile[T Float] func(a, b, c *T, rowTiles, columnTiles, runs, steps, gap, lda, ldb, ldc int)

type productFunc[T Float] = func(m, n, k int, a []T, rowStride, colStride int, b []T, ldb int, c []T, ldc int)

// A band is count tiles of one size, from start on.
type band struct{ start, size, count int }

// bands cuts n into the fewest tiles of at most limit. Their sizes differ by
// one at most, because a thin tile at the end could not keep the CPU busy.
func bands(n, limit int) [2]band {
	tiles := (n + limit - 1) / limit
	size, larger := n/tiles, n%tiles
	return [2]band{{0, size + 1, larger}, {larger * (size + 1), size, tiles - larger}}
}

// tiledProduct covers a product with tiles, and leaves empty ones to the Go loop.
func tiledProduct[T Float](tiles []productTile[T], loop productFunc[T]) productFunc[T] {
	return func(m, n, k int, a []T, rowStride, colStride int, b []T, ldb int, c []T, ldc int) {
		if m <= 0 || blocksIn(n) <= 0 || k <= 0 {
			loop(m, n, k, a, rowStride, colStride, b, ldb, c, ldc)
			return
		}
		_, _, _ = a[(m-1)*rowStride+(k-1)*colStride], b[(k-1)*ldb+n-1], c[(m-1)*ldc+n-1]
		size := sizeOf[T]()
		for _, rows := range bands(m, len(tiles)) {
			if rows.count > 0 {
				tile := tiles[rows.size-1]
				tile.run(&a[rows.start*rowStride], &b[0], &c[rows.start*ldc], rows.count, n/tile.width, k,
					rowStride*size, colStride*size, ldb*size, ldc*size)
			}
		}
	}
}

func (r *routines[T]) tiledDots(m, n int, depth Depth, a []T, lda int, b []T, ldb int, c []T, ldc int) {
	if m <= 0 || n <= 0 || depth.Runs <= 0 || blocksIn(depth.Length) <= 0 {
		return
	}
	extent := (depth.Runs-1)*depth.Stride + depth.Length
	_, _, _ = a[(m-1)*lda+extent-1], b[(n-1)*ldb+extent-1], c[(m-1)*ldc+n-1]
	size, widest := sizeOf[T](), len(r.dots[0])
	steps, gap := depth.Length/r.dotStep, (depth.Stride-depth.Length)*size
	resident := max(1, residentBytes/(widest*depth.Runs*depth.Length*size)) // tiles
	rowBands := bands(m, len(r.dots))

	for _, columns := range bands(n, widest) {
		for done := 0; done < columns.count; done += resident {
			j := columns.start + done*columns.size
			for _, rows := range rowBands {
				if rows.count > 0 {
					r.dots[rows.size-1][columns.size-1](&a[rows.start*lda], &b[j*ldb], &c[rows.start*ldc+j],
						rows.count, min(resident, columns.count-done), depth.Runs, steps, gap, lda*size, ldb*size, ldc*size)
				}
			}
		}
	}
}
