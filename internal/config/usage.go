package config

import (
	"fmt"
	"io"
	"strings"
)

const introduction = `pinnoc solves optimal control problems with physics-informed neural networks,
and checks the answer against finite elements. It minimises

  ½ ∫ w (y − y_d)² + ½ Σ ((y(xᵢ) − yᵢ)/σᵢ)² + γ/2 ‖u‖² + β ‖u‖₁

subject to u_a ≤ u ≤ u_b and

  −∇·(κ∇y) + b·∇y + c(x, y) = χu + f  in Ω,   y = g or a flux κ ∂y/∂n  on ∂Ω.

With PINN_DURATION, the equation gains ρ ∂y/∂t and starts from y_0, the cost is
integrated over time too, and a final target adds ½ ∫ w_T (y(T) − y_T)².

Usage: [PINN_NAME=value ...] pinnoc [FILE | --help | --version]

FILE has the same variables, one on a line. The environment overrides it.
`

const conclusion = `
Formulas use x1, x2, t, pi, gamma, + - * / ^, comparisons (0 or 1), && || ?: and
sin cos tan exp log sqrt abs min max tanh atan2 floor ceil mod. The shapes
rect(x1min,x1max,x2min,x2max), disc(c1,c2,radius) and polygon(a1,a2, b1,b2, …)
make domains, and in a formula are 1 inside and 0 outside.

Walls are left, right, bottom, top; rim; side1, …; hole1, …; outer, holes, all.
Each takes y=, or flux= (the heat that enters, in y and u), and target=:
  'all: flux=0; left: y=100; bottom where x1<0.5: flux=u; top: target=80'

Zones have one control each, in the domain or on the walls whose flux has u:
  'west: rect(0,0.4,0,1); east: x1>0.6'
A sensor file has the columns x1, x2, the readings, and perhaps sigma and names.

Examples:
  pinnoc
  PINN_GAMMA=1e-5 PINN_TOLERANCE=1e-4 pinnoc
  PINN_DOMAIN='rect(0,2,0,1) - disc(1,0.5,0.2)' PINN_TARGET=1 PINN_UPPER=30 pinnoc
  PINN_GAMMA=1e-4..1 PINN_OUT=family pinnoc
  PINN_TASK=evaluate PINN_MODEL=family PINN_AT=points.csv pinnoc
  PINN_TASK=export PINN_MODEL=family PINN_OUT=family pinnoc
  PINN_ZONES='west: x1<0; east: x1>0' PINN_MISFIT=1.8 pinnoc
  PINN_DURATION=2 PINN_INITIAL=0 PINN_TARGET='min(t,1)' pinnoc
  PINN_PRESET=1d pinnoc
  PINN_TASK=baseline pinnoc examples/plate.env

Exit status: 0 done, 1 failed, 2 bad input, 3 tolerance missed, 130 interrupted.
docs/settings.md has the details and the limits.
`

// Usage writes the help: every variable with its default and meaning, and a few examples.
func Usage(w io.Writer) error {
	var help strings.Builder
	help.WriteString(introduction)
	for _, v := range describe(Default()) {
		if v.group != "" {
			fmt.Fprintf(&help, "\n%s:\n", v.group)
		}
		if v.usual != "" {
			v.meaning += " [" + v.usual + "]"
		}
		fmt.Fprintf(&help, "  %-21s %s\n", v.name, v.meaning)
	}
	_, err := io.WriteString(w, help.String()+conclusion)
	return err
}
