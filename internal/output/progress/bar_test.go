package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/vbauerster/mpb/v8"
)

// logOf runs a job on a fake clock.
func logOf(t *testing.T, job func(*Bar)) string {
	var out strings.Builder
	synctest.Test(t, func(*testing.T) {
		b := New(&out)
		job(b)
		b.Close()
		b.Close()
	})
	return out.String()
}

func TestLogGetsFewPlainLinesAndTheLastState(t *testing.T) {
	out := logOf(t, func(b *Bar) {
		for i := range 10001 {
			b.Set(float64(i)/10000, "training")
			time.Sleep(10 * time.Millisecond)
		}
	})
	lines := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
	if len(lines) < 5 || len(lines) > 30 || strings.ContainsAny(out, "\r\x1b") || lines[len(lines)-1] != "100%  training" {
		t.Fatalf("got %q", lines)
	}
}

func TestTimeLeftIgnoresWorkDoneBeforeAResumption(t *testing.T) {
	out := logOf(t, func(b *Bar) {
		b.Set(0.5, "a")
		time.Sleep(10 * time.Second)
		b.Set(0.6, "b")
	})
	if !strings.Contains(out, "60%, 40s left  b") {
		t.Fatalf("got %q", out)
	}
}

func TestTerminalLineNeverWraps(t *testing.T) {
	for text, cells := range map[string]int{strings.Repeat("γ", 100): 0, "short": (barWidth - 2) / 2} {
		screen := logOf(t, func(b *Bar) {
			b.drawOn(mpb.New(mpb.WithOutput(b.log), mpb.WithWidth(40), mpb.WithAutoRefresh()))
			b.Set(0.5, text)
			time.Sleep(time.Second)
		})
		line, _, _ := strings.Cut(screen, "\n")
		if utf8.RuneCountInString(line) > 40 || !strings.Contains(line, "50%") || strings.Count(line, "=")+strings.Count(line, ">") != cells {
			t.Errorf("got %q", line)
		}
	}
}

func TestPhaseShowsOnlyIfItLastsAndThenAgainAndAgain(t *testing.T) {
	out := logOf(t, func(b *Bar) {
		b.Phase("quick")
		time.Sleep(500 * time.Millisecond)
		b.Phase("slow")
		time.Sleep(time.Minute)
	})
	if n := strings.Count(out, "slow"); n < 10 || n > 30 || !strings.HasPrefix(out, "[1s] slow\n") {
		t.Fatalf("got %q", out)
	}
}
