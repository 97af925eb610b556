package main

import (
	"encoding/base64"
	endian "encoding/binary"
	"encoding/xml"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"pinnoc/internal/problem/geometry"
)

// A viewed is solution.vtu as a viewer reads it.
type viewed struct {
	active string
	arrays map[string][]byte
	nodes  []geometry.Point
	cells  [][]int32
}

func gridArray[T float64 | float32 | int32](g viewed, name string) []T {
	values := make([]T, len(g.arrays[name])/endian.Size(T(0)))
	_, _ = endian.Decode(g.arrays[name], endian.LittleEndian, values) // the length fits
	return values
}

func (u user) viewed(name string) viewed {
	g := viewed{arrays: map[string][]byte{}}
	type array struct {
		Name string `xml:",attr"`
		Data string `xml:",chardata"`
	}
	var file struct {
		Points    []array `xml:"UnstructuredGrid>Piece>Points>DataArray"`
		Cells     []array `xml:"UnstructuredGrid>Piece>Cells>DataArray"`
		PointData struct {
			Scalars   string `xml:",attr"`
			DataArray []array
		} `xml:"UnstructuredGrid>Piece>PointData"`
	}
	if err := xml.Unmarshal([]byte(u.read(name)), &file); err != nil {
		u.Fatal(err)
	}
	for _, a := range slices.Concat(file.Points, file.Cells, file.PointData.DataArray) {
		raw, err := base64.StdEncoding.DecodeString(a.Data)
		if err != nil {
			u.Fatal(err)
		}
		g.arrays[a.Name] = raw[8:]
	}
	for x := range slices.Chunk(gridArray[float64](g, "Points"), 3) {
		g.nodes = append(g.nodes, geometry.Point{X1: x[0], X2: x[1]})
	}
	all, from := gridArray[int32](g, "connectivity"), int32(0)
	for _, to := range gridArray[int32](g, "offsets") {
		g.cells, from = append(g.cells, all[from:to]), to
	}
	g.active = file.PointData.Scalars
	return g
}

// locate returns the cell whose corners hold p best, and the weights of the polynomial through its nodes there.
func (g viewed) locate(p geometry.Point) (cell []int32, weights *mat.VecDense) {
	local := func(cell []int32, p geometry.Point) (r, s float64) {
		origin := g.nodes[cell[0]]
		u, v, d := g.nodes[cell[1]].Sub(origin), g.nodes[cell[2]].Sub(origin), p.Sub(origin)
		return d.Cross(v) / u.Cross(v), u.Cross(d) / u.Cross(v)
	}
	deepest := math.Inf(-1)
	for _, c := range g.cells {
		if r, s := local(c, p); r > deepest && s > deepest && 1-r-s > deepest {
			cell, deepest = c, min(r, s, 1-r-s)
		}
	}
	monomials := func(p geometry.Point) (m []float64) {
		r, s := local(cell, p)
		for degree := 0.0; len(m) < len(cell); degree++ {
			for k := 0.0; k <= degree; k++ {
				m = append(m, math.Pow(r, k)*math.Pow(s, degree-k))
			}
		}
		return m
	}
	vandermonde, weights := mat.NewDense(len(cell), len(cell), nil), new(mat.VecDense)
	for i, node := range cell {
		vandermonde.SetCol(i, monomials(g.nodes[node]))
	}
	_ = weights.SolveVec(vandermonde, mat.NewVecDense(len(cell), monomials(p))) // a bad solution fails the test
	return cell, weights
}

