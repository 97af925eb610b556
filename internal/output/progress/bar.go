// Package progress shows how far a long job has come: a bar on a terminal, and plain lines elsewhere.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	barCells     = 20
	redrawEvery  = 100 * time.Millisecond
	beatEvery    = 250 * time.Millisecond
	stillAfter   = time.Second // without a change, the bar shows the clock
	shortestGap  = time.Second // between plain lines; it grows with the job, to keep logs short
	longestGap   = 10 * time.Second
	enoughToTime = 300 * time.Millisecond // a rate seen for less than this says little
)

// Bar is safe for concurrent use, and cheap to call often. It is redrawn, with the time that has
// passed, even while nobody calls it.
type Bar struct {
	mu      sync.Mutex
	w       io.Writer
	columns int // of the terminal; 0 if w is none
	now     func() time.Time

	started, drawn time.Time
	fraction       float64
	text           string
	unshown        bool
	closed         bool
	inPhase        bool
	changed        time.Time
	beat           *time.Timer

	// The time left comes from the rate since this fraction and time.
	firstFraction float64
	firstTime     time.Time
}

// New returns a bar that writes to w.
func New(w io.Writer) *Bar {
	b := &Bar{w: w, now: time.Now, started: time.Now(), fraction: -1}
	if f, ok := w.(*os.File); ok {
		if columns, _, err := term.GetSize(int(f.Fd())); err == nil {
			b.columns = columns
		}
	}
	b.drawn = b.started
	return b
}

// Phase names work of unknown length. It shows only if the work lasts.
func (b *Bar) Phase(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return
	}
	if b.unshown && b.columns == 0 {
		b.draw(b.now())
	}
	b.fraction, b.text, b.unshown, b.inPhase = -1, text, false, true
	b.keepAlive()
}

// Note writes a line that stays.
func (b *Bar) Note(line string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.columns > 0 {
		b.overwrite("")
	}
	_, _ = fmt.Fprintln(b.w, line)
}

// keepAlive has the bar redrawn once it has been left alone for a while.
func (b *Bar) keepAlive() {
	b.changed = b.now()
	if b.beat == nil {
		b.beat = time.AfterFunc(beatEvery, b.redraw)
	}
}

func (b *Bar) redraw() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return
	}
	if now := b.now(); now.Sub(b.drawn) >= max(b.gap(now), stillAfter) {
		b.draw(now)
	}
	b.beat.Reset(beatEvery)
}

// gap is the least time between two drawings.
func (b *Bar) gap(now time.Time) time.Duration {
	if b.columns > 0 {
		return redrawEvery
	}
	return min(max(now.Sub(b.started)/5, shortestGap), longestGap)
}

// Set reports the fraction done, negative if unknown. A fraction that falls starts a new stage.
func (b *Bar) Set(fraction float64, text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return
	}
	now := b.now()
	newStage := b.text == "" || b.inPhase || (fraction < 0) != (b.fraction < 0) || fraction < b.fraction
	if newStage {
		b.firstFraction, b.firstTime = fraction, now
	}
	b.fraction, b.text, b.unshown = min(fraction, 1), text, true
	b.inPhase = false
	b.keepAlive()
	if newStage || now.Sub(b.drawn) >= b.gap(now) {
		b.draw(now)
	}
}

// Close clears the bar from a terminal, and elsewhere writes the last state. Later calls do nothing.
func (b *Bar) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.closed:
	case b.columns > 0:
		b.overwrite("")
	case b.unshown:
		b.draw(b.now())
	}
	b.closed = true
}

func (b *Bar) draw(now time.Time) {
	b.drawn, b.unshown = now, false
	line := fmt.Sprintf("[%v] %s", now.Sub(b.started).Round(time.Second), b.text)
	if b.fraction >= 0 {
		line = fmt.Sprintf("%3.0f%%%s  %s", 100*b.fraction, b.timeLeft(), b.text)
		if still := now.Sub(b.changed); still >= stillAfter {
			line += fmt.Sprintf(" [for %v]", still.Round(time.Second))
		}
	}
	if b.columns == 0 {
		_, _ = fmt.Fprintln(b.w, line) // a log that cannot be written must not stop the job
		return
	}
	if b.fraction >= 0 {
		full := int(b.fraction * barCells)
		line = strings.Repeat("█", full) + strings.Repeat("░", barCells-full) + " " + line
	}
	b.overwrite(line)
}

func (b *Bar) timeLeft() string {
	done, spent := b.fraction-b.firstFraction, b.changed.Sub(b.firstTime)
	if done <= 0 || spent < enoughToTime || b.fraction == 1 {
		return ""
	}
	left := time.Duration(float64(spent) * (1 - b.fraction) / done)
	return fmt.Sprintf(", %v left", left.Round(time.Second))
}

// overwrite replaces the terminal's present line, and stops short of the edge so that it never wraps.
func (b *Bar) overwrite(line string) {
	_, _ = fmt.Fprintf(b.w, "\r%-*.*s\r", b.columns-1, b.columns-1, line)
}
