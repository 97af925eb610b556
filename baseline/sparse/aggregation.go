package sparse

import (
	"math"
	"slices"
)

// couplings are the entries of K + Kᵀ, in which convection cancels.
type couplings struct {
	*wholeRows
	blocks []block
	kept   []bool // the nodes that join no others
}

func (m couplings) at(e int32) float64 { return m.blocks[m.stored[e]].yq + m.blocks[m.stored[e]].qy }

// aggregation is Vaněk, Mandel and Brezina's smoothed aggregation for the symmetric part of K.
// It needs no hierarchy of meshes, so any mesh will do.
func aggregation(matrix *Matrix, kept []int32) *Prolongation {
	const damping, usualLength = 4.0 / 3, 3
	m := couplings{matrix.wholeRows(), matrix.blocks, make([]bool, matrix.Rows())}
	for _, i := range kept {
		m.kept[i] = true
	}
	group, groups := aggregates(m)
	p := &Prolongation{Start: make([]int32, 1, m.Rows()+1), Columns: groups}
	p.Column, p.Weight = make([]int32, 0, usualLength*m.Rows()), make([]float64, 0, usualLength*m.Rows())
	row := accumulator{slot: make([]int32, groups)}
	for i := range m.Rows() {
		// One Jacobi step on the aggregates' indicator functions, scaled by the row's 1-norm.
		norm := 0.0
		for e := m.start[i]; e < m.start[i+1]; e++ {
			norm += math.Abs(m.at(e))
		}
		row.add(group[i], 1, block{yq: 1})
		for e := m.start[i]; e < m.start[i+1]; e++ {
			if m.at(e) != 0 && !m.kept[i] {
				row.add(group[m.column[e]], -damping/norm, block{yq: m.at(e)})
			}
		}
		for k, column := range row.columns {
			p.Column, p.Weight = append(p.Column, column), append(p.Weight, row.sums[k].yq)
		}
		p.Start = append(p.Start, int32(len(p.Column)))
		row.reset()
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
			if tie := math.Abs(m.at(e)); seeded[m.column[e]] != none && tie > strongest {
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
			largest = max(largest, math.Abs(m.at(e)))
		}
	}
	for e := m.start[i]; e < m.start[i+1]; e++ {
		if j := m.column[e]; int(j) != i && !m.kept[i] && !m.kept[j] && math.Abs(m.at(e)) > share*largest {
			ties = append(ties, e)
		}
	}
	return ties
}
