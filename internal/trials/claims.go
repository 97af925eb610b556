package main

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pinnoc/internal/output/store"
)

// A claim is what a run says of one case. Nil says nothing.
type claim struct {
	label                      string
	tolerance, estimate, bound *float64
	objective                  *printed
}

// claims reads the report and the summary, by the value of mu. An estimate is a claim only if the run succeeded.
func (r result) claims() (map[float64]claim, error) {
	objectives, err := printedObjectives(r.output)
	if err != nil {
		return nil, err
	}
	if strings.Contains(r.output, " more in "+store.ReportFile) && len(objectives) > 0 {
		objectives = objectives[:len(objectives)-1] // a shortened table ends with the worst case, out of turn
	} else if len(objectives) != len(r.Cases) {
		return nil, fmt.Errorf("the report has %d cases, and the summary %d:\n%s", len(r.Cases), len(objectives), r.output)
	}
	claims := map[float64]claim{}
	for i, reported := range r.Cases {
		c := claim{bound: reported.Bound}
		if i < len(objectives) {
			c.objective = &objectives[i]
		}
		if r.exit == 0 {
			c.estimate = r.elements.Cases[i].Estimate
		}
		claims[reported.Params["mu"]] = c
	}
	return claims, nil
}

// printed is a number in the summary, and the range that it stands for.
type printed struct {
	text               string
	value, uncertainty float64
}

var cellGap = regexp.MustCompile(`\s{2,}`)

// printedObjectives reads the column J of the summary's table.
func printedObjectives(summary string) (all []printed, err error) {
	column := -1
	for line := range strings.Lines(summary) {
		cells := cellGap.Split(strings.TrimSpace(line), -1)
		switch {
		case cells[0] == "case":
			column = slices.Index(cells, "J")
		case !strings.HasPrefix(line, " "):
			column = -1
		case 0 <= column && column < len(cells):
			p, err := parsePrinted(cells[column])
			if err != nil {
				return nil, fmt.Errorf("the summary's J: %w", err)
			}
			all = append(all, p)
		}
	}
	return all, nil
}

// parsePrinted reads "value ± uncertainty". A value alone may be off by one in its last digit.
func parsePrinted(text string) (p printed, err error) {
	value, uncertainty, stated := strings.Cut(text, " ± ")
	p.text = text
	if p.value, err = strconv.ParseFloat(value, 64); err != nil {
		return p, err
	}
	if stated {
		p.uncertainty, err = strconv.ParseFloat(uncertainty, 64)
		return p, err
	}
	mantissa, exponent, _ := strings.Cut(value, "e")
	_, decimals, _ := strings.Cut(mantissa, ".")
	power, _ := strconv.Atoi(exponent) // 0 if there is none
	p.uncertainty = math.Pow10(power - len(decimals))
	return p, nil
}
