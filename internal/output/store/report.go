package store

import (
	"io"

	"pinnoc/internal/measure"
	"pinnoc/internal/problem"
)

// Header is what every task's report.json holds.
type Header struct {
	Status      string            `json:"status"`
	Reason      string            `json:"reason,omitempty"` // why it was missed or diverged, and what to try
	Settings    map[string]string `json:"settings"`
	Seconds     Seconds           `json:"seconds"`
	ActingGamma *ActingGamma      `json:"gamma_that_acts,omitempty"` // nil unless γ is so large that the control hardly acts
}

// ActingGamma is a γ at which the control acts, and the misfit that is then left.
type ActingGamma struct {
	Gamma     float64 `json:"gamma"`
	RMSMisfit float64 `json:"rms_misfit"`
}

// Seconds are wall times. Training covers the whole of a resumed run, the others its last start.
type Seconds struct {
	Training float64 `json:"training"`
	Baseline float64 `json:"baseline"`
	Total    float64 `json:"total"`
}

// Report is the report.json of the task solve.
type Report struct {
	Header
	Epochs      int     `json:"epochs"`
	NewtonSteps int     `json:"newton_steps"`
	MsPerEpoch  float64 `json:"ms_per_epoch"`
	Hidden      []int   `json:"hidden"`
	Points      int     `json:"points"`
	Cases       []Case  `json:"cases"`
	Worst       *int    `json:"worst,omitempty"` // the index in Cases of a family's worst case found
}

// Results returns the model's and the baseline's, for each case.
func (r Report) Results() (model, baseline []Result) {
	for _, c := range r.Cases {
		model, baseline = append(model, c.Result), append(baseline, c.Baseline.Result)
	}
	return model, baseline
}

// Result is what either solver gives at one value of γ and the parameters.
type Result struct {
	Gamma  float64            `json:"gamma"`
	Params map[string]float64 `json:"params,omitempty"`
	measure.Cost
	measure.Readings
}

// Case is a model's result, with its errors.
type Case struct {
	Result
	BaselineObjective float64        `json:"baseline_objective"`
	Bound             *float64       `json:"bound,omitempty"` // nil where no theorem applies
	Errors            measure.Errors `json:"errors"`
	FinalError        *float64       `json:"final_state_error,omitempty"` // nil without a final target
	Between           measure.Errors `json:"errors_between_vertices"`
	Vertices          measure.Errors `json:"errors_on_vertices"`
	ZeroFields        []string       `json:"zero_fields,omitempty"`    // their errors are relative to the data's size
	FlooredFields     []string       `json:"floored_fields,omitempty"` // theirs to a share of the family's typical size
	Baseline          BaselineCase   `json:"baseline"`
}

// BaselineReport is the report.json of the task baseline.
type BaselineReport struct {
	Header
	Cases []BaselineCase `json:"cases"`
}

// BaselineCase is the finite element result, with its estimates.
type BaselineCase struct {
	Result
	Uncertainties       *measure.Readings `json:"estimates,omitempty"` // the absolute errors of the readings
	Estimate            *float64          `json:"estimate,omitempty"`  // nil if none was made
	ObjectiveEstimate   *float64          `json:"objective_estimate,omitempty"`
	MisfitEstimate      *float64          `json:"misfit_estimate,omitempty"`
	ControlNormEstimate float64           `json:"control_norm_estimate,omitempty"`
	LocalMinimum        *bool             `json:"local_minimum,omitempty"` // nil for convex problems
	Cells               int               `json:"cells"`
	Order               int               `json:"order"`
	Steps               int               `json:"steps,omitempty"`
	TimeOrder           int               `json:"time_order,omitempty"`
	Unknowns            int               `json:"unknowns"`
	Iterations          int               `json:"iterations"`
}

// WriteReport writes a report as plain JSON.
func WriteReport[T Header | Report | BaselineReport](path string, report T) error {
	return WriteFile(path, func(w io.Writer) error { return encodeJSON(w, report) })
}

// ParamValues returns a case's parameters by name, as a Result has them.
func ParamValues(p *problem.Problem, c problem.Case) map[string]float64 {
	values := map[string]float64{}
	for k, param := range p.Params {
		values[param.Name] = c.Params[k]
	}
	return values
}
