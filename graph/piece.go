package graph

// Piece marks e as the number of the piece in which a point lies. What is selected by it has its derivatives
// taken piece by piece, with the caller's word that the conditions between the pieces are imposed.
func (e *Expr) Piece() *Expr { return e.graph.apply(opPiece, e) }

// In is e in the piece with this number, and 0 in the others.
func (e *Expr) In(piece *Expr, number int) *Expr {
	g := e.graph
	return g.apply(opSelect, g.apply(opEqual, piece, g.Constant(float64(number))), e, g.Constant(0))
}

// Within is e as it is in one piece, wherever the point lies.
func (e *Expr) Within(number *Expr) *Expr {
	return e.substitute(number, func(e *Expr) bool { return e.op() == opPiece })
}
