package export

import (
	"encoding/json"
	"math"

	"pinnoc/graph"
	"pinnoc/internal/compute/listing"
	"pinnoc/internal/output/onnx"
	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/task/query"
)

// WriteONNX writes model.onnx.
func WriteONNX(path string, p *problem.Problem, m graph.Model, verdict string) error {
	l, given := newListing(p)
	at, valid := confined(p, given)
	s := m.Ansatz.Declare(graph.New())
	fields, err := m.Export(at, s.State, s.Control, s.Adjoint)
	if err != nil {
		return err
	}
	box := p.Domain.Bounds()
	ranges := map[string][2]float64{"x1": {box.Min.X1, box.Max.X1}, "x2": {box.Min.X2, box.Max.X2}}
	for _, input := range varyingInputs(p) {
		ranges[input.Name] = [2]float64{input.Low, input.High}
	}
	text, err := json.Marshal(ranges)
	if err != nil {
		return err
	}
	file := onnx.Model{Listing: l, Metadata: []onnx.Property{
		{Key: "problem", Value: describedInFull(p)}, {Key: "ranges", Value: string(text)}, {Key: "verdict", Value: verdict}}}
	nan := l.Number(0).Div(l.Number(0))
	for k, name := range query.FieldColumns {
		file.Outputs = append(file.Outputs, onnx.Output{Name: name, Value: valid.Select(fields[k], nan)})
	}
	return store.WriteFile(path, file.Write)
}

// confined moves the inputs into the domain and their ranges, as a query does. They are valid unless that is further than
// rounding can explain. A listing cannot see a number's digits, so it allows for the fewest.
func confined(p *problem.Problem, given graph.Inputs) (at graph.Inputs, valid listing.Value) {
	const slack = 1.01 // the rounding is that of the given number, which is a little beyond the end
	number := given.X1.Number
	atMost := func(a listing.Value, b float64) listing.Value {
		return listing.Apply(listing.LessOrEqual, a, number(b))
	}

	at.X1, at.X2 = p.Domain.ExportProjection(given.X1, given.X2)
	box := p.Domain.Bounds()
	reach := slack * math.Hypot(query.MostRounding(max(-box.Min.X1, box.Max.X1), box.Size().X1), query.MostRounding(max(-box.Min.X2, box.Max.X2), box.Size().X2))
	valid = atMost(at.X1.Sub(given.X1).Square().Add(at.X2.Sub(given.X2).Square()), reach*reach)

	within := func(v listing.Value, r problem.Range) listing.Value {
		if r.Fixed() {
			return v
		}
		beyond := func(end float64) float64 { return slack * query.MostRounding(end, min(math.Abs(end), r.High-r.Low)) }
		valid = valid.Mul(atMost(v, r.High+beyond(r.High))).Mul(atMost(v.Times(-1), beyond(r.Low)-r.Low))
		return v.Max(number(r.Low)).Min(number(r.High))
	}
	at.Gamma = within(given.Gamma, p.Gamma)
	for k, param := range p.Snapshots().Params {
		at.Params = append(at.Params, within(given.Params[k], param.Range))
	}
	return at, valid
}
