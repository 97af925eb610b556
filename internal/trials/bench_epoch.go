package main

import (
	"fmt"
	"strings"
)

func (l lab) epochMatches() []match {
	epoch := func(work, peer string, s settings) match {
		wrapper := strings.Fields(peer[:strings.Index(peer, "epoch.py")])
		return match{"epoch: " + work, "`" + peer + "`", "ms",
			medianOf(3, func(int) float64 { return must(l.run(s, wrapper...)).MsPerEpoch }),
			func() float64 { return python(peer) }}
	}
	fixed, family := settings{"preset": "1d", "epochs": "2000"}, settings{"preset": "4c", "epochs": "100"}
	double := settings{"precision": "float64"}
	const familyPeer = "epoch.py jax --hidden 40,40,40,40 --gammas 20"
	all := []match{
		epoch("preset 1d", "epoch.py jax", fixed),
		epoch("preset 1d, one core", "taskset -c 0 epoch.py jax", fixed),
		epoch("preset 1d, float64", "epoch.py jax --float64", fixed.with(double)),
		epoch("preset 1d, AVX-512 off", "epoch.py jax", fixed.with(settings{"GODEBUG": "cpu.avx512f=off"})),
		epoch("preset 1d, against PyTorch", "epoch.py torch", fixed),
		epoch("preset 4c", familyPeer, family),
		epoch("preset 4c, float64", familyPeer+" --float64", family.with(double)),
	}
	for _, shape := range []struct {
		hidden         string
		points, epochs int
	}{{"128,128,128", 4096, 60}, {"20,20", 1000, 3000}, {"64,64,64", 2000, 300}, {"23,57,31", 1537, 600}, {"16,16", 256, 10000}, {"100,17", 777, 1000}} {
		all = append(all, epoch(fmt.Sprintf("%s on %d points", shape.hidden, shape.points),
			fmt.Sprintf("epoch.py jax --hidden %s --points %d", shape.hidden, shape.points),
			settings{"preset": "1c", "hidden": shape.hidden, "points": fmt.Sprint(shape.points), "epochs": fmt.Sprint(shape.epochs)}))
	}
	return all
}
