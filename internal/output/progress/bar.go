// Package progress shows how far a long job has come: a bar on a terminal, and plain lines elsewhere.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

const (
	// The gap between a log's lines grows with the job, to keep logs short.
	shortestGap, longestGap = time.Second, 10 * time.Second
	enoughToTime            = 300 * time.Millisecond // a rate seen for less than this says little
	barWidth                = 22
)

// A mark is where the job stood at some time.
type mark struct {
	fraction float64 // negative if unknown
	text     string
	time     time.Time
}

// Bar is safe for concurrent use, and cheap to call often. It shows the time that passes even while nobody calls it.
type Bar struct {
	started time.Time
	notes   io.Writer
	clear   func() // takes the bar off a terminal

	mu          sync.Mutex
	log         io.Writer // io.Discard on a terminal, and after Close
	first, last mark      // of this stage, whose rate gives the time left; a Phase has no first
	unlogged    bool
}

// New returns a bar that writes to w. Until it is closed, it does so by itself.
func New(w io.Writer) *Bar {
	b := &Bar{started: time.Now(), notes: w, log: w, clear: func() {}, last: mark{fraction: -1}}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		b.drawOn(mpb.New(mpb.WithOutput(w)))
	} else {
		time.AfterFunc(shortestGap, b.keepLogging)
	}
	return b
}

// drawOn has the terminal read the bar's state whenever it draws.
func (b *Bar) drawOn(terminal *mpb.Progress) {
	fill := func(cells mpb.BarFiller) mpb.BarFiller {
		return mpb.BarFillerFunc(func(w io.Writer, s decor.Statistics) error {
			b.mu.Lock()
			defer b.mu.Unlock()
			if s.Current = int64(b.last.fraction * float64(s.Total)); s.Current < 0 {
				return nil
			}
			return cells.Fill(w, s)
		})
	}
	text := func(decor.Statistics) string {
		b.mu.Lock()
		defer b.mu.Unlock()
		return b.line()
	}
	bar := terminal.AddBar(1000, mpb.BarFillerMiddleware(fill), mpb.BarWidth(barWidth), mpb.AppendDecorators(decor.Any(text)))
	b.log, b.notes, b.clear = io.Discard, terminal, func() { bar.Abort(true); terminal.Wait() }
}

func (b *Bar) keepLogging() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.log != io.Discard {
		b.logIf(b.last.text != "")
		time.AfterFunc(min(max(time.Since(b.started)/5, shortestGap), longestGap), b.keepLogging)
	}
}

// Phase names work of unknown length. A log shows it only if the work lasts.
func (b *Bar) Phase(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.logIf(b.unlogged)
	b.first, b.last = mark{}, mark{fraction: -1, text: text}
}

// Set reports the fraction done, negative if unknown. A fraction that falls starts a new stage.
func (b *Bar) Set(fraction float64, text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	newStage := b.first == mark{} || (fraction < 0) != (b.last.fraction < 0) || fraction < b.last.fraction
	b.last, b.unlogged = mark{min(fraction, 1), text, time.Now()}, true
	if newStage {
		b.first = b.last
	}
	b.logIf(newStage)
}

// Note writes a line that stays.
func (b *Bar) Note(line string) { _, _ = fmt.Fprintln(b.notes, line) }

// Close clears the bar from a terminal, and elsewhere writes the last state. Nothing is shown afterwards.
func (b *Bar) Close() {
	b.clear()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.logIf(b.unlogged)
	b.log = io.Discard
}

func (b *Bar) logIf(due bool) {
	if due {
		_, _ = fmt.Fprintln(b.log, b.line()) // a log that cannot be written must not stop the job
		b.unlogged = false
	}
}

func (b *Bar) line() string {
	if b.last.fraction < 0 {
		return fmt.Sprintf("[%v] %s", time.Since(b.started).Round(time.Second), b.last.text)
	}
	line := fmt.Sprintf("%3.0f%%", 100*b.last.fraction)
	if done, spent := b.last.fraction-b.first.fraction, b.last.time.Sub(b.first.time); done > 0 && spent >= enoughToTime && b.last.fraction < 1 {
		line += fmt.Sprintf(", %v left", time.Duration(float64(spent)*(1-b.last.fraction)/done).Round(time.Second))
	}
	line += "  " + b.last.text
	if still := time.Since(b.last.time); still >= time.Second {
		line += fmt.Sprintf(" [for %v]", still.Round(time.Second))
	}
	return line
}
