package geometry

// A Span is the part of a wall between two values of its parameter.
type Span struct {
	Wall     int // its index in Walls
	From, To float64
}

// At returns the wall's parameter a fraction along the span.
func (s Span) At(fraction float64) float64 { return s.From + fraction*(s.To-s.From) }

// Halves splits the span.
func (s Span) Halves() (first, second Span) {
	return Span{s.Wall, s.From, s.At(0.5)}, Span{s.Wall, s.At(0.5), s.To}
}
