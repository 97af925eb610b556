//go:build exports

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pinnoc/internal/output/store"
	"pinnoc/internal/problem"
	"pinnoc/internal/problem/geometry"
)

// The tests with this tag run the exports in other programs, which `make test-exports` installs.

// An exportedModel is of one kind. Only its agreement with the task evaluate matters, so it is hardly trained.
type exportedModel struct {
	name     string
	settings string       // of the task solve
	saved    string       // or else a model for the task export
	network  blockNetwork // replaces the trained one, if it has blocks
}

func exportedModels(t *testing.T) []exportedModel {
	const plate = "PINN_DOMAIN=rect(0,2,0,1) "
	const rough = "PINN_TOLERANCE=0.2 PINN_HIDDEN=auto PINN_POINTS=auto PINN_NEWTON_STEPS=auto PINN_MESH=auto " // spares solution.vtu a long refinement
	models := []exportedModel{
		{name: "balanced", settings: "PINN_UPPER=60"},
		{name: "full", settings: "PINN_SYSTEM=full"},
		{name: "reduced", settings: "PINN_SYSTEM=reduced"},
		{name: "family", settings: "PINN_GAMMA=1e-3..0.1 PINN_PARAMS=k=2,μ=0.5..2 PINN_TARGET=k*cos(μ*x1)+x2 PINN_BOUNDARY=cos(μ)*μ^μ*x2"},
		{name: "blocks", settings: "PINN_PARAMS=a=1..2 PINN_TARGET=a+x1", network: blockNetwork{blocks: 3, units: 5}},
		{name: "sum", settings: rough + "PINN_EPOCHS=auto PINN_PARAMS=a=0..1,b=1..2 PINN_TARGET=x1<0?a:b*x2"},
		{name: "moving", settings: "PINN_PARAMS=a=-0.5..0.5 PINN_TARGET=(x1-a)^2+x2^2<0.1"},
		{name: "holes", settings: "PINN_DOMAIN=polygon(0,0,2,0,2,1,1,1,1,2,0,2)-disc(0.5,0.5,0.2) PINN_TARGET=2 PINN_BOUNDARY=x1>0.5?1:x2"},
		{name: "disc", settings: "PINN_DOMAIN=disc(0,0,1) PINN_TARGET=1+x1 PINN_WALLS=rim:flux=u-y"},
		{name: "walls", settings: plate + rough + "PINN_DIFFUSION=disc(1,0.5,0.25)?8:1 PINN_WALLS=all:flux=0;left:y=1;bottom:flux=u;top:target=2"},
		{name: "zones", settings: plate + "PINN_ZONES=west:x1<0.8;east:disc(1.5,0.5,0.3) PINN_PARAMS=a=1..2 PINN_TARGET=a*x1 PINN_LOWER=0 PINN_UPPER=25"},
		{name: "sensors", settings: plate + "PINN_SENSORS=sensors.csv PINN_REACTION=9*y PINN_VELOCITY=1,0 PINN_LOWER=0"},
		{name: "time", settings: plate + "PINN_DURATION=0.5 PINN_INITIAL=0 PINN_TARGET=t*x1 PINN_WALLS=all:flux=-y PINN_ZONES=west:x1<1;east:x1>1.5"},
	}
	saved, err := filepath.Glob("testdata/models/*/model.json")
	if err != nil || len(saved) == 0 {
		t.Fatalf("no saved models (%v)", err)
	}
	for _, path := range saved {
		models = append(models, exportedModel{name: filepath.Base(filepath.Dir(path)), saved: path})
	}
	return models
}

// dir returns a folder with the model, its exports, and the values.csv of the task evaluate. It is made once, beside the binary.
func (m exportedModel) dir(t *testing.T) string {
	u := user{t, filepath.Join(filepath.Dir(binary), m.name)}
	if u.has("out/values.csv") {
		return u.path("out")
	}
	if err := os.MkdirAll(u.path("out"), 0o777); err != nil {
		t.Fatal(err)
	}
	if m.saved != "" {
		u.write("out/model.json", user{t, "."}.read(m.saved))
		u.run(0, "PINN_TASK=export PINN_MODEL=out")
	} else {
		u.write("sensors.csv", "x1,x2,reading\n0.3,0.4,1\n1.1,0.7,2\n1.6,0.2,1.5\n0.8,0.15,0.5\n")
		u.run(0, tiny+m.settings)
	}
	if m.network.blocks > 0 {
		m.network.replace(t, u.path("out"))
		u.run(0, "PINN_TASK=export PINN_MODEL=out")
	}
	saved, err := store.LoadModel(u.path("out"))
	if err != nil {
		t.Fatal(err)
	}
	u.write("at.csv", probes(saved.Solves))
	u.run(0, "PINN_TASK=evaluate PINN_MODEL=out PINN_AT=at.csv")
	return u.path("out")
}

// A blockNetwork is a sum of small networks with three hidden layers, so its inner matrices are block-diagonal.
type blockNetwork struct{ blocks, units int }

// replace gives the model in a folder such a network, with random weights, and returns the number of its parameters.
func (n blockNetwork) replace(t testing.TB, dir string) int {
	saved, err := store.LoadModel(dir)
	if err != nil {
		t.Fatal(err)
	}
	m, width := &saved.Network, n.blocks*n.units
	m.Hidden = []int{width, width, width}
	m.Theta = m.Shape().Glorot(rand.New(rand.NewPCG(1, 2)))
	for layer := range 2 {
		weights := m.Theta[width*(m.Shape().Inputs+1+layer*(width+1)):]
		for k := range width * width {
			if k/width/n.units != k%width/n.units {
				weights[k] = 0
			}
		}
	}
	if err := saved.Save(filepath.Join(dir, store.ModelFile)); err != nil {
		t.Fatal(err)
	}
	return len(m.Theta)
}

// probes are rows in the domain, on its walls and corners and at its sensors, in a few cases and at many times.
func probes(p *problem.Problem) string {
	rng, box := rand.New(rand.NewPCG(1, 2)), p.Domain.Bounds()
	var places []geometry.Point
	for len(places) < 200 {
		if x := box.Min.Add(geometry.Point{X1: rng.Float64() * box.Size().X1, X2: rng.Float64() * box.Size().X2}); p.Domain.Contains(x) {
			places = append(places, x)
		}
	}
	for _, w := range p.Domain.Walls() {
		places = append(places, w.At(0), w.At(0.25), w.At(rng.Float64()), w.At(rng.Float64()))
	}
	for _, s := range p.Sensors {
		places = append(places, s.At)
	}
	var text strings.Builder
	text.WriteString("x1,x2")
	inputs := p.Snapshots().Varying()
	for _, input := range inputs {
		text.WriteString("," + input.Name)
	}
	for row, x := range places {
		fmt.Fprintf(&text, "\n%v,%v", x.X1, x.X2)
		for k, input := range inputs {
			share := float64((1+k)*(row%7)%5) / 5
			if input.Name == problem.Time && row%7 > 0 {
				share = rng.Float64()
			}
			fmt.Fprintf(&text, ",%v", []float64{input.Low + share*(input.High-input.Low), input.High}[row%7/6])
		}
	}
	return text.String() + "\n"
}
