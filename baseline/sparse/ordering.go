package sparse

import "slices"

// minimumDegree is Amestoy, Davis and Duff's approximate minimum degree ordering.
// Unlike a dissection by straight cuts, it does not mind where a mesh is refined.
// Each elimination leaves a clique, which becomes one front of the factorisation.
type minimumDegree struct {
	nodes     []int32 // all, ascending
	variables []variable
	cliques   []clique  // the elements, if it starts from those, and then one for each elimination
	elements  int       // their number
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
	nodes        []int32 // the pivots, and then the rest; nil for an element
	pivots, rest int
	children     []int32 // the cliques that it absorbed
	members      []int32 // variables
	absorbed     bool
	beyond, mark int // how many of the rest lie outside the newest clique, valid if mark is that one's
}

// newMinimumDegree makes a variable of each run of nodes with the same ties, and returns that of each node.
func newMinimumDegree(ties pattern) (o *minimumDegree, owner []int32) {
	o, owner = &minimumDegree{nodes: make([]int32, ties.Rows())}, make([]int32, ties.Rows())
	count := int32(0)
	for i := range owner {
		if i == 0 || !slices.Equal(ties.row(i), ties.row(i-1)) {
			count++
		}
		o.nodes[i], owner[i] = int32(i), count-1
	}
	o.variables = make([]variable, count)
	for i, k := range owner {
		v := &o.variables[k]
		v.nodes = o.nodes[i-len(v.nodes) : i+1 : i+1]
	}
	return o, owner
}

// orderOfRows starts from a matrix's pattern.
func orderOfRows(m *wholeRows) *minimumDegree {
	o, owner := newMinimumDegree(m.pattern)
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
	return o
}

// orderOfElements starts from a clique for each.
func orderOfElements(c Connectivity) *minimumDegree {
	var ties pattern
	ties.start, ties.column = c.incidences()
	o, _ := newMinimumDegree(ties)
	o.elements = len(c.Nodes) / c.Size
	o.cliques = make([]clique, o.elements, o.elements+len(o.variables))
	members := make([]int32, len(c.Nodes))
	for e := range o.cliques {
		o.cliques[e].members = members[e*c.Size:][:0]
	}
	for i := range o.variables {
		v := &o.variables[i]
		v.cliques = slices.Clip(ties.row(int(v.nodes[0])))
		for _, e := range v.cliques {
			element := &o.cliques[e]
			element.members, element.rest = append(element.members, int32(i)), element.rest+len(v.nodes)
		}
	}
	for i, v := range o.variables {
		degree := 0
		for _, e := range v.cliques {
			degree += o.cliques[e].rest - len(v.nodes)
		}
		o.setDegree(int32(i), degree)
	}
	return o
}

func (o *minimumDegree) eliminateAll() {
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
}

func (o *minimumDegree) setDegree(v int32, degree int) {
	degree = min(degree, len(o.nodes))
	for degree >= len(o.byDegree) {
		o.byDegree = append(o.byDegree, nil)
	}
	o.variables[v].degree, o.least = degree, min(o.least, degree)
	o.byDegree[degree] = append(o.byDegree[degree], v)
}

func (o *minimumDegree) eliminate(pivot *variable) {
	c, mark := clique{nodes: append(make([]int32, 0, len(pivot.nodes)+pivot.degree), pivot.nodes...), members: make([]int32, 0, 8)}, len(o.cliques)+1
	pivot.nodes = nil
	o.gather(&c, pivot.neighbours, mark)
	for _, e := range pivot.cliques {
		o.gather(&c, o.cliques[e].members, mark)
	}
	for _, i := range c.members {
		for _, e := range o.variables[i].cliques {
			old := &o.cliques[e]
			if old.mark != mark {
				old.beyond, old.mark = old.rest, mark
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
	c.pivots = len(c.nodes)
	for _, i := range c.members {
		c.nodes = append(c.nodes, o.variables[i].nodes...)
	}
	c.rest = len(c.nodes) - c.pivots
	for _, i := range c.members {
		o.setDegree(i, o.variables[i].degree+c.rest-len(o.variables[i].nodes))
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
		c.nodes, v.nodes = append(c.nodes, v.nodes...), nil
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
