package config

import (
	"cmp"
	"errors"
	"os"

	"github.com/kelseyhightower/envconfig"

	"pinnoc/internal/problem"
)

// data are the variables that the table of the problem's data defines.
type data struct{ to *problem.Statement }

func (d data) decode() (err error) {
	for _, row := range problem.Data() {
		var decoder envconfig.Decoder = text{row.Text(d.to)}
		if row.Default == "" {
			decoder = optional{row.Text(d.to)}
		}
		err = errors.Join(err, decoder.Decode(os.Getenv(row.Setting)))
		if *row.Text(d.to) == row.Default { // typed or not, a default is stored in one way
			*row.Text(d.to) = *row.Text(new(problem.Paper()))
		}
	}
	return err
}

func (d data) describe(tasks []string) (list []variable) {
	for _, row := range problem.Data() {
		usual := cmp.Or(row.Default, "none")
		list = append(list, variable{name: row.Setting, value: cmp.Or(*row.Text(d.to), usual), tasks: tasks, usual: usual, meaning: row.Symbol + ": " + row.Meaning})
	}
	return list
}
