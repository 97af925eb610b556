package figure

import (
	"image"
	"io"
	"math"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func exampleSchedules(zones int) Schedules {
	s := Schedules{Title: "γ = 1", Times: floats.Span(make([]float64, 200), 0, 1800)}
	for k := range zones {
		z := Schedule{Name: "heater " + strconv.Itoa(k+1)}
		for _, t := range s.Times {
			upper := 6000 - 2000*math.Round(t/1800)
			u := min(max(3000+4000*math.Sin(t/300+float64(k)), 0), upper)
			z.Values, z.Baseline, z.Lower, z.Upper = append(z.Values, u), append(z.Baseline, 0.97*u), append(z.Lower, 0), append(z.Upper, upper)
		}
		s.Zones = append(s.Zones, z)
	}
	return s
}

func exampleSnapshots(t *testing.T, domain string) Snapshots {
	s := Snapshots{Title: domain, Times: []float64{0, 0.002, 15, 29.9998, 30}}
	for range s.Times {
		s.Frames = append(s.Frames, exampleSolution(t, domain))
	}
	s.FinalTarget = s.Frames[0].Target
	return s
}

func TestFiguresOverTimeFitTheirPages(t *testing.T) {
	z := exampleSchedules(1)
	u := z.Zones[0]
	course := &Trajectory{z.Times, u.Values, u.Baseline, u.Upper, u.Values}
	figures := map[string]func(io.Writer) error{
		"history":   OverTime{"γ = 1", course, course, course, []float64{1000, 2000}, 50, "power ∫u"}.Draw,
		"snapshots": exampleSnapshots(t, "rect(0,0.003,0,0.002) - disc(0.001,0.0005,0.0002)").Draw,
		"rod":       exampleSnapshots(t, "rect(0,50,0,1) - disc(9,0.5,0.3)").Draw,
	}
	for _, n := range []int{1, 5, 64} {
		figures["schedules"+strconv.Itoa(n)] = exampleSchedules(n).Draw
	}
	for name, draw := range figures {
		checkEdges(t, name, render(t, name, draw))
	}
}

func TestAnyNumbersGiveAPictureOverTime(t *testing.T) {
	r := raster(t, "disc(0,0,1)", 8)
	for _, v := range [][]float64{nil, {0}, {5, 5, 5}, {1, math.NaN(), 2, math.Inf(1)}} {
		course, frame := &Trajectory{v, v, v, nil, v}, Solution{Raster: r, Target: v, Baseline: &Fields{v, v, nil}}
		render(t, "odd-history", OverTime{Model: course, Baseline: course, Target: course, FinalTarget: v}.Draw)
		render(t, "odd-schedules", Schedules{Times: v, Zones: []Schedule{{"a", v, v, v, nil}}}.Draw)
		render(t, "odd-snapshots", Snapshots{Times: []float64{0}, Frames: []Solution{frame}, FinalTarget: v}.Draw)
	}
}

// On scales of their own, two uniform states would look alike.
func TestSnapshotsShareTheirScale(t *testing.T) {
	r := raster(t, "rect(0,1,0,1)", 8)
	s := Snapshots{Times: []float64{0, 1}}
	for _, y := range []float64{20, 80} {
		s.Frames = append(s.Frames, Solution{Raster: r, Baseline: &Fields{slices.Repeat([]float64{y}, 64), make([]float64, 64), make([]float64, 64)}})
	}
	img := render(t, "shared", s.Draw)
	b := img.Bounds()
	cold, _ := find(img, sequential()[0], image.Rect(0, 0, 3*b.Dx()/5, b.Dy()/2))
	hot, _ := find(img, sequential()[shades-1], image.Rect(b.Dx()/2, 0, b.Dx(), b.Dy()/2))
	if least := mapsHeight * mapsHeight * 9 / 10; cold < least || hot < least {
		t.Errorf("%d pixels are coldest at first and %d hottest at last, want %d of each", cold, hot, least)
	}
}

func TestCloseTimesAreToldApart(t *testing.T) {
	s := Snapshots{Times: []float64{0, 1.0 / 3, 29.9998, 30}}
	for k, want := range []string{"t = 0", "t = 0.33333", "t = 29.9998", "t = 30"} {
		if got := s.timeName(k); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAFarLimitDoesNotFlattenASchedule(t *testing.T) {
	u := []float64{1, 2}
	c := Schedule{Values: u, Lower: []float64{0, 0}, Upper: []float64{1e6, 1e6}}.chart([]float64{0, 1}, span{1, 2})
	ys := emptySpan()
	if c.extend(new(span), &ys); ys != (span{0, 2}) {
		t.Errorf("the axis runs over %v, want 0 to 2", ys)
	}
}
