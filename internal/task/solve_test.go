package task

import (
	"io"
	"testing"

	"pinnoc/internal/config"
)

// BenchmarkDefaultRun reports how much judging, plots and files add to the training time.
func BenchmarkDefaultRun(b *testing.B) {
	s := config.Default()
	var training, total float64
	for b.Loop() {
		s.Out = b.TempDir()
		if _, err := Solve(b.Context(), Request{Settings: s}, io.Discard, io.Discard); err != nil {
			b.Fatal(err)
		}
		outcome, err := Train(b.Context(), s, s.Out, Options{}) // only reads the report
		if err != nil {
			b.Fatal(err)
		}
		training, total = training+outcome.Report.Seconds.Training, total+outcome.Report.Seconds.Total
	}
	b.ReportMetric(total/training-1, "overhead/training")
}
