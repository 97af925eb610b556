package config

import (
	"fmt"
	"io"
	"strings"
)

const brief = `pinnoc finds the heating that brings a body's temperature closest to a target.
It solves such optimal control problems with a physics-informed neural network,
and checks the answer against finite elements.

Usage: [PINN_NAME=value ...] pinnoc [FILE | --help | --help-all | --version]

FILE states a problem, with one PINN_NAME=value on a line. The environment
overrides it. With neither, pinnoc solves a test problem on a square.

Examples:
  pinnoc examples/plate.env
  PINN_TASK=baseline pinnoc examples/heaters.env
  PINN_DOMAIN='disc(0,0,1)' PINN_TARGET='1+x1' PINN_OUT=mine pinnoc

The problem:
  PINN_DOMAIN     the body: rect(0,0.3,0,0.2) - disc(0.1,0.1,0.02)
  PINN_DIFFUSION  its conductivity [1]
  PINN_WALLS      its edges: all: flux=0; left: y=20 [held at 0]
  PINN_TARGET     the temperature y that you want: a formula in x1 and x2
  PINN_ZONES      heaters with one power each: west: x1<0.1; east: x1>0.2
  PINN_LOWER      the least heating u [none]
  PINN_UPPER      the greatest heating u [none]
  PINN_GAMMA      the price of heating; less follows the target closer [1e-3]
  PINN_MISFIT     in its place: how far y may be off the target, as an rms

The run:
  PINN_TASK       solve trains a network; baseline uses finite elements alone,
                  which is faster for one problem [solve]
  PINN_TOLERANCE  the relative error of the computation [1e-3]
  PINN_OUT        the folder to write to [under results/runs]

--help-all explains these and the other settings:
`

const briefEnd = `
Exit status: 0 done, 1 failed, 2 bad input, 3 tolerance missed, 130 interrupted.
docs/tutorial.md goes from a datasheet to heater powers.
`

const introduction = `pinnoc solves optimal control problems with physics-informed neural networks,
and checks the answer against finite elements. It minimises

  ½ ∫ w (y − y_d)² + ½ Σ ((y(xᵢ) − yᵢ)/σᵢ)² + γ/2 ‖u‖² + β ‖u‖₁

subject to u_a ≤ u ≤ u_b and

  −∇·(κ∇y) + b·∇y + c(x, y) = χu + f  in Ω,   y = g or a flux κ ∂y/∂n  on ∂Ω.

With PINN_DURATION, the equation gains ρ ∂y/∂t and starts from y_0, the cost is
integrated over time too, and a final target adds ½ ∫ w_T (y(T) − y_T)².

Usage: [PINN_NAME=value ...] pinnoc [FILE | --help | --help-all | --version]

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
docs/problems.md explains the terms, and docs/settings.md has the limits.
`

// Usage writes the short help, which explains what a first problem needs and only names the other variables.
func Usage(w io.Writer) error {
	const width = 80
	help, line := brief, " "
	for _, v := range describe(Default()) {
		if strings.Contains(brief, "\n  "+v.name+" ") {
			continue
		}
		if len(line)+len(v.name) >= width {
			help, line = help+line+"\n", " "
		}
		line += " " + v.name
	}
	_, err := io.WriteString(w, help+line+"\n"+briefEnd)
	return err
}

// FullUsage writes the long help: every variable with its default and meaning, and a few examples.
func FullUsage(w io.Writer) error {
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
