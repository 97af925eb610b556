package graph

import "slices"

// A chain is a subgraph of pointwise nodes, fused into the steps of a single
// op so that the tape machine's cost per node is paid once.
type chain struct {
	steps     []step
	results   []slot
	constants []float64
	registers int
}

// A slot is where a node's column lies while a chain runs.
type slot struct {
	bank  bank
	index int
}

type bank uint8

const (
	registerBank bank = iota
	constantBank
	givenBank // the points' columns, or what was computed from them alone
	jetBank
	seedBank
	bankCount
)

type step struct {
	op     op
	args   [3]slot
	result int // register; the first of several for a jet
	data   source
	slopes bool // of a harmonic jet: whether its gradients are read
}

// fuse orders the nodes behind the results. Those for which outside gives a slot are not computed.
func fuse(results []*Expr, outside func(*Expr) (slot, bool)) *chain {
	c := &chain{}
	slots := map[*Expr]slot{}
	order := ancestors(results, func(e *Expr) bool {
		if e.op == opConstant {
			slots[e] = slot{constantBank, len(c.constants)}
			c.constants = append(c.constants, e.value)
		} else if s, ok := outside(e); ok {
			slots[e] = s
		}
		_, placed := slots[e]
		return placed
	})
	order = slices.DeleteFunc(order, func(e *Expr) bool { _, placed := slots[e]; return placed })
	readers, slopes := map[*Expr]int{}, map[*Expr]bool{}
	for _, e := range results {
		readers[e]++
	}
	for _, e := range order {
		for _, arg := range e.args {
			readers[arg]++
			slopes[arg] = slopes[arg] || e.channel != valueChannel
		}
	}
	var free []int // registers are reused, so that they stay in the first-level cache
	for _, e := range order {
		if e.op == opChannel {
			slots[e] = slot{registerBank, slots[e.args[0]].index + e.channel*e.args[0].data.functions.Count() + e.index}
			continue
		}
		s := step{op: e.op, data: e.data, slopes: slopes[e], result: c.registers}
		for i, arg := range e.args {
			s.args[i] = slots[arg]
			if readers[arg]--; readers[arg] == 0 && slots[arg].bank == registerBank && arg.op != opChannel {
				free = append(free, slots[arg].index)
			}
		}
		switch {
		case e.op == opHarmonic:
			c.registers += laplacianChannel * e.data.functions.Count()
		case len(free) > 0:
			s.result, free = free[len(free)-1], free[:len(free)-1]
		default:
			c.registers++
		}
		slots[e] = slot{registerBank, s.result}
		c.steps = append(c.steps, s)
	}
	for _, e := range results {
		c.results = append(c.results, slots[e])
	}
	return c
}
