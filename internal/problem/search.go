package problem

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"pinnoc/internal/problem/formula"
	"pinnoc/internal/problem/geometry"
)

// A search looks through a scope for a point of some kind, by halving the
// boxes that interval arithmetic cannot clear. Enclosures can be too wide along
// whole curves, so once it holds many boxes it follows each one down on its own.
type search struct {
	scope
	axes     []int // the variables that matter
	breadth  int   // boxes held before following them down
	halvings int   // of each axis, at most

	suspect func(box []formula.Interval) bool              // may the box hold such a point?
	examine func(at []float64) (score float64, found bool) // higher scores are followed first
	closing func(scores []float64) bool                    // optional: do the scores on the way down lead to one?
}

// search returns a search over the variables that the formulas use.
func (r scope) search(formulas ...*formula.Expr) *search {
	steps := 0
	for _, e := range formulas {
		steps += r.compile(e).Len()
	}
	s := &search{scope: r}
	for i, v := range r.variables {
		used := func(e *formula.Expr) bool { return e.Uses(v.Name) || i < 2 && spatial(e) }
		if !v.Fixed() && slices.ContainsFunc(formulas, used) {
			s.axes = append(s.axes, i)
		}
	}
	s.breadth = max(2, min(256, 200_000/(steps+len(r.domain.Walls()))/(1+len(s.axes)*len(s.axes))))
	// Stop while boxes are still several units of the last place wide.
	b := r.domain.Bounds()
	s.halvings = min(44, int(math.Log2(b.Side()/(1e-15*(b.Side()+b.Centre().Norm())))))
	return s
}

type candidate struct {
	box   []formula.Interval
	at    []float64 // a point of the scope in or beside the box
	depth int
	score float64
	found bool
}

// run returns a point that was found, or nil. It also reports whether
// interval arithmetic proved that there is none.
func (s *search) run() (at []float64, proved bool) {
	root := candidate{box: s.box()}
	if !s.suspect(root.box) {
		return nil, true
	}
	for _, at := range s.landmarks() {
		if _, found := s.examine(at); found {
			return at, false
		}
	}
	if len(s.axes) == 0 {
		return nil, false
	}
	queue := []candidate{root}
	for len(queue) > 0 && len(queue) < s.breadth && queue[0].depth < s.halvings*len(s.axes)/3 {
		for _, half := range s.halves(queue[0]) {
			if half.found {
				return half.at, false
			}
			queue = append(queue, half)
		}
		queue = queue[1:]
	}
	proved = true
	for _, c := range queue {
		budget := 3 * s.halvings * len(s.axes)
		at, cleared := s.follow(c, nil, &budget)
		if at != nil {
			return at, false
		}
		proved = proved && cleared
	}
	return nil, proved
}

// follow descends from c, better half first, until it reaches a smallest box or has spent its budget.
func (s *search) follow(c candidate, scores []float64, budget *int) (at []float64, cleared bool) {
	scores = append(scores, c.score)
	if *budget--; c.found {
		return c.at, false
	}
	if c.depth == s.halvings*len(s.axes) {
		// A fault at one exact point, such as 0/0, most likely sits at a round number.
		at = s.rounded(c.at, 1e-12)
		if _, found := s.examine(at); found || s.closing != nil && s.closing(scores) {
			return at, false
		}
		*budget = 0
	}
	if *budget <= 0 {
		return nil, false
	}
	for _, half := range s.halves(c) {
		if at, cleared = s.follow(half, scores, budget); !cleared {
			return at, false
		}
	}
	return nil, true
}

// halves returns those halves of c that are suspect, the higher score first.
func (s *search) halves(c candidate) []candidate {
	axis := s.axes[c.depth%len(s.axes)]
	low, high := slices.Clone(c.box), slices.Clone(c.box)
	low[axis].High = middle(c.box[axis])
	high[axis].Low = low[axis].High
	var halves []candidate
	for _, box := range [][]formula.Interval{low, high} {
		if !s.suspect(box) {
			continue
		}
		p, ok := s.representative(footprint(box))
		if !ok {
			continue
		}
		half := candidate{box: box, at: append(make([]float64, 0, len(box)), p.X1, p.X2), depth: c.depth + 1}
		for _, side := range box[2:] {
			half.at = append(half.at, middle(side))
		}
		half.score, half.found = s.examine(half.at)
		halves = append(halves, half)
	}
	if len(halves) == 2 && halves[1].score > halves[0].score {
		slices.Reverse(halves)
	}
	return halves
}

// footprint returns the part of a box that lies in the plane.
func footprint(box []formula.Interval) geometry.Box {
	return geometry.Box{Min: geometry.Point{X1: box[0].Low, X2: box[1].Low}, Max: geometry.Point{X1: box[0].High, X2: box[1].High}}
}

func middle(v formula.Interval) float64 { return (v.Low + v.High) / 2 }

// rounded moves each coordinate to its shortest decimal within a share of its range.
func (s *search) rounded(at []float64, share float64) []float64 {
	short := slices.Clone(at)
	for _, i := range s.axes {
		r := s.variables[i].Range
		if math.Abs(at[i]) <= share*r.width() && r.Contains(0) {
			short[i] = 0
			continue
		}
		for digits := range 17 {
			v, _ := strconv.ParseFloat(strconv.FormatFloat(at[i], 'e', digits, 64), 64)
			if math.Abs(v-at[i]) <= share*r.width() && r.Contains(v) {
				short[i] = v
				break
			}
		}
	}
	return short
}

// where spells the coordinates that matter, as " at x1 = 0, x2 = 1", or not at all if none do.
func (s *search) where(at []float64) string {
	var parts []string
	short := s.rounded(at, 1e-7)
	for _, i := range s.axes {
		parts = append(parts, fmt.Sprintf("%s = %v", s.variables[i].Name, short[i]))
	}
	if parts == nil {
		return ""
	}
	return " at " + strings.Join(parts, ", ")
}
