package sparse

import "context"

// Factors is a multifrontal factorisation Uᵀ D U whose pivots are the nodes' 2×2
// blocks. With K + Kᵀ positive definite, and A and C semidefinite, none is singular.
type Factors struct {
	*Analysis
	inverses []block  // of D, by position
	upper    [][]Pair // for each front, the two rows of U of each pivot, right of the diagonal
}

// Factorise factorises a matrix with the analysed pattern.
func (a *Analysis) Factorise(ctx context.Context, m *Matrix) (*Factors, error) {
	f := &Factors{a, make([]block, m.Rows()), make([][]Pair, len(a.fronts))}
	updates := make([][]float64, len(a.fronts))
	spaces := make([]frontal, m.pool.Workers())
	for _, jobs := range a.waves {
		m.pool.For(len(jobs), func(worker, job int) {
			space := &spaces[worker]
			for _, i := range jobs[job] {
				if ctx.Err() != nil {
					return
				}
				front := &a.fronts[i]
				space.load(m, a, front)
				for _, child := range front.children {
					space.extend(a.fronts[child].nodes[a.fronts[child].pivots:], updates[child])
					updates[child] = nil
				}
				space.eliminate(f.inverses[a.position[front.nodes[0]]:][:front.pivots])
				f.upper[i], updates[i] = space.unload(front.pivots)
			}
		})
	}
	return f, ctx.Err()
}

// Apply solves m·x = b.
func (f *Factors) Apply(x, b []Pair) {
	copy(x, b)
	var local []Pair
	gather := func(nodes []int32) {
		local = local[:0]
		for _, node := range nodes {
			local = append(local, x[node])
		}
	}
	for i, front := range f.fronts {
		gather(front.nodes)
		rows := f.upper[i]
		for k, node := range front.nodes[:front.pivots] {
			v, rest := local[k], local[k+1:]
			y, q := rows[:len(rest)], rows[len(rest):][:len(rest)]
			for j := range rest {
				rest[j] = rest[j].Plus(-v.Y, y[j]).Plus(-v.Q, q[j])
			}
			local[k], rows = f.inverses[f.position[node]].times(v), rows[2*len(rest):]
		}
		for k, node := range front.nodes {
			x[node] = local[k]
		}
	}
	for i := len(f.fronts) - 1; i >= 0; i-- {
		front, rows := f.fronts[i], f.upper[i]
		gather(front.nodes)
		for k := front.pivots - 1; k >= 0; k-- {
			v, rest := local[k], local[k+1:]
			y, q := rows[len(rows)-2*len(rest):][:len(rest)], rows[len(rows)-len(rest):][:len(rest)]
			for j, known := range rest {
				v.Y -= y[j].Dot(known)
				v.Q -= q[j].Dot(known)
			}
			local[k], x[front.nodes[k]], rows = v, v, rows[:len(rows)-2*len(rest)]
		}
	}
}

// Negative counts the matrix's negative eigenvalues, which by Sylvester's law are those of D.
func (f *Factors) Negative() (count int) {
	for _, d := range f.inverses {
		switch {
		case d.determinant() < 0:
			count++
		case d.yy < 0:
			count += 2
		}
	}
	return count
}
