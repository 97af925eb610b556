package sweep

import (
	"fmt"
	"math"
	"strings"
)

const smooth = "([-1 1] + [0.5 2]*sin([1 4]*s1+[0 3])*cos([1 4]*s2))"

// data are a formula of about the size 1.
func (d *draft) data() string {
	return d.varies() + "(" + d.text(
		smooth,
		smooth,
		"[0.5 2]",
		"[1 3]*exp(-((s1-[-0.4 0.4])^2+(s2-[-0.4 0.4])^2)/[0.02 0.2])",
		"[1 3]*"+d.halfPlane(),
		"[0 1] + [1 2]*"+d.patch(0.7),
		"[1 2]*"+d.patch(0.7),
		"[1 2]*(s2 > [0.1 0.4]*sin([1 3]*s1))",
		"1 + [0.5 2]*abs(s1-[-0.3 0.3]) - s2^2",
	) + ")"
}

func state(v string) string { return "zero + rise*" + v }

// drawWalls leaves one wall fixed or cooled, so that the state has a level.
func (d *draft) drawWalls() {
	d.Settings["boundary"] = "zero"
	if d.draws("boundary-values", 0.3) {
		d.Settings["boundary"] = state(d.varies() + d.text("[-1 1]", "([-1 1]*s1+[-1 1]*s2)", "[0.2 1]*sin(2*s1)*s2"))
	}
	if !d.draws("walls", 0.55) {
		return
	}
	cooled := "flux=-heat*" + d.varies() + d.text("{0.1 20}*v")
	if d.draws("radiation", 0.12) {
		cooled = d.text("flux=-heat*{0.1 5}*((1+v/8)^4-1)*2")
	}
	d.Shuffle(len(d.walls), func(i, j int) { d.walls[i], d.walls[j] = d.walls[j], d.walls[i] })
	if d.draws("floating", 0.4) {
		d.clauses = append(d.clauses, "all: "+cooled)
	}
	for _, wall := range d.walls[1:] {
		if d.chance(0.5) {
			d.clauses = append(d.clauses, wall+": "+d.text(cooled, cooled, "flux=0", "flux=0", "flux=heat*[-1 1]"))
		}
	}
	if len(d.clauses) == 0 || d.chance(0.1) {
		d.clauses = append(d.clauses, fmt.Sprintf("outer where s1>%.2f: %s", d.places(1, 0.2, 0)[0].X1, cooled))
	}
	if d.draws("wall-control", 0.2) {
		d.clauses = append(d.clauses, d.walls[len(d.walls)-1]+": "+cooled+" + u")
	}
}

func (d *draft) drawEquation() {
	d.Settings["diffusion"] = "conduction"
	if d.draws("materials", 0.2) {
		insert := d.text(d.patch(0.5), d.patch(0.5), d.halfPlane())
		d.Settings["diffusion"] += "*(1+(" + d.varies() + d.text("{0.05 50}") + "-1)*" + insert + ")"
		d.storage = d.text("*(1+[-0.5 2]*" + insert + ")")
	} else if d.draws("graded", 0.1) {
		d.Settings["diffusion"] += d.text("*exp([-1 1]*s1+[-1 1]*s2^2)")
	}
	if d.draws("convection", 0.2) {
		speed := "conduction/length*" + d.varies() + d.text("{1 20}")
		// A flow that enters where no value is given has an ill-posed equation once it outruns the cooling.
		if d.has("walls") {
			speed = strings.Replace(speed, "conduction", "conduction/4", 1)
		}
		d.Settings["velocity"] = strings.ReplaceAll(d.text("B*[-1 1], B*[-1 1]", "-B*s2, B*s1", "B*(1-s2^2/2), 0"), "B", speed)
	}
	if d.draws("reaction", 0.3) {
		d.Settings["reaction"] = "power*" + d.varies() + d.text("v^3", "[1 20]*v", "[1 20]*v", "(exp(v)-1)", "((1+s1^2)*v^3+v)")
	}
	if d.has("family") && len(d.params) < 2 && d.draws("moving-source", 0.25) {
		x := d.places(1, 0.3, 0)[0]
		d.Settings["source"] = fmt.Sprintf(d.text("power*[5 20]*exp(-((s1-%s)^2+(s2-%s)^2)/[0.05 0.2])"), d.parameter(x.X1-0.2, x.X1+0.2), d.parameter(x.X2-0.2, x.X2+0.2))
	} else if d.draws("source", 0.3) {
		d.Settings["source"] = "3*power*" + d.data()
	}
}

