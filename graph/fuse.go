package graph

import "slices"

var fusing = true

// SetFusion turns the fuse pass on or off, for all that the process compiles from then on. Without it, the
// tape machine runs each declared node by itself, which is far slower. It must not be called during a compilation.
func SetFusion(on bool) { fusing = on }

// fuse is the pass that makes one node of all the pointwise nodes under a stack,
// and sweeps of vector kernels of the learners and the way back through them.
func fuse(roots []*Expr) []*Expr {
	fused := map[*Expr]*Expr{}
	var visit func(*Expr) *Expr
	visit = func(e *Expr) *Expr {
		if known, ok := fused[e]; ok {
			return known
		}
		switch g := e.graph; e.op() {
		case opNetwork, opCaseNetwork, opSources:
			fused[e] = g.node(opSweep, attributes{learner: e.op(), first: e.attributes().first}, e.args()...)
		case opBackward:
			fused[e] = g.node(opSweepBack, e.attributes(), each(e.args(), visit)...)
		default:
			c, learners := newChain(e.args())
			fused[e] = g.node(opChain, attributes{chain: c}, each(learners, visit)...)
		}
		return fused[e]
	}
	return each(roots, visit)
}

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
	seedBank
	jetBank   // the first of one for each learner
	bankCount = jetBank + bank(len(learnerOps))
)

type step struct {
	op        op
	args      [3]slot
	result    int // the first of its registers
	width     int // their number
	data      opData
	gradients bool // of a harmonic jet: whether its gradients are read
}

// newChain orders the nodes behind the results, and gives each a slot. It returns the learners that they read.
func newChain(results []*Expr) (c *chain, learners []*Expr) {
	c = &chain{}
	slots := map[*Expr]slot{}
	order := ancestors(results, func(e *Expr) bool {
		switch o, with := e.op(), e.attributes(); {
		case o == opConstant:
			slots[e], c.constants = slot{constantBank, len(c.constants)}, append(c.constants, with.value)
		case o == opInput:
			slots[e] = slot{givenBank, with.index}
		case o == opSeed:
			slots[e] = slot{seedBank, with.index}
		case o == opChannel && e.learned:
			learner := e.args()[0]
			if !slices.Contains(learners, learner) {
				learners = append(learners, learner)
			}
			slots[e] = slot{jetBank + bank(slices.Index(learners, learner)), with.index*learner.attributes().channels + with.channel}
		default:
			return false
		}
		return true
	})
	c.allocate(slices.DeleteFunc(order, func(e *Expr) bool { _, placed := slots[e]; return placed }), results, slots)
	c.results = each(results, func(e *Expr) slot { return slots[e] })
	return c, learners
}

// allocate makes a step of each node in order. Registers are reused, so that they stay in the first-level cache.
func (c *chain) allocate(order, results []*Expr, slots map[*Expr]slot) {
	readers, gradients := map[*Expr]int{}, map[*Expr]bool{}
	for _, e := range results {
		readers[e]++
	}
	for _, e := range order {
		for _, arg := range e.args() {
			readers[arg]++
		}
		if e.attributes().channel != valueChannel {
			gradients[e.args()[0]] = true
		}
	}
	var free []int
	for _, e := range order {
		if e.op() == opChannel {
			slots[e] = slot{registerBank, slots[e.args()[0]].index + e.jetColumn()}
			continue
		}
		s := step{op: e.op(), data: e.attributes().data, gradients: gradients[e], result: c.registers, width: e.width()}
		for i, arg := range e.args() {
			s.args[i] = slots[arg]
			if readers[arg]--; readers[arg] == 0 && slots[arg].bank == registerBank && arg.op() != opChannel {
				free = append(free, slots[arg].index)
			}
		}
		if s.width == 1 && len(free) > 0 {
			s.result, free = free[len(free)-1], free[:len(free)-1]
		} else {
			c.registers += s.width
		}
		slots[e] = slot{registerBank, s.result}
		c.steps = append(c.steps, s)
	}
}
