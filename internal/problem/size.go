package problem

import "fmt"

// minSize is the least size of data that are not all zero. A new network's outputs are no smaller than 1e-30.
const minSize = 1e-28

// checkSize refuses data that are all so small that they would be taken for zero.
func (p *Problem) checkSize() error {
	r := p.scope()
	var seen, possible float64 // bounds from below and above, as samples may miss a narrow peak
	for _, datum := range []struct {
		Field
		toState float64
	}{{p.Target, 1}, {p.Boundary, 1}, {p.Source, 1 / (r.values(p.Diffusion).Low * p.Domain.EigenvalueBound())}} {
		low, high := datum.magnitudes(r)
		seen, possible = max(seen, datum.toState*low), max(possible, datum.toState*high)
	}
	if p.Statement.Walls == "" && p.Sensors == nil && !p.Evolves() && seen > 0 && possible < minSize {
		return fmt.Errorf("they give a state of about %.0e, and the least that can be told from zero is %g; choose smaller units", seen, minSize)
	}
	return nil
}

// magnitudes returns bounds on max |f| over the scope.
func (f Field) magnitudes(r scope) (low, high float64) {
	if f.Samples != nil {
		size := rangeOf(f.Samples.Data().Values).magnitude()
		return size, size
	}
	program := r.compile(f.Formula)
	enclosure := program.Enclose(r.box()...)
	return r.sample(program.At).magnitude(), Range{enclosure.Low, enclosure.High}.magnitude()
}
