package green

import (
	"slices"

	"pinnoc/internal/compute/listing"
)

// Export lists the steps to the outputs, a row for each. It sums term by term. The last output, which only training reads, is 0.
func (s *Sources) Export(theta []float64, x1, x2 listing.Value) listing.Value {
	var cores, series, bessels []charge
	for _, c := range s.charges(theta) {
		switch {
		case c.core:
			cores = append(cores, *c)
		case c.table == nil:
			series = append(series, *c)
		default:
			bessels = append(bessels, *c)
		}
	}
	var table [3]listing.Value
	if bessels != nil {
		for k := range table {
			table[k] = listing.Column(x1.Listing, bessel(), func(row [3]float64) float64 { return row[k] })
		}
	}
	shares := []listing.Value{x1.Constant(make([]float64, s.Outputs())...)}
	for charges := range slices.Chunk(cores, listing.MostRows) {
		b := s.batch(charges, x1, x2)
		shares = append(shares, b.responses(b.clipped()))
	}
	for charges := range slices.Chunk(series, listing.MostRows) {
		b := s.batch(charges, x1, x2)
		ms := b.square().Mul(b.s)
		shares = append(shares, b.poles(ms.Times(-1.0/64).Plus(-0.25).Mul(ms).Plus(-1).Mul(b.logS)), b.responses(ms.Times(1.0/32).Plus(0.25).Mul(b.s).Mul(b.logS)))
	}
	for charges := range slices.Chunk(bessels, listing.MostRows) {
		b := s.batch(charges, x1, x2)
		k0, xk1 := exportBessel(table, b.logS.Add(b.log()).Times(0.5))
		shares = append(shares, b.poles(k0.Times(2)), b.responses(xk1.Div(b.square())))
	}
	return listing.Sum(shares)
}

// A batch is charges of one shape, a row for each.
type batch struct {
	charges         []charge
	outputs         int
	d1, d2, s, logS listing.Value
}

func (s *Sources) batch(charges []charge, x1, x2 listing.Value) batch {
	offset := func(x listing.Value, axis int) listing.Value {
		return x.Sub(listing.Column(x.Listing, charges, func(c charge) float64 { return c.At[axis] })).Div(x.Number(s.Scale))
	}
	d1, d2 := offset(x1, 0), offset(x2, 1)
	square := d1.Square().Add(d2.Square()).Plus(softening)
	return batch{charges, s.Outputs(), d1, d2, square, listing.Apply(listing.Log, square)}
}

func (b batch) column(of func(charge) float64) listing.Value {
	return listing.Column(b.s.Listing, b.charges, of)
}

func (b batch) square() listing.Value { return b.column(func(c charge) float64 { return c.square }) }
func (b batch) log() listing.Value    { return b.column(func(c charge) float64 { return c.log }) }

// responses takes F₁ to the outputs.
func (b batch) responses(f listing.Value) listing.Value {
	return f.Combined(b.outputs, func(output, j int) float64 {
		if response, _ := b.charges[j].outputs(); response == output {
			return b.charges[j].Response
		}
		return 0
	})
}

// poles takes F₀ to the outputs.
func (b batch) poles(f listing.Value) listing.Value {
	if slices.ContainsFunc(b.charges, func(c charge) bool { return c.Drift != [2]float64{} }) {
		along := b.d1.Mul(b.column(func(c charge) float64 { return c.Drift[0] })).Add(b.d2.Mul(b.column(func(c charge) float64 { return c.Drift[1] })))
		f = f.Mul(listing.Apply(listing.Exp, along.Min(f.Number(mostDrift))))
	}
	return f.Combined(b.outputs, func(output, j int) float64 {
		if _, pole := b.charges[j].outputs(); pole == output {
			return b.charges[j].Pole
		}
		return 0
	})
}

func (b batch) clipped() listing.Value {
	l, core := b.logS.Sub(b.log()), b.square()
	return l.Less(l.Number(0)).Select(b.s.Mul(l.Plus(-2)).Add(core.Times(2)), listing.Apply(listing.Neg, core).Mul(l)).Times(0.25)
}

// exportBessel is besselTable.at.
func exportBessel(table [3]listing.Value, logX listing.Value) (k0, xk1 listing.Value) {
	zero, within := logX.Number(0), logX.Less(logX.Number(lastLog))
	place := within.Select(logX.Plus(-firstLog).Max(zero).Times(rowsPerUnit), zero)
	row := listing.Apply(listing.Floor, place).Min(logX.Number(float64(table[0].Rows() - 2)))
	t, next := place.Sub(row), row.Plus(1)
	rest := logX.Number(1).Sub(t)
	var a, b [3]listing.Value
	for k, column := range table {
		a[k], b[k] = column.At(row), column.At(next)
	}
	at := func(k int) listing.Value {
		rise := b[k].Sub(a[k])
		bend := rest.Mul(a[k+1].Times(-1.0 / rowsPerUnit).Sub(rise)).Add(t.Mul(b[k+1].Times(1.0 / rowsPerUnit).Add(rise)))
		return within.Select(a[k].Add(t.Mul(rise.Add(rest.Mul(bend)))), zero)
	}
	return at(0), at(1)
}
