package main

import (
	"fmt"
	"math"
	"testing"
)

func TestASlantedSideHasItsOwnValue(t *testing.T) {
	for _, task := range []string{"baseline", "solve"} {
		u, rows := newUser(t), "x1,x2\n0.3,0.3\n1,0\n0.999999999998,1e-12\n"
		for k := 1.0; k < 30; k++ {
			rows += fmt.Sprintf("%v,%v\n", k/30, (30-k)/30)
		}
		u.write("at.csv", rows)
		u.run(0, "PINN_DOMAIN=polygon(0,0,1,0,0,1) PINN_TARGET=0 PINN_BOUNDARY=x1+x2>=1 PINN_LOWER=x1+x2>=1?5:-1000 PINN_TOLERANCE=1e-2 PINN_AT=at.csv PINN_TASK="+task)
		state, control := u.column("out/values.csv", "state"), u.column("out/values.csv", "control")
		// Inside, at the jump, and beside it, where the state is linear in the angle.
		for i, want := range []float64{0.2083, 0.5, math.Atan(0.5) / (math.Pi / 4)} {
			if math.Abs(state[i]-want) > 2e-3 {
				t.Errorf("%s: the state in row %d is %v, want %v", task, i+1, state[i], want)
			}
		}
		for i := 3; i < len(state); i++ {
			if math.Abs(state[i]-1) > 1e-7 || control[i] != 5 {
				t.Errorf("%s: on the wall the state is %v and the control %v, want 1 and 5", task, state[i], control[i])
			}
		}
	}
}

func TestBoundaryValuesThatNoModelCanMeetAreRefused(t *testing.T) {
	newUser(t).run(2, "PINN_TARGET=0 PINN_BOUNDARY=sin(400*x1)>0 PINN_MESH=4 PINN_ORDER=2 PINN_TOLERANCE=0.1", "more detail than", "PINN_TASK=baseline")
}
