package harmonic

import (
	"slices"

	"pinnoc/internal/compute/listing"
)

// Export lists the steps to the functions' values, a row for each.
func (f *Functions) Export(x1, x2 listing.Value) listing.Value {
	scale := x1.Number(f.Scale)
	z := complexValue{x1.Plus(-f.Centre[0]).Div(scale), x2.Plus(-f.Centre[1]).Div(scale)}
	var shares []listing.Value
	first := 0
	add := func(terms complexValue) { // the next of the basis, a row for each
		for part, rows := range []listing.Value{terms.re, terms.im} {
			shares = append(shares, rows.Combined(f.Count(), func(k, j int) float64 { return f.Coefficients[k][2*(first+j)+part] }))
		}
		first += terms.re.Rows()
	}
	if f.Monomials > 0 {
		add(z.monomials(f.Monomials))
	}
	for poles := range slices.Chunk(f.Poles, listing.MostRows) {
		add(z.poles(poles))
	}
	for _, hole := range f.Holes {
		add(complexValue{z.minus(hole).logAbs(), x1.Number(0)})
	}
	for _, b := range f.Branches {
		near, far := z.minus(b.From), z.minus(b.To)
		m := near.times(complexValue{far.re, listing.Apply(listing.Neg, far.im)}) // up to a positive factor
		logM := complexValue{near.logAbs().Sub(far.logAbs()), listing.Apply(listing.Atan2, m.im, m.re)}
		var terms []complexValue
		for _, exponent := range b.Exponents {
			if exponent == 0 {
				terms = append(terms, complexValue{x1.Number(0), b.exportArgument(logM.im, near.square(), f.rounding())})
			} else {
				terms = append(terms, logM.power(exponent))
			}
		}
		if terms != nil {
			add(stacked(terms))
		}
	}
	return listing.Sum(shares)
}

// A complexValue is the steps to the two parts of a complex number.
type complexValue struct{ re, im listing.Value }

func stacked(terms []complexValue) complexValue {
	var re, im []listing.Value
	for _, term := range terms {
		re, im = append(re, term.re), append(im, term.im)
	}
	return complexValue{listing.Stack(re...), listing.Stack(im...)}
}

func (z complexValue) minus(p Place) complexValue {
	return complexValue{z.re.Plus(-p[0]), z.im.Plus(-p[1])}
}
func (z complexValue) square() listing.Value { return z.re.Square().Add(z.im.Square()) }
func (z complexValue) logAbs() listing.Value {
	return listing.Apply(listing.Log, z.square()).Times(0.5)
}

func (z complexValue) times(w complexValue) complexValue {
	return complexValue{z.re.Mul(w.re).Sub(z.im.Mul(w.im)), z.re.Mul(w.im).Add(z.im.Mul(w.re))}
}

func (z complexValue) monomials(count int) complexValue {
	powers := []complexValue{{z.re.Number(1), z.re.Number(0)}, z}
	for len(powers) < count {
		powers = append(powers, z.times(powers[len(powers)-1]))
	}
	return stacked(powers[:count])
}

func (z complexValue) poles(poles []Pole) complexValue {
	column := func(of func(Pole) float64) listing.Value { return listing.Column(z.re.Listing, poles, of) }
	d := complexValue{z.re.Sub(column(func(p Pole) float64 { return p.At[0] })), column(func(p Pole) float64 { return p.At[1] }).Sub(z.im)}
	s := column(func(p Pole) float64 { return p.Strength }).Div(d.square())
	return complexValue{d.re.Mul(s), d.im.Mul(s)}
}

// power is exp(e z).
func (z complexValue) power(e float64) complexValue {
	size, angle := listing.Apply(listing.Exp, z.re.Times(e)), z.im.Times(e)
	return complexValue{size.Mul(angle.Cos()), size.Mul(listing.Apply(listing.Sin, angle))}
}

// exportArgument is argument's angle, given the square of the distance.
func (b Branch) exportArgument(angle, square listing.Value, rounding float64) listing.Value {
	number := angle.Number
	if b.Angle > 0 {
		angle = number(rounding).Less(square).Select(angle, angle.Min(number(b.Angle/2)).Max(number(-b.Angle/2)))
	}
	return number(rounding*rounding).Less(square).Select(angle, number(0))
}
