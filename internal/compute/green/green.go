// Package green sweeps sums of logarithmic point sources over a block of points, with a parameter for the strength of each.
// There may be thousands, so their values are kept for only as many points as there is room for.
package green

import (
	"errors"
	"math"
	"slices"
	"sync"
)

// softening keeps the logarithm finite at a pole. It is the square of a distance, in units of Scale.
const softening = 1e-14

// Sources are Σₖ θₖ φₖ(x), for some pairs of outputs and one more. Saved models hold them.
type Sources struct {
	Scale float64  `json:"scale"` // the unit of length
	Pairs int      `json:"pairs"`
	List  []Source `json:"list"`

	mutex  sync.Mutex
	latest *tree
}

// A Source is one φ. Its last output is Strength at the very place of its first term, and 0 elsewhere.
type Source struct {
	Terms    []Term  `json:"terms"`
	Strength float64 `json:"strength"`
}

// A Term adds Response · F₁(s) and Pole · exp(Drift·d) F₀(s) to the two outputs of a pair, where d = (x − At)/Scale and s = |d|² + 1e-14.
// F₀ is the Green's function of −Δ + Decay², and F₁ the response to it or, with a Core, to its part within that radius.
type Term struct {
	At       [2]float64 `json:"at"`
	Pair     int        `json:"pair,omitempty"`
	Swapped  bool       `json:"swapped,omitempty"` // the outputs change places
	Response float64    `json:"response,omitempty"`
	Pole     float64    `json:"pole,omitempty"`
	Decay    float64    `json:"decay,omitempty"`
	Drift    [2]float64 `json:"drift,omitzero"`
	Core     float64    `json:"core,omitempty"`
}

// Outputs is the number of outputs: two for each pair, and the strength.
func (s *Sources) Outputs() int { return 2*s.Pairs + 1 }

// Append adds sources of the same scale, with pairs of outputs of their own.
func (s *Sources) Append(more *Sources) {
	for _, source := range more.List {
		source.Terms = slices.Clone(source.Terms)
		for i := range source.Terms {
			source.Terms[i].Pair += s.Pairs
		}
		s.List = append(s.List, source)
	}
	s.Scale, s.Pairs = more.Scale, s.Pairs+more.Pairs
}

// Validate checks sources that were read from a file.
func (s *Sources) Validate() error {
	ok := s.Scale > 0 && 0 < s.Pairs && s.Pairs <= math.MaxInt16
	for _, source := range s.List {
		ok = ok && len(source.Terms) > 0
		for _, t := range source.Terms {
			ok = ok && 0 <= t.Pair && t.Pair < s.Pairs
		}
	}
	if !ok {
		return errors.New("its point sources are malformed")
	}
	return nil
}

// outputs are those that the term's response and its pole go to.
func (t *Term) outputs() (response, pole int) {
	if t.Swapped {
		return 2*t.Pair + 1, 2 * t.Pair
	}
	return 2 * t.Pair, 2*t.Pair + 1
}
