package samples

import "math"

// fit finds the weighted least-squares polynomial of the highest degree that the neighbours determine well,
// and returns its number of terms.
func (p *patch) fit(centre *site, near []neighbour) int {
	var normal [cubicTerms]terms
	var c terms
	var unexplained float64
	for _, n := range near {
		d := math.Sqrt(n.squaredDistance) / p.radius
		w := (1 - d) / (d + 0.2)
		m := monomials(n.Sub(centre.Point), p.radius)
		rise := n.value - centre.value
		unexplained += w * w * rise * rise
		for a := range m {
			wm := w * w * m[a]
			c[a] += wm * rise
			for b := 0; b <= a; b++ {
				normal[a][b] += wm * m[b]
			}
		}
	}
	count := factor(&normal, len(near)-1)
	for a := range count {
		for b := range a {
			c[a] -= normal[a][b] * c[b]
		}
		c[a] /= normal[a][a]
		unexplained -= c[a] * c[a]
	}
	// c now holds the parts of the data along orthonormal polynomials.
	noise := max(unexplained, 0) / float64(max(len(near)-1-count, 1))
	shrink(c[linearTerms:quadraticTerms], noise)
	shrink(c[quadraticTerms:cubicTerms], noise)
	for a := count - 1; a >= 0; a-- {
		for b := a + 1; b < count; b++ {
			c[a] -= normal[b][a] * c[b]
		}
		c[a] /= normal[a][a]
	}
	copy(p.coefficients[:], c[:count])
	return count
}

// shrink takes away a degree that hardly stands out from the noise, which it would amplify beyond the last samples.
func shrink(parts []float64, noise float64) {
	var signal float64
	for _, part := range parts {
		signal += part * part / float64(len(parts))
	}
	if noise > 0 {
		for k := range parts {
			parts[k] *= 1 - fade(signal/noise, 4, 12)
		}
	}
}

// factor overwrites m with its Cholesky factor, one degree after another, while the degree has equations to spare
// and is well determined. It returns the number of terms done.
func factor(m *[cubicTerms]terms, equations int) (done int) {
	for _, degree := range [...]struct {
		terms, equations int
		least            float64 // of the geometric mean of the squared pivots, over the degree's trace
	}{{linearTerms, 2, 1e-7}, {quadraticTerms, 7, 2e-3}, {cubicTerms, 15, 5e-4}} {
		if equations < degree.equations {
			return done
		}
		var trace float64
		for a := done; a < degree.terms; a++ {
			trace += m[a][a]
		}
		determinant, bound := 1.0, 1.0
		for a := done; a < degree.terms; a++ {
			for b := 0; b <= a; b++ {
				sum := m[a][b]
				for k := range b {
					sum -= m[a][k] * m[b][k]
				}
				if b < a {
					m[a][b] = sum / m[b][b]
				} else {
					m[a][a] = math.Sqrt(sum)
				}
			}
			determinant, bound = determinant*m[a][a]*m[a][a]/trace, bound*degree.least
		}
		if !(determinant > bound) {
			return done
		}
		done = degree.terms
	}
	return done
}