func TestMeshFileIsAsAccurateAsTheValues(t *testing.T) {
	const tolerance = 1e-2
	square, ring := "PINN_DOMAIN=rect(-1,1,-1,1) ", "PINN_DOMAIN=disc(0,0,1)-disc(0,0,0.3) "
	for name, settings := range map[string]string{
		"small γ":             square + "PINN_TASK=baseline PINN_TARGET=3*(x1>=0) PINN_GAMMA=1e-6",
		"round walls":         ring + "PINN_TASK=baseline PINN_TARGET=1 PINN_MESH=4 PINN_ORDER=3",
		"bang-bang":           square + "PINN_TASK=baseline PINN_TARGET=9*(x1+x2^2/3) PINN_GAMMA=1e-6 PINN_LOWER=-1 PINN_UPPER=1 PINN_MESH=4 PINN_ORDER=3",
		"thin strip":          square + "PINN_TASK=baseline PINN_TARGET=1 PINN_UPPER=1+99*((x1+x2/3-0.1)^2<1e-5) PINN_MESH=4 PINN_ORDER=3",
		"region and seam":     square + "PINN_TASK=baseline PINN_TARGET=1 PINN_CONTROL=rect(0,0.7,-0.5,0.2)+(x2>0.6) PINN_DIFFUSION=disc(-0.2,0,0.4)?50:1",
		"region off the mesh": square + "PINN_TASK=baseline PINN_TARGET=1 PINN_CONTROL=x1+x2^3/3<0.1 PINN_UPPER=9 PINN_MESH=4 PINN_ORDER=3",
		"zones":               square + "PINN_TASK=baseline PINN_TARGET=1+x1 PINN_ZONES=a:polygon(0.1,0.1,0.8,0.2,0.3,0.7);b:rect(-0.7,0,-0.5,0.2);c:rect(-0.7,0,0.2,0.6) PINN_UPPER=15",
		"sparse":              square + "PINN_TASK=baseline PINN_TARGET=9*(x1+x2^2/3) PINN_GAMMA=0.01 PINN_SPARSITY=0.2 PINN_UPPER=20 PINN_MESH=4 PINN_ORDER=3",
		"sensors":             square + "PINN_TASK=baseline PINN_SENSORS=sensors.csv",
		"model with jumps":    square + "PINN_TARGET=1 PINN_GAMMA=0.1 PINN_LOWER=0 PINN_UPPER=1.5*(x1^2+x2^2<0.4)",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, rng := newUser(t), rand.New(rand.NewPCG(1, 2))
			var at strings.Builder
			at.WriteString("x1,x2\n")
			for i := range 600 {
				// Some points lie close to the round walls, and some in and beside the strip.
				radius, angle := []float64{0.301, 0.999, 0.3 + 0.7*rng.Float64()}[min(i%6, 2)], 2*math.Pi*rng.Float64()
				x1, x2 := radius*math.Cos(angle), radius*math.Sin(angle)
				if i%6 == 5 {
					x2 = math.Copysign(0.4+0.4*rng.Float64(), x2)
					x1 = 0.1 - x2/3 + 0.005*rng.NormFloat64()
				}
				fmt.Fprintf(&at, "%v,%v\n", x1, x2)
			}
			u.write("at.csv", at.String())
			u.write("sensors.csv", "x1,x2,temperature\n0.5,0.4,1\n-0.6,0.1,2\n")
			u.run(0, fmt.Sprintf("%s PINN_AT=at.csv PINN_TOLERANCE=%g", settings, tolerance))
			g, x1, x2 := u.viewed("out/solution.vtu"), u.column("out/values.csv", "x1"), u.column("out/values.csv", "x2")
			if g.active != "state" {
				t.Errorf("the active field is %q", g.active)
			}
			cells, weights := make([][]int32, len(x1)), make([]*mat.VecDense, len(x1))
			for i := range x1 {
				cells[i], weights[i] = g.locate(geometry.Point{X1: x1[i], X2: x2[i]})
			}
			for _, field := range []string{"state", "control", "adjoint"} {
				nodal := gridArray[float64](g, field)
				var gap, size float64
				for i, want := range u.column("out/values.csv", field) {
					got := 0.0
					for k, node := range cells[i] {
						got += weights[i].AtVec(k) * nodal[node]
					}
					gap, size = math.Hypot(gap, got-want), math.Hypot(size, want)
				}
				if !(gap <= tolerance/3*size) {
					t.Errorf("the %s is off by %.1e", field, gap/size)
				}
			}
		})
	}
}

func TestEqualBoundsAreNeitherLowerNorUpper(t *testing.T) {
	u := newUser(t)
	u.run(0, "PINN_TASK=baseline PINN_DOMAIN=rect(0,1,0,1) PINN_TARGET=1 PINN_LOWER=0 PINN_UPPER=x1>0.4 PINN_MESH=4 PINN_ORDER=2 PINN_TOLERANCE=0.1")
	g := u.viewed("out/solution.vtu")
	active := gridArray[float64](g, "active")
	for i, x := range g.nodes {
		if math.Abs(x.X1-0.4) > 1e-6 && (active[i] == 2) != (x.X1 < 0.4) {
			t.Fatalf("at %v the active bound is %v", x, active[i])
		}
	}
	if !slices.Contains(active, 1) {
		t.Error("the upper bound is nowhere active")
	}
}

func TestHistoryEndsOnTheReportedErrors(t *testing.T) {
	for status, settings := range map[int]string{0: "PINN_TOLERANCE=0", 3: "PINN_TOLERANCE=1e-3"} {
		u := newUser(t)
		u.run(status, settings+" PINN_GAMMA=0.1 PINN_EPOCHS=1 PINN_NEWTON_STEPS=2")
		recorded, reported := u.column("out/history.csv", "error_control"), u.report("out").Cases[0].Errors.Control.L2
		if last := recorded[len(recorded)-1]; last != reported {
			t.Errorf("%s: the history ends on %v, and the report has %v", settings, last, reported)
		}
	}
}
