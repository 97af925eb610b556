package graph

import (
	"slices"

	"pinnoc/internal/problem/geometry"
)

// Points are places at which a graph is evaluated, each with its own γ and parameters.
type Points struct {
	X1, X2, Gamma []float64
	Params        [][]float64 // Params[k][i] is the k-th parameter at the i-th point
	Weight        []float64   // of a quadrature rule; may be nil
}

// A Case is values of γ and the parameters.
type Case = struct {
	Gamma  float64
	Params []float64
}

// PointsAt gives all the points the same γ and parameters.
func PointsAt(at []geometry.Point, c Case) Points {
	p := Points{X1: make([]float64, len(at)), X2: make([]float64, len(at)), Gamma: slices.Repeat([]float64{c.Gamma}, len(at))}
	for i, x := range at {
		p.X1[i], p.X2[i] = x.X1, x.X2
	}
	for _, v := range c.Params {
		p.Params = append(p.Params, slices.Repeat([]float64{v}, len(at)))
	}
	return p
}

// Append adds one point of a quadrature rule.
func (p *Points) Append(x geometry.Point, c Case, weight float64) {
	p.X1, p.X2 = append(p.X1, x.X1), append(p.X2, x.X2)
	p.Gamma, p.Weight = append(p.Gamma, c.Gamma), append(p.Weight, weight)
	if p.Params == nil {
		p.Params = make([][]float64, len(c.Params))
	}
	for k, v := range c.Params {
		p.Params[k] = append(p.Params[k], v)
	}
}

// Len is the number of points.
func (p Points) Len() int { return len(p.X1) }

// Blocks is the number of blocks that hold the points.
func (p Points) Blocks() int { return (p.Len() + Block - 1) / Block }

// load copies a block's columns to dst. The last block is filled up with copies of the last point, of weight 0.
func (p Points) load(block int, dst []float64) {
	from, to := block*Block, min((block+1)*Block, p.Len())
	for index := range len(dst) / Block {
		var values []float64
		if index < inputFirstParam {
			values = [...][]float64{inputX1: p.X1, inputX2: p.X2, inputGamma: p.Gamma, inputWeight: p.Weight}[index]
		} else {
			values = p.Params[index-inputFirstParam]
		}
		if values == nil {
			continue
		}
		padding := values[to-1]
		if index == inputWeight {
			padding = 0
		}
		c := column(dst, index)
		fill(c[copy(c, values[from:to]):], padding)
	}
}
