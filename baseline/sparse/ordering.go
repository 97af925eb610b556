package sparse

import "slices"

// minimumDegree is Amestoy, Davis and Duff's approximate minimum degree ordering.
// Unlike a dissection by straight cuts, it does not mind where a mesh is refined.
// Each elimination leaves a clique, which becomes one front of the factorisation.
type minimumDegree struct {
	variables []variable
	cliques   []clique
	byDegree  [][]int32 // stacks of variables; an entry is stale if the degree has changed
	least     int       // no stack below this holds anything
}

// variable is a set of nodes with the same neighbours.
type variable struct {
	nodes               []int32 // nil once eliminated or merged
	neighbours, cliques []int32
	degree              int
	mark                int // the last clique that it joined, plus 1
}

type clique struct {
	pivots, rest []int32 // nodes
	children     []int32 // the cliques that it absorbed
	members      []int32 // variables
	absorbed     bool
	beyond, mark int // how many of rest lie outside the newest clique, valid if mark is that one's
}

// eliminationCliques returns the cliques in the order of elimination.
func eliminationCliques(m *wholeRows) []clique {
	o := minimumDegree{byDegree: make([][]int32, m.Rows()+1)}
	owner := make([]int32, m.Rows())
	for i := range owner {
		if i == 0 || !slices.Equal(m.row(i), m.row(i-1)) {
			o.variables = append(o.variables, variable{})
		}
		owner[i] = int32(len(o.variables) - 1)
		o.variables[owner[i]].nodes = append(o.variables[owner[i]].nodes, int32(i))
	}
	for i := range o.variables {
		v := &o.variables[i]
		row := m.row(int(v.nodes[0]))
		for k, j := range row {
			if owner[j] != int32(i) && (k == 0 || owner[j] != owner[row[k-1]]) {
				v.neighbours = append(v.neighbours, owner[j])
			}
		}
		o.setDegree(int32(i), len(row)-len(v.nodes))
	}
	for o.least < len(o.byDegree) {
		stack := o.byDegree[o.least]
		if len(stack) == 0 {
			o.least++
			continue
		}
		pivot := stack[len(stack)-1]
		o.byDegree[o.least] = stack[:len(stack)-1]
		if v := &o.variables[pivot]; v.nodes != nil && v.degree == o.least {
			o.eliminate(v)
		}
	}
	return o.cliques
}

func (o *minimumDegree) setDegree(v int32, degree int) {
	degree = min(degree, len(o.byDegree)-1)
	o.variables[v].degree, o.least = degree, min(o.least, degree)
	o.byDegree[degree] = append(o.byDegree[degree], v)
}

func (o *minimumDegree) eliminate(pivot *variable) {
	c, mark := clique{pivots: pivot.nodes}, len(o.cliques)+1
	pivot.nodes = nil
	o.gather(&c, pivot.neighbours, mark)
	for _, e := range pivot.cliques {
		o.gather(&c, o.cliques[e].members, mark)
	}
	for _, i := range c.members {
		for _, e := range o.variables[i].cliques {
			old := &o.cliques[e]
			if old.mark != mark {
				old.beyond, old.mark = len(old.rest), mark
			}
			old.beyond -= len(o.variables[i].nodes)
		}
	}
	for _, e := range pivot.cliques {
		o.absorb(&c, e)
	}
	for _, i := range c.members {
		o.prune(&c, &o.variables[i], mark)
	}
	o.mergeTwins(c.members)
	c.members = slices.DeleteFunc(c.members, func(i int32) bool { return o.variables[i].nodes == nil })
	for _, i := range c.members {
		c.rest = append(c.rest, o.variables[i].nodes...)
	}
	for _, i := range c.members {
		o.setDegree(i, o.variables[i].degree+len(c.rest)-len(o.variables[i].nodes))
	}
	o.cliques = append(o.cliques, c)
}

func (o *minimumDegree) gather(c *clique, variables []int32, mark int) {
	for _, i := range variables {
		if v := &o.variables[i]; v.nodes != nil && v.mark != mark {
			v.mark, c.members = mark, append(c.members, i)
		}
	}
}

func (o *minimumDegree) absorb(c *clique, e int32) {
	if old := &o.cliques[e]; !old.absorbed {
		old.absorbed, old.members, c.children = true, nil, append(c.children, e)
	}
}

// prune drops the ties of v that c now covers, and sets its degree to those outside
// c. With none, it is eliminated along with c.
func (o *minimumDegree) prune(c *clique, v *variable, mark int) {
	v.degree = 0
	v.cliques = slices.DeleteFunc(v.cliques, func(e int32) bool {
		if o.cliques[e].beyond == 0 {
			o.absorb(c, e)
		}
		return o.cliques[e].absorbed
	})
	v.neighbours = slices.DeleteFunc(v.neighbours, func(i int32) bool {
		return o.variables[i].nodes == nil || o.variables[i].mark == mark
	})
	for _, e := range v.cliques {
		v.degree += o.cliques[e].beyond
	}
	for _, i := range v.neighbours {
		v.degree += len(o.variables[i].nodes)
	}
	v.cliques = append(v.cliques, int32(mark-1))
	if v.degree == 0 {
		c.pivots, v.nodes = append(c.pivots, v.nodes...), nil
	}
}

// mergeTwins joins the variables whose ties have become the same.
func (o *minimumDegree) mergeTwins(members []int32) {
	for k, i := range members {
		v := &o.variables[i]
		for _, j := range members[k+1:] {
			twin := &o.variables[j]
			if v.nodes != nil && twin.degree == v.degree && slices.Equal(twin.cliques, v.cliques) && slices.Equal(twin.neighbours, v.neighbours) {
				v.nodes, twin.nodes = append(v.nodes, twin.nodes...), nil
			}
		}
	}
}
