package experiment

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"pinnoc/internal/compute/kernel"
	"pinnoc/internal/config"
	"pinnoc/internal/train"
)

// machine describes this computer. Only Linux tells the CPU's name.
var machine = sync.OnceValue(func() string {
	name := runtime.GOOS + "/" + runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo")
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); match != nil {
		name = string(match[1])
	}
	return fmt.Sprintf("%s (%d threads, %s kernels)", name, runtime.GOMAXPROCS(0), kernel.Name())
})

// wallTime is the time during which at least one of the runs was going.
func wallTime(results []result) (total time.Duration) {
	slices.SortFunc(results, func(a, b result) int { return a.Start.Compare(b.Start) })
	var covered time.Time
	for _, r := range results {
		if r.Start.After(covered) {
			covered = r.Start
		}
		if r.End.After(covered) {
			total, covered = total+r.End.Sub(covered), r.End
		}
	}
	return total
}

// costText says what the whole study took: its wall time, and its epochs by shape.
func costText(plan []run, results map[string]result) string {
	type work struct {
		runs, epochs int
		seconds      float64
	}
	shapes, machines := map[[3]string]work{}, map[string]bool{}
	for _, r := range plan {
		kept, m := results[r.key()], r.settings.Method
		machines[kept.Machine] = true
		shape := [3]string{string(m.System), widths(m.Hidden), fmt.Sprintf("%d × %d", max(m.GammaSamples, 1), m.Points)}
		if r.settings.Task == config.Baseline {
			shape = [3]string{"finite elements"}
		} else if m.System == train.Balanced {
			shape = [3]string{"default solver, with its Gauss–Newton steps"}
		}
		w := shapes[shape]
		shapes[shape] = work{w.runs + 1, w.epochs + kept.Epochs, w.seconds + kept.Seconds}
	}
	t := table{{"system", "hidden layers", "γ samples × interior points", "runs", "epochs", "seconds"}}
	for _, shape := range slices.SortedFunc(maps.Keys(shapes), func(a, b [3]string) int { return slices.Compare(a[:], b[:]) }) {
		w := shapes[shape]
		t = append(t, append(shape[:], strconv.Itoa(w.runs), strconv.Itoa(w.epochs), fmt.Sprintf("%.0f", w.seconds)))
	}
	return fmt.Sprintf("The %d runs of the last whole study took **%v** of wall time on %s, with their judging and without drawing. The seconds below are the sums of the runs' "+
		"own training times: on one thread each, or on all for the timed runs of Experiment 5.\n\n%s",
		len(plan), wallTime(slices.Collect(maps.Values(results))).Round(time.Second),
		strings.Join(slices.Sorted(maps.Keys(machines)), " and "), t.markdown())
}
