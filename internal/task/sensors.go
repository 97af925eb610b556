package task

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"

	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
)

// writeSensors writes sensors.csv, with a row for each of the table's, from the state at each sensor.
func writeSensors(folder *store.Folder, p *problem.Problem, states []float64) error {
	t := p.Statement.SensorTable
	fitted := make([]float64, len(t.Readings))
	for i, s := range p.Sensors {
		for _, row := range s.Rows {
			fitted[row] = states[i]
		}
	}
	return store.WriteFile(folder.Path(store.SensorsFile), func(w io.Writer) error {
		out, record := csv.NewWriter(w), []string{"name", "x1", "x2", "reading", "sigma", "state", "misfit"}
		_ = out.Write(record) // Error tells
		for row, reading := range t.Readings {
			if record[0] = ""; t.Names != nil {
				record[0] = asText(t.Names[row])
			}
			for k, v := range []float64{t.X1[row], t.X2[row], reading, t.Deviation(row), fitted[row], (fitted[row] - reading) / t.Deviation(row)} {
				record[1+k] = strconv.FormatFloat(v, 'g', -1, 64)
			}
			_ = out.Write(record)
		}
		out.Flush()
		return out.Error()
	})
}

// asText keeps a spreadsheet from running a name as a formula, also one that splits cells at semicolons or tabs.
func asText(name string) string {
	return formulaStart.ReplaceAllString(name, "$1'$2")
}

var formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([\s"]*[-+=@])`)