func (d *draft) drawTracking() {
	switch {
	case !d.has("time") && !d.has("family") && d.draws("sensors", 0.12): // solve takes none there
		d.Files["sensors"] = d.readings()
		return
	case d.has("walls") && len(d.walls) > 1 && d.draws("wall-target", 0.1):
		d.clauses = append(d.clauses, d.walls[0]+": "+d.text("flux=-heat*{0.1 20}*v")+", target="+state(d.text(smooth)))
		return
	case d.draws("samples", 0.08):
		d.Files["target"] = d.samples()
	default:
		d.Settings["target"] = state(d.data())
	}
	if d.draws("observed-region", 0.2) {
		d.Settings["observe"] = d.text(d.patch(0.8), d.patch(0.8), "1+[1 9]*"+d.patch(0.5))
	}
}

func (d *draft) drawControl() {
	if !d.has("wall-control") && d.draws("zones", 0.17) {
		const reach = 0.33
		var zones []string
		for i, x := range d.places(2+d.IntN(5), 0.15, 2*reach) {
			zones = append(zones, fmt.Sprintf("heater %d: %s", i+1, d.patchAt(x, reach)))
		}
		d.Settings["zones"] = strings.Join(zones, "; ")
	} else if !d.has("wall-control") && d.draws("control-region", 0.15) {
		d.Settings["control"] = d.text(d.patch(0.7), d.halfPlane())
	}
	if d.draws("bounds", 0.3) {
		if d.upper = d.text("[0.3 0.8]", "[0.3 0.8]", "[0.3 0.8]*(1+0.3*s2)"); d.chance(0.6) {
			d.lower = d.text("0", "[-0.6 -0.1]")
		}
	}
	if d.draws("sparsity", 0.1) {
		d.sparsity = d.text("[0.1 0.6]")
	}
}

// drawTime makes the problem one over time, for a tenth to some thirty times as long as heat takes to cross the domain.
func (d *draft) drawTime() {
	duration := d.text("{0.03 10}")
	d.Settings["duration"] = duration + "*period"
	d.Settings["capacity"] = "conduction*period/length^2" + d.storage
	d.Settings["initial"] = d.text(d.Settings["boundary"], d.Settings["boundary"], state("[-1 1]"), state(smooth))
	course := strings.ReplaceAll(d.text("1", "min([1.5 3]*S, 1)", "(S>[0.2 0.6])", "sin([2 7]*S)"), "S", "s/"+duration)
	target, tracked := d.Settings["target"]
	if !tracked {
		return
	}
	d.Settings["target"] = target + "*" + course
	if d.draws("final-target", 0.25) {
		d.Settings["final_target"], d.Settings["final_observe"] = state(d.text(smooth, "[0.5 2]")), d.text("{0.03 1}")+"*period*"+duration
	}
}

// measured is a smooth state, of which the files hold values.
func (d *draft) measured() func(s1, s2 float64) float64 {
	a, b := d.between(1, 3), d.between(1, 3)
	return func(s1, s2 float64) float64 { return d.zero + d.rise*(1+math.Sin(a*s1)*math.Cos(b*s2)) }
}

func (t *Table) add(row ...float64) {
	if t.Columns == nil {
		t.Columns = make([][]float64, len(row))
	}
	for k, v := range row {
		t.Columns[k] = append(t.Columns[k], v)
	}
}

// samples lie on a grid or are scattered.
func (d *draft) samples() Table {
	const n = 70
	t, value, scattered := Table{Names: []string{"x1", "x2", "value"}}, d.measured(), d.chance(0.5)
	for i := range n * n {
		s1, s2 := -1.6+3.2*float64(i/n)/(n-1), -1.6+3.2*float64(i%n)/(n-1)
		if scattered {
			s1, s2 = d.between(-1.7, 1.7), d.between(-1.7, 1.7)
		}
		t.add(d.length*s1, d.length*s2, value(s1, s2))
	}
	return t
}

// readings have some noise, and the state's unit as their σ.
func (d *draft) readings() Table {
	t, value := Table{Names: []string{"x1", "x2", "reading", "sigma"}}, d.measured()
	for _, x := range d.places(3+d.IntN(30), 0.05, 0.1) {
		t.add(d.length*x.X1, d.length*x.X2, value(x.X1, x.X2)+0.03*d.rise*d.NormFloat64(), d.rise)
	}
	return t
}
