package sparse

import (
	"math"
	"slices"
)

// couplings are the entries of K + Kᵀ, in which convection cancels.
type couplings struct {
	pattern
	value []float64
	kept  []bool // the nodes that join no others
}

func couplingsOf(m *Matrix, kept []int32) couplings {
	whole := m.wholeRows()
	c := couplings{whole.pattern, make([]float64, len(whole.stored)), make([]bool, m.Rows())}
	for e, stored := range whole.stored {
		c.value[e] = m.blocks[stored].yq + m.blocks[stored].qy
	}
	for _, i := range kept {
		c.kept[i] = true
	}
	return c
}

// aggregation is Vaněk, Mandel and Brezina's smoothed aggregation for the symmetric part of K.
// It needs no hierarchy of meshes, so any mesh will do.
func aggregation(matrix *Matrix, kept []int32) *Prolongation {
	const damping, usualLength = 4.0 / 3, 3
	m := couplingsOf(matrix, kept)
	group, groups := aggregates(m)
	p := &Prolongation{Start: make([]int32, 1, m.Rows()+1), Columns: groups}
	p.Column, p.Weight = make([]int32, 0, usualLength*m.Rows()), make([]float64, 0, usualLength*m.Rows())
	for i := range m.Rows() {
		// One Jacobi step on the aggregates' indicator functions, scaled by the row's 1-norm.
		values, norm, first := m.value[m.start[i]:m.start[i+1]], 0.0, len(p.Column)
		for _, v := range values {
			norm += math.Abs(v)
		}
		p.Column, p.Weight = append(p.Column, group[i]), append(p.Weight, 1)
		for e, j := range m.row(i) {
			if values[e] == 0 || m.kept[i] {
				continue
			}
			if k, weight := slices.Index(p.Column[first:], group[j]), -damping/norm*values[e]; k >= 0 {
				p.Weight[first+k] += weight
			} else {
				p.Column, p.Weight = append(p.Column, group[j]), append(p.Weight, weight)
			}
		}
		p.Start = append(p.Start, int32(len(p.Column)))
	}
	return p
}

// aggregates groups the nodes: first whole neighbourhoods, then each node that is
// left with the group that it is most strongly tied to.
func aggregates(m couplings) (group []int32, groups int) {
	const none = -1
	group = slices.Repeat([]int32{none}, m.Rows())
	var ties []int32
	for i := range group {
		if group[i] != none {
			continue
		}
		ties = m.strongTies(ties[:0], i)
		if !slices.ContainsFunc(ties, func(e int32) bool { return group[m.column[e]] != none }) {
			group[i] = int32(groups)
			for _, e := range ties {
				group[m.column[e]] = group[i]
			}
			groups++
		}
	}
	seeded := slices.Clone(group)
	for i := range group {
		if group[i] != none {
			continue
		}
		strongest := 0.0
		ties = m.strongTies(ties[:0], i)
		for _, e := range ties {
			if tie := math.Abs(m.value[e]); seeded[m.column[e]] != none && tie > strongest {
				group[i], strongest = seeded[m.column[e]], tie
			}
		}
	}
	return group, groups
}

// strongTies appends the positions in row i whose coupling is comparable to the largest off the diagonal.
func (m couplings) strongTies(ties []int32, i int) []int32 {
	const share = 0.22
	largest := 0.0
	for e := m.start[i]; e < m.start[i+1]; e++ {
		if int(m.column[e]) != i {
			largest = max(largest, math.Abs(m.value[e]))
		}
	}
	for e := m.start[i]; e < m.start[i+1]; e++ {
		if j := m.column[e]; int(j) != i && !m.kept[i] && !m.kept[j] && math.Abs(m.value[e]) > share*largest {
			ties = append(ties, e)
		}
	}
	return ties
}
