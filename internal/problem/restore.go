package problem

import "pinnoc/internal/problem/formula"

// Restore reads the statement of a saved model. It accepts what New has come to refuse since models were
// first saved, and gives an ambiguous formula the meaning that the model was trained for.
func Restore(s Statement) (*Problem, error) {
	if p, err := (&Problem{Statement: s, restored: true}).read(); err == nil {
		return p, nil
	}
	for _, list := range []*string{&s.Domain, &s.Gamma, &s.Params} {
		*list = formula.RestateNumbers(*list)
	}
	names := append(inputNames(s), "x1", "x2", "y")
	for _, d := range Data() {
		*d.text(&s) = formula.Restate(*d.text(&s), names...)
	}
	return (&Problem{Statement: s, restored: true}).read()
}
