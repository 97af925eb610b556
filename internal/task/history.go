package task

import (
	"bytes"
	"encoding/csv"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"pinnoc/internal/compute/parallel"
	"pinnoc/internal/measure"
	"pinnoc/internal/output/figure"
	"pinnoc/internal/output/store"
	"pinnoc/internal/train"
)

// history is a run's records as columns. A value that was not recorded is NaN.
type history []train.Record

func (h history) column(value func(train.Record) float64) []float64 {
	values := make([]float64, len(h))
	for i, record := range h {
		values[i] = value(record)
	}
	return values
}

func (h history) series(name string, value func(train.Record) float64) figure.Series {
	return figure.Series{Name: name, X: h.column(func(r train.Record) float64 { return float64(r.Epoch + r.Step) }), Y: h.column(value)}
}

func (h history) perTerm(terms []string, of func(train.Record) []float64) (series []figure.Series) {
	for k, term := range terms {
		series = append(series, h.series(term, func(r train.Record) float64 {
			if k >= len(of(r)) {
				return math.NaN()
			}
			return of(r)[k]
		}))
	}
	return series
}

// measureLast puts true errors into the records of the saved model and of the last one, where
// the judge has only screened them. It has measured a model that converged.
func measureLast(pool *parallel.Pool, references []*measure.Reference, s *train.State) error {
	if s.Status != train.Missed && s.Status != train.Finished {
		return nil
	}
	s.History = slices.Clone(s.History)
	for i, record := range slices.Backward(s.History) {
		model, saved := s.Best, max(record.State, record.Control) == s.BestError
		if last := record.Epoch == s.Epochs && record.Step == s.NewtonSteps; !saved && !last {
			continue
		} else if !saved {
			model = s.Model()
		}
		v, err := measure.Measure(pool, references, model)
		if err != nil {
			return err
		}
		if finite(v.State, v.Control) {
			s.History[i].State, s.History[i].Control = v.State, v.Control
		}
		if saved {
			break
		}
	}
	return nil
}

func trainingPlot(s *train.State, tolerance float64) figure.Training {
	h := history(s.History)
	t := figure.Training{Title: "Training", XLabel: "Adam epochs", NewtonFrom: -1, Tolerance: tolerance,
		Losses:  h.perTerm(s.Terms, func(r train.Record) []float64 { return r.Losses }),
		Weights: h.perTerm(s.Terms, func(r train.Record) []float64 { return r.Weights }),
		Errors: []figure.Series{
			h.series("state", func(r train.Record) float64 { return r.State }),
			h.series("control", func(r train.Record) float64 { return r.Control })}}
	if s.NewtonSteps > 0 {
		t.NewtonFrom = float64(s.Epochs)
	}
	return t
}

func writeHistory(folder *store.Folder, state *train.State) error {
	h, t := history(state.History), trainingPlot(state, 0)
	names := []string{"epoch", "step", "seconds"}
	columns := [][]float64{
		h.column(func(r train.Record) float64 { return float64(r.Epoch) }),
		h.column(func(r train.Record) float64 { return float64(r.Step) }),
		h.column(func(r train.Record) float64 { return r.Seconds })}
	add := func(prefix string, series []figure.Series) {
		for _, s := range series {
			names, columns = append(names, prefix+s.Name), append(columns, s.Y)
		}
	}
	add("error_", t.Errors)
	add("loss_", t.Losses)
	add("weight_", t.Weights)
	return store.WriteTable(folder.Path(store.HistoryFile), names, columns)
}

// readHistory returns the records that writeHistory wrote, as far as the file is sound.
func readHistory(path string) (h history) {
	data, _ := os.ReadFile(path) // a run can do without its history
	rows := csv.NewReader(bytes.NewReader(data))
	names, _ := rows.Read()
	for row, err := rows.Read(); err == nil; row, err = rows.Read() {
		var record train.Record
		for k, name := range names {
			v, err := strconv.ParseFloat(row[k], 64)
			switch {
			case err != nil || !finite(v):
				return h
			case name == "epoch":
				record.Epoch = int(v)
			case name == "step":
				record.Step = int(v)
			case name == "seconds":
				record.Seconds = v
			case name == "error_state":
				record.State = v
			case name == "error_control":
				record.Control = v
			case strings.HasPrefix(name, "loss_"):
				record.Losses = append(record.Losses, v)
			case strings.HasPrefix(name, "weight_"):
				record.Weights = append(record.Weights, v)
			}
		}
		h = append(h, record)
	}
	return h
}
