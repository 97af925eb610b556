package graph

import (
	"maps"
	"slices"

	"gorgonia.org/tensor"

	"pinnoc/internal/compute/kernel"
)

// Unfused, the network is Gorgonia's matrix ops. A jet is then a matrix
// for each channel, with a row for each unit and a column for each point.
type jet []node

// A layer is z = W a + b, and what the activation has made of z.
type layer struct {
	weights, biases factor
	activation      map[*Expr]node
}

// A factor is a matrix of parameters, and the channels that it multiplies: the biases have one, a row of ones.
type factor struct {
	parameters node
	inputs     jet
}

// An activation is tanh z as a graph, of which every hidden layer has a copy.
type activation struct {
	z, a       []*Expr // jets
	zBar, aBar []*Expr // their cotangents
}

// tanhLayer differentiates tanh as any graph is, so that the unfused network shares no formula with the kernels.
func tanhLayer(channels int) (t activation) {
	g := New()
	g.SetTime(0)
	z := g.Network([]*Expr{g.X1(), g.X2()}, 1)[0]
	t.a = jetOf(z.Tanh(), channels)
	for c := range t.a {
		t.z, t.aBar = append(t.z, z.args()[0].output(0, c)), append(t.aBar, g.seed(c))
	}
	pairing := g.Constant(0)
	for c, a := range t.a {
		pairing = pairing.Add(t.aBar[c].Mul(a))
	}
	t.zBar = each(t.z, func(z *Expr) *Expr { return Grad(pairing, z) })
	return t
}

// forward is a network, on the jets from a column of the block on. Its own jet is laid out channel by channel.
func (l *loader[T]) forward(o op, first int, block node) node {
	shape, tanh, ones := l.machine.shape.network(o), l.machine.program.tanh, l.constant(1, tensor.Shape{1, Block})
	offset, _ := l.machine.shape.span(o)
	parameters := func(rows, columns int) node {
		offset += rows * columns
		return l.part(l.theta, tensor.Shape{rows, columns}, offset-rows*columns, columns)
	}
	a := l.unstack(block, first, shape.Inputs)
	for i, units := range append(slices.Clone(shape.Hidden), shape.Outputs) {
		w, b := parameters(units, a[0].Shape()[0]), parameters(units, 1)
		l.layers[o] = append(l.layers[o], layer{factor{w, a}, factor{b, jet{ones}}, map[*Expr]node{}})
		a = each(a, func(channel node) node { return l.product(w, channel) })
		a[valueChannel] = l.apply(opAdd, a[valueChannel], l.product(b, ones))
		if i < len(shape.Hidden) {
			a = l.through(tanh.a, tanh.z, a, l.layers[o][i].activation)
		}
	}
	return l.stack(a...)
}

// backward takes the cotangents in its last argument back to θ. For a gradient, they follow the
// residuals, which are its value, and it adds to out. For rows and their norms, it writes out.
func (l *loader[T]) backward(t task, args []node) node {
	shape, results, channels := l.machine.shape, l.machine.program.results, l.machine.program.channels
	columns := args[len(args)-1]
	visit := map[task]func(factor, jet) node{gradientTask: l.gradient, rowsTask: l.rows, normsTask: l.norms}[t]
	rounds, first := results, 0
	if t == gradientTask {
		rounds, first = 1, results
	}
	var parts []node
	for range rounds {
		var shares []node
		for _, o := range learnerOps {
			switch layers, outputs := l.layers[o], shape.network(o).Outputs; {
			case layers != nil:
				shares = append(shares, l.pullBack(layers, l.unstack(columns, first, outputs), visit)...)
				first += outputs * channels
			case o == opSources && shape.Sources != nil:
				shares = append(shares, l.sourcesBack(t, args[len(args)-2], columns, first))
				first += shape.Sources.Outputs() * channels
			}
		}
		if t == normsTask {
			shares = []node{l.sum(shares)}
		}
		parts = append(parts, shares...)
	}
	return l.own(opBackward, tensor.Shape{results * Block}, func(dst []T, args [][]T) {
		columns, derivatives, out := args[0], args[1], args[2]
		if t != gradientTask {
			copy(out, derivatives)
			return
		}
		copy(dst, columns)
		for i, v := range derivatives {
			out[i] += v
		}
	}, columns, l.stack(parts...), l.out)
}

// pullBack returns what visit makes of each factor, in the order of θ, and the cotangent z̄ of its layer.
func (l *loader[T]) pullBack(layers []layer, zBar jet, visit func(f factor, zBar jet) node) (parts []node) {
	tanh := l.machine.program.tanh
	for i, layer := range slices.Backward(layers) {
		parts = append([]node{visit(layer.weights, zBar), visit(layer.biases, zBar)}, parts...)
		if i > 0 {
			aBar := make(jet, len(zBar))
			for c, a := range layer.weights.inputs {
				_, aBar[c] = l.productCotangents(layer.weights.parameters, a, zBar[c])
			}
			zBar = l.through(tanh.zBar, tanh.aBar, aBar, maps.Clone(layers[i-1].activation))
		}
	}
	return parts
}

// gradient is Σ_c z̄_c a_cᵀ.
func (l *loader[T]) gradient(f factor, zBar jet) node {
	terms := make([]node, len(f.inputs))
	for c, a := range f.inputs {
		terms[c], _ = l.productCotangents(f.parameters, a, zBar[c])
	}
	return l.sum(terms)
}

// rows is the same sum for each point alone, with a row for each parameter.
func (l *loader[T]) rows(f factor, zBar jet) node {
	terms, in := make([]node, len(f.inputs)), f.parameters.Shape()[1]
	for c, a := range f.inputs {
		terms[c] = l.own(opOuter, tensor.Shape{f.parameters.DataSize(), Block}, func(dst []T, args [][]T) {
			for row := range len(dst) / Block {
				kernel.For[T]().Mul(column(dst, row), column(args[0], row/in), column(args[1], row%in))
			}
		}, zBar[c], a)
	}
	return l.sum(terms)
}

// norms is the squared norm of each point's rows, Σ_cd (z̄_c·z̄_d)(a_c·a_d).
func (l *loader[T]) norms(f factor, zBar jet) node {
	dots := func(u, v node) node {
		return l.product(l.constant(1, tensor.Shape{1, u.Shape()[0]}), l.apply(opMul, u, v))
	}
	var terms []node
	for c, a := range f.inputs {
		for d, b := range f.inputs {
			terms = append(terms, l.apply(opMul, dots(zBar[c], zBar[d]), dots(a, b)))
		}
	}
	return l.sum(terms)
}

// through loads the activation's results, with the matrices of in for its leaves.
func (l *loader[T]) through(results, leaves []*Expr, in jet, loaded map[*Expr]node) jet {
	for c, matrix := range in {
		loaded[leaves[c]] = matrix
	}
	return each(results[:len(in)], func(e *Expr) node { return l.load(e, in[0].Shape(), loaded) })
}

// unstack reads the jets of some units, which lie one after the other from the column first on.
func (l *loader[T]) unstack(columns node, first, units int) jet {
	channels := make(jet, l.machine.program.channels)
	for c := range channels {
		channels[c] = l.part(columns, tensor.Shape{units, Block}, (first+c)*Block, len(channels)*Block)
	}
	return channels
}
