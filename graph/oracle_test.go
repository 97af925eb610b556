package graph

import (
	"fmt"
	"slices"

	G "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"pinnoc/internal/compute/network"
)

// An oracle is the paper's reduced model written with nothing but Gorgonia's
// stock matrix nodes, and differentiated by θ with its own Grad, once.
type oracle struct {
	machine         G.VM
	y, laplacian    G.Value
	layerGradients  []G.Value
	constantsByName int
	graph           *G.ExprGraph
}

func (o *oracle) matrix(rows, columns int, data []float64) *G.Node {
	o.constantsByName++
	value := tensor.New(tensor.WithShape(rows, columns), tensor.WithBacking(slices.Clone(data)))
	return G.NewMatrix(o.graph, tensor.Float64, G.WithShape(rows, columns), G.WithName(fmt.Sprint("m", o.constantsByName)), G.WithValue(value))
}

// newOracle declares y = D N for each output, and the loss ½ Σ (Δy + y)² over outputs and points.
func newOracle(shape network.Shape, theta []float64, at Points) *oracle {
	o, n := &oracle{graph: G.NewGraph()}, at.Len()
	add := func(a, b *G.Node) *G.Node { return G.Must(G.Add(a, b)) }
	times := func(a, b *G.Node) *G.Node { return G.Must(G.HadamardProd(a, b)) }
	filled := func(rows int, f func(x1, x2 float64, row int) float64) *G.Node {
		data := make([]float64, rows*n)
		for i := range data {
			data[i] = f(at.X1[i%n], at.X2[i%n], i/n)
		}
		return o.matrix(rows, n, data)
	}
	constant := func(rows int, c float64) *G.Node { return filled(rows, func(_, _ float64, _ int) float64 { return c }) }

	z := filled(2, func(x1, x2 float64, row int) float64 { return [...]float64{x1, x2}[row] })
	z1 := filled(2, func(_, _ float64, row int) float64 { return float64(1 - row) })
	z2 := filled(2, func(_, _ float64, row int) float64 { return float64(row) })
	lap, in := constant(2, 0), 2
	var parameters G.Nodes
	for layer, out := range append(slices.Clone(shape.Hidden), shape.Outputs) {
		if layer > 0 {
			t := G.Must(G.Tanh(z))
			s := G.Must(G.Sub(constant(in, 1), times(t, t)))
			bend := times(times(constant(in, -2), t), add(times(z1, z1), times(z2, z2)))
			z, z1, z2, lap = t, times(s, z1), times(s, z2), times(s, add(lap, bend))
		}
		w := o.matrix(out, in, theta[:out*in])
		// A bias is a column of a two-column matrix, as Gorgonia mistakes single columns for vectors.
		doubled := make([]float64, 2*out)
		for i := range out {
			doubled[2*i] = theta[out*in+i]
		}
		b := o.matrix(out, 2, doubled)
		parameters, theta, in = append(parameters, w, b), theta[out*in+out:], out
		z = add(G.Must(G.Mul(w, z)), G.Must(G.Mul(b, constant(2, 1))))
		z1, z2, lap = G.Must(G.Mul(w, z1)), G.Must(G.Mul(w, z2)), G.Must(G.Mul(w, lap))
	}
	d := filled(in, func(x1, x2 float64, _ int) float64 { return (x1*x1 - 1) * (x2*x2 - 1) })
	twiceD1 := filled(in, func(x1, x2 float64, _ int) float64 { return 4 * x1 * (x2*x2 - 1) })
	twiceD2 := filled(in, func(x1, x2 float64, _ int) float64 { return 4 * x2 * (x1*x1 - 1) })
	lapD := filled(in, func(x1, x2 float64, _ int) float64 { return 2 * (x1*x1 + x2*x2 - 2) })
	y, lapY := times(d, z), add(add(times(d, lap), times(lapD, z)), add(times(twiceD1, z1), times(twiceD2, z2)))
	G.Read(y, &o.y)
	G.Read(lapY, &o.laplacian)
	loss := G.Must(G.Sum(times(constant(in, 0.5), G.Must(G.Square(add(lapY, y))))))
	gradients, err := G.Grad(loss, parameters...)
	if err != nil {
		panic(err)
	}
	o.layerGradients = make([]G.Value, len(gradients))
	for i, g := range gradients {
		G.Read(g, &o.layerGradients[i])
	}
	o.machine = G.NewTapeMachine(o.graph)
	return o
}

func (o *oracle) run() (y, laplacian, gradient []float64) {
	o.machine.Reset()
	if err := o.machine.RunAll(); err != nil {
		panic(err)
	}
	for i, g := range o.layerGradients {
		for j, v := range g.Data().([]float64) {
			if i%2 == 0 || j%2 == 0 {
				gradient = append(gradient, v)
			}
		}
	}
	return o.y.Data().([]float64), o.laplacian.Data().([]float64), gradient
}
