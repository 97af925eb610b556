package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"
)

func withClock(columns int) (*Bar, *strings.Builder, *time.Time) {
	out := new(strings.Builder)
	b := New(out)
	now := b.started
	b.columns, b.now = columns, func() time.Time { return now }
	return b, out, &now
}

func TestLogGetsFewPlainLinesAndTheLastState(t *testing.T) {
	b, out, now := withClock(0)
	for i := range 10001 {
		b.Set(float64(i)/10000, "training")
		*now = now.Add(10 * time.Millisecond)
	}
	b.Close()
	b.Close()
	lines := strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
	if len(lines) < 5 || len(lines) > 30 || strings.Contains(out.String(), "\r") || lines[len(lines)-1] != "100%  training" {
		t.Fatalf("got %q", lines)
	}
}

func TestTimeLeftIgnoresWorkDoneBeforeAResumption(t *testing.T) {
	b, out, now := withClock(0)
	b.Set(0.5, "a")
	*now = now.Add(10 * time.Second)
	b.Set(0.6, "b")
	if !strings.Contains(out.String(), "60%, 40s left  b") {
		t.Fatalf("got %q", out)
	}
}

func TestTerminalLineNeverWraps(t *testing.T) {
	b, out, _ := withClock(40)
	b.Set(0.5, strings.Repeat("γ", 100))
	line := strings.Trim(out.String(), "\r")
	if utf8.RuneCountInString(line) != 39 || strings.Count(line, "█") != barCells/2 {
		t.Fatalf("got %q", line)
	}
}

func TestPhaseShowsOnlyIfItLastsAndThenAgainAndAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		out := new(strings.Builder)
		b := New(out)
		b.Phase("quick")
		time.Sleep(500 * time.Millisecond)
		b.Phase("slow")
		time.Sleep(time.Minute)
		b.Close()
		if n := strings.Count(out.String(), "slow"); n < 10 || n > 30 || !strings.HasPrefix(out.String(), "[1s] slow\n") {
			t.Fatalf("got %q", out)
		}
	})
}
