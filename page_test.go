//go:build exports

package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"gonum.org/v1/gonum/floats"
)

// pageValues are rows of numbers, by column.
type pageValues map[string][]float64

// typeIn enters each row into the number fields, and returns what the page then shows, by its names. A dash is NaN.
func (p tab) typeIn(rows pageValues) pageValues {
	p.Helper()
	texts := ask[map[string][]string](p, `
		const rows = given[0], shown = {}, fields = [...sliders.map(s => [s.input.Name, s.field]), ["x1", $("x1")], ["x2", $("x2")]];
		rows.x1.forEach((_, i) => {
			for (const [name, field] of fields) {
				field.value = rows[name][i];
				field.dispatchEvent(new Event("change"));
			}
			for (const entry of document.querySelectorAll("#values div")) (shown[entry.firstChild.textContent] ??= []).push(entry.querySelector("data").value);
		});
		shown`, rows)
	shown := pageValues{}
	for name, column := range texts {
		for _, text := range column {
			var v float64
			if _, err := fmt.Sscan(text, &v); err != nil {
				p.Fatal(err)
			}
			shown[name] = append(shown[name], v)
		}
	}
	return shown
}

func agree(t testing.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("%s: %d values, want %d", what, len(got), len(want))
	}
	scale := floats.Norm(slices.DeleteFunc(slices.Clone(want), math.IsNaN), math.Inf(1))
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance*scale) && (!math.IsNaN(got[i]) || !math.IsNaN(want[i])) {
			t.Fatalf("%s: value %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}

// checkMaps compares the values behind the coarse or the refined maps with those of the task evaluate.
func (p tab) checkMaps(u user, dir, pictures string) {
	p.Helper()
	rows := ask[[][]float64](p, `(async () => {
		const [state, control] = `+pictures+`, rows = [];
		for (let k = 0; k < 150; k++) {
			const column = 1 + (37 * k) % (state.columns - 2), row = 1 + Math.floor(k / 150 * (state.rows - 2)), node = row * state.columns + column;
			const x = {X1: box.Min.X1 + extent.X1 * (column / (state.columns - 1)), X2: box.Max.X2 - extent.X2 * (row / (state.rows - 1))};
			if (inside(x)) rows.push([state.cells[node], scene.Maps[1].Cells ? control.cells[node] : 0, x.X1, x.X2, ...inputs().values()]);
		}
		return rows })()`)
	text := ask[string](p, `["y", "u", "x1", "x2", ...inputs().keys()].join()`) + "\n"
	for _, row := range rows {
		text += strings.ReplaceAll(strings.Trim(fmt.Sprint(row), "[]"), " ", ",") + "\n"
	}
	u.write("nodes.csv", text)
	u.run(0, "PINN_TASK=evaluate PINN_AT=nodes.csv PINN_OUT=nodes PINN_MODEL="+dir)
	agree(p, "the state's map", u.column("nodes.csv", "y"), u.column("nodes/values.csv", "state"), 1e-8)
	agree(p, "the control's map", u.column("nodes.csv", "u"), u.column("nodes/values.csv", "control"), 1e-8)
}

func TestExportedPagesGiveTheValuesOfEvaluate(t *testing.T) {
	b := newBrowser(t)
	for _, m := range exportedModels(t) {
		t.Run(m.name, func(t *testing.T) {
			dir := m.dir(t)
			p, saved := b.open(t, dir), user{t, dir}
			p.photograph(m.name)
			p.do(chromedp.EmulateViewport(360, 740, chromedp.EmulateScale(0.4))) // few pixels are refined sooner
			inputs := ask[[]string](p, `scene.Listing.inputs`)
			if len(inputs) > 2 {
				before := ask[float64](p, `sliders[0].value`)
				if p.drag(0.8); ask[float64](p, `sliders[0].value`) <= before {
					t.Errorf("the slider stays at %v", before)
				}
				p.checkMaps(newUser(t), dir, `await ladder[3].pictures(inputs())`)
			}
			p.rest()
			p.checkMaps(newUser(t), dir, `panels.map(panel => panel.picture)`)
			if ask[bool](p, `document.documentElement.scrollWidth > innerWidth`) {
				t.Error("the page is wider than a phone")
			}

			const inside = 170 // of the rows, left out for speed
			rows := pageValues{}
			for _, name := range inputs {
				rows[name] = saved.column("values.csv", name)[inside:]
			}
			shown := p.typeIn(rows)
			for _, field := range []string{"state", "control", "adjoint"} {
				agree(t, field, shown[field], saved.column("values.csv", field)[inside:], 1e-8)
			}
		})
	}
}

func TestExportedPageIsUsable(t *testing.T) {
	b := newBrowser(t)
	for name, test := range map[string]func(user, *browser){"text": pageKeepsText, "keys": pageObeysKeysAndFingers, "time": pagePlaysTime, "zones": pageListsZones} {
		t.Run(name, func(t *testing.T) { test(newUser(t), b) })
	}
}

// The names of files, zones and sensors, and comments, may hold anything.
func pageKeepsText(u user, b *browser) {
	const file, zone, sensor, comment = "<b>&amp;.csv", `</script><b>&lt"'`, "<!--<script>", "</dd><b>"
	samples := "x1,x2,value\n"
	for k := range 25 {
		x1, x2 := float64(k%5-2)/2, float64(k/5-2)/2
		samples += fmt.Sprintf("%v,%v,%v\n", x1, x2, x1+x2*x2)
	}
	u.write(file, samples)
	u.write("s.csv", "name,x1,x2,reading\n"+sensor+",0.3,0.4,7\nother,-0.5,0.1,2\n")
	settings := append(strings.Fields(tiny+"PINN_OUT=out"), "PINN_SENSORS="+u.path("s.csv"), "PINN_TARGET="+u.path(file), "PINN_ZONES="+zone+": x1<0", "PINN_DEFINE=a=1 # "+comment+"\nb=2")
	if output, status := u.shell("go run .", settings...); status != 0 {
		u.Fatal(output)
	}
	p := b.open(u, u.path("out"))
	p.photograph("text")
	shown := p.typeIn(pageValues{"x1": {-0.7, 0.3}, "x2": {0.6, 0.4}})
	agree(u, "the sampled target, and a reading", shown["target"], []float64{-0.7 + 0.6*0.6, 7}, 1e-3)
	text := ask[string](p, `document.body.innerText`)
	for _, typed := range []string{file, zone, sensor, comment} {
		if !strings.Contains(text, typed) {
			u.Errorf("%s is not in\n%s", typed, text)
		}
	}
	for _, name := range exportFiles {
		if strings.Contains(u.read("out/"+name), u.dir) {
			u.Errorf("%s names the user's folder", name)
		}
	}
	if n := ask[int](p, `document.querySelectorAll("dd b, th b, #values b").length + document.scripts.length`); n != 2 {
		u.Errorf("text became %d elements", n-2)
	}
}

func (p tab) inputs() []float64 { return ask[[]float64](p, `[...inputs().values()]`) }

// topOfScale is that of the target's map.
func (p tab) topOfScale() []float64 {
	p.rest()
	return ask[[]float64](p, `[panels[2].scale.high]`)
}

func pageObeysKeysAndFingers(u user, b *browser) {
	u.run(0, tiny+"PINN_GAMMA=1e-3..0.1 PINN_PARAMS=a=10..30 PINN_DOMAIN=rect(0,2,0,1) PINN_TARGET=a*(x1+2*x2)")
	p := b.open(u, u.path("out"))
	mark := func() []float64 { return ask[[]float64](p, `[$("x1").valueAsNumber, $("x2").valueAsNumber]`) }
	agree(u, "γ and a at first", p.inputs(), []float64{0.01, 20}, 0)

	held := p.topOfScale()
	p.do(chromedp.TapXY(p.spot("figure:nth-child(3) canvas", 0.6, 0.25)))
	p.await(`mark.X1 > 1.2 && mark.X2 > 0.5`)
	x := mark()
	target := 20 * (x[0] + 2*x[1])
	agree(u, "the target under a finger", ask[[]float64](p, `[Number(panels[2].figure.querySelector("data").value)]`), []float64{target}, 1e-12)
	colours := ask[[2][]float64](p, `
		const panel = panels[2], pixel = panel.pixel(mark).map(v => v * panel.ratio);
		[[...panel.pen.getImageData(...pixel, 1, 1).data].slice(0, 3), panel.scale.shade(given[0])]`, target)
	agree(u, "its colour", colours[0], colours[1], 0.05)
	p.do(focus("canvas"), chromedp.KeyEvent(kb.ArrowLeft+kb.ArrowDown))
	if moved := mark(); moved[0] >= x[0] || moved[1] >= x[1] {
		u.Errorf("the keys took the mark from %v to %v", x, moved)
	}

	p.do(focus("#hold"), chromedp.KeyEvent(" "), focus(".slider:last-child [type=range]"), chromedp.KeyEvent(kb.End))
	agree(u, "a held scale", p.topOfScale(), held, 0)
	p.do(focus("#hold"), chromedp.KeyEvent(" "))
	agree(u, "a free scale", p.topOfScale(), []float64{30 * 4}, 1e-3)

	p.do(focus(".slider [type=number]"), chromedp.KeyEvent(kb.End+"e9"+kb.Enter))
	agree(u, "γ beyond its range", p.inputs(), []float64{0.1, 30}, 0)
	if note := ask[string](p, `$("note").textContent`); note != "The model holds for γ from 0.001 to 0.1." {
		u.Errorf("the note is %q", note)
	}
}

func pagePlaysTime(u user, b *browser) {
	u.run(0, tiny+"PINN_DURATION=2 PINN_INITIAL=0 PINN_GAMMA=0.1 PINN_DOMAIN=rect(0,2,0,1) PINN_TARGET=10*t*(x1+2*x2) "+
		"PINN_OBSERVE=x1>0.5 PINN_FINAL_TARGET=3-x2 PINN_WALLS=top:flux=0,target=t+x1")
	p := b.open(u, u.path("out"))
	p.photograph("targets")
	agree(u, "a scale for all times", p.topOfScale(), []float64{10 * 2 * 4}, 1e-3)
	shown := p.typeIn(pageValues{"x1": {0.1, 1.5, 1.5}, "x2": {0.5, 0.25, 1}, "t": {1, 0.5, 2}})
	agree(u, "the target where it does not count, in the cells and on a wall", shown["target"], []float64{math.NaN(), 10, 3.5}, 1e-12)
	agree(u, "the final target", shown["final target"], []float64{2.5, 2.75, 2}, 1e-12)

	p.do(focus("button"), chromedp.KeyEvent(" "))
	p.await(`0 < clock.value && clock.value < 2`)
	p.do(chromedp.KeyEvent(" "))
	paused := p.inputs()
	p.rest()
	agree(u, "the time of a pause", p.inputs(), paused, 0)
}

func pageListsZones(u user, b *browser) {
	for name, zones := range map[string]string{"cell-zones": "PINN_ZONES=a:disc(-0.4,0,0.3);b:x1>0.2", "wall-zones": "PINN_ZONES=a:x1<-0.3;b:x1>0 PINN_WALLS=bottom:flux=u"} {
		u.run(0, tiny+"PINN_NEWTON_STEPS=12 PINN_LOWER=0 PINN_UPPER=x1<0?0:1e6 PINN_OUT="+name+" "+zones)
		p, want := b.open(u, u.path(name)), u.report(name).Cases[0].Zones
		p.photograph(name)
		p.rest()
		agree(u, name, ask[[]float64](p, `[...document.querySelectorAll("#zones data")].map(e => Number(e.value))`),
			[]float64{0, 0, want["b"].Value, want["b"].Integral, want["b"].Integral}, 1e-6)
		if limits := ask[[]string](p, `[...document.querySelectorAll("#zones .limit")].map(e => e.textContent)`); want["b"].Value == 0 || !slices.Equal(limits, []string{"at limit", ""}) {
			u.Errorf("%s: the limits are %q, with %v", name, limits, want)
		}
	}
}

// The first network is as large as any that pinnoc chooses. The second is a sum of 13 small ones.
func BenchmarkExportedPageRedraws(b *testing.B) {
	for _, network := range []blockNetwork{{blocks: 1, units: 42}, {blocks: 13, units: 16}} {
		b.Run(fmt.Sprintf("%dx%d", network.blocks, network.units), func(b *testing.B) {
			dir := b.TempDir()
			run := func(settings string) {
				command := exec.Command(binary)
				command.Dir, command.Env = dir, append(os.Environ(), strings.Fields(settings+" PINN_OUT=.")...)
				if output, err := command.CombinedOutput(); err != nil {
					b.Fatalf("%v\n%s", err, output)
				}
			}
			run(tiny + "PINN_GAMMA=1e-4..1e-2")
			parameters := network.replace(b, dir)
			run("PINN_TASK=export PINN_MODEL=.")
			file, err := os.Stat(filepath.Join(dir, "explore.html"))
			if err != nil {
				b.Fatal(err)
			}
			p := newBrowser(b).open(b, dir)
			p.do(wide)
			p.rest()
			step := 0
			for b.Loop() {
				step++
				ask[bool](p, `sliders[0].range.value = given[0]; sliders[0].range.oninput(); new Promise(requestAnimationFrame).then(Boolean)`, step%200)
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "redraws/s")
			b.ReportMetric(ask[float64](p, `ladder[rung].nodes`), "points")
			b.ReportMetric(float64(parameters), "parameters")
			b.ReportMetric(float64(file.Size()/1000), "kB")
		})
	}
}
