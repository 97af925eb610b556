package config

import (
	"fmt"
	"strings"

	"pinnoc/internal/train"
)

// Preset returns the settings of one row of the paper's Table 3.1.
func Preset(id string) (Settings, error) {
	for _, row := range train.Presets {
		if row.ID == id {
			s := Default()
			s.Preset, s.Problem, s.Method = id, row.Problem(), row.Method()
			s.Tolerance, s.TimeLimit, s.Mesh, s.Order = 0, 0, 64, 2
			return s, nil
		}
	}
	return Settings{}, fmt.Errorf("there is no preset %q; choose one of %s", id, strings.Join(presetIDs(), ", "))
}

func presetIDs() (ids []string) {
	for _, row := range train.Presets {
		ids = append(ids, row.ID)
	}
	return ids
}
