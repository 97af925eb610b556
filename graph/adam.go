package graph

import (
	"reflect"
	"slices"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

func init() {
	// With its pool of tensors, concurrent solvers deadlock.
	tensor.DontUsePool()
}

// Adam is Gorgonia's Adam solver on one vector of parameters.
type Adam[T float] struct {
	// Theta and Gradient are padded with zeros to whole blocks.
	Theta, Gradient []T

	solver *gorgonia.AdamSolver
	model  []gorgonia.ValueGrad
}

// Moments are the solver's memory, with which it resumes bit for bit.
type Moments struct {
	Steps         int
	First, Second []float64
}

// learnable hands the solver our own gradient: those that Gorgonia binds to nodes accumulate.
type learnable struct{ theta, gradient *tensor.Dense }

func (l learnable) Value() gorgonia.Value         { return l.theta }
func (l learnable) Grad() (gorgonia.Value, error) { return l.gradient, nil }

// NewAdam starts at theta with the given moments, which are zero for a new run.
func NewAdam[T float](theta []float64, rate float64, from Moments) (*Adam[T], error) {
	n := Padded(len(theta))
	a := &Adam[T]{Theta: make([]T, n), Gradient: make([]T, n), solver: gorgonia.NewAdamSolver(gorgonia.WithLearnRate(rate))}
	engine := newVectorEngine[T](n)
	vector := func(data []T) *tensor.Dense { return tensor.New(tensor.WithBacking(data), tensor.WithEngine(engine)) }
	a.model = []gorgonia.ValueGrad{learnable{vector(a.Theta), vector(a.Gradient)}}
	// A step without a gradient makes the solver allocate its moments, which it keeps private.
	if err := a.Step(); err != nil {
		return nil, err
	}
	private(a.solver, "iter").SetInt(int64(from.Steps))
	first, second := a.moments()
	Convert(first, from.First)
	Convert(second, from.Second)
	Convert(a.Theta, theta)
	return a, nil
}

// Step moves Theta against Gradient, and clears Gradient.
func (a *Adam[T]) Step() error { return a.solver.Step(a.model) }

// Moments returns a copy of the solver's memory.
func (a *Adam[T]) Moments() Moments {
	first, second := a.moments()
	m := Moments{Steps: int(private(a.solver, "iter").Int()), First: make([]float64, len(first))}
	m.Second = slices.Clone(m.First)
	Convert(m.First, first)
	Convert(m.Second, second)
	return m
}

func (a *Adam[T]) moments() (first, second []T) {
	pair := private(a.solver, "cache").Index(0).Elem()
	data := func(field reflect.Value) []T { return elements[T](exposed(field).Interface().(*tensor.Dense)) }
	return data(pair.FieldByName("Value")), data(pair.FieldByName("d"))
}
