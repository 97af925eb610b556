//go:build exports

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of each page, wide and narrow")

// A browser is a headless Chromium with one tab.
type browser struct {
	ctx    context.Context
	mu     sync.Mutex
	faults []string // messages in the console, and requests for anything but the page
}

func newBrowser(t testing.TB) *browser {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	// The defaults turn off most of Chromium's own traffic, and its sandbox only for root.
	ctx, quit := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))...)
	t.Cleanup(quit)
	b := new(browser)
	b.ctx, quit = chromedp.NewContext(ctx, chromedp.WithListener(b.hear))
	t.Cleanup(quit)
	if err := chromedp.Do(b.ctx); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *browser) hear(event any) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if url := e.Request.URL; url == "data:," || strings.HasPrefix(url, "file:") && url == e.DocumentURL {
			return
		}
	case *runtime.EventConsoleAPICalled, *runtime.EventExceptionThrown, *log.EventEntryAdded:
	default:
		return
	}
	text, _ := json.Marshal(event) // it came as JSON
	b.mu.Lock()
	defer b.mu.Unlock()
	b.faults = append(b.faults, string(text))
}

// A tab shows a page.
type tab struct {
	testing.TB
	*browser
}

// open shows the page of a folder on a phone's screen. The test fails if the browser hears of any fault.
func (b *browser) open(t testing.TB, dir string) tab {
	p := tab{t, b}
	t.Cleanup(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		for _, fault := range b.faults {
			t.Errorf("%.1000s", fault)
		}
		b.faults = nil
	})
	p.do(narrow, chromedp.Navigate("file://"+filepath.Join(dir, "explore.html")))
	return p
}

var narrow, wide = chromedp.EmulateViewport(360, 740, chromedp.EmulateTouch), chromedp.EmulateViewport(1366, 768)

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	result(p, chromedp.Steps(steps...))
}

func result[T any](p tab, action chromedp.Action[T]) T {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, time.Minute)
	defer cancel()
	v, err := chromedp.Run(ctx, action)
	if err != nil {
		p.Fatal(err)
	}
	return v
}

// ask returns the value of a script, which finds the further arguments in the list `given`.
func ask[T any](p tab, script string, values ...any) T {
	p.Helper()
	given, _ := json.Marshal(values) // plain data
	return result(p, chromedp.Evaluate[T](fmt.Sprintf("{ const given = %s; %s }", given, script), chromedp.EvalAwaitPromise))
}

func (p tab) await(condition string) {
	p.Helper()
	result(p, chromedp.Poll[bool](condition, chromedp.WithPollingInterval(20*time.Millisecond), chromedp.WithPollingTimeout(0)))
}

// rest waits until the maps are refined.
func (p tab) rest() {
	p.Helper()
	p.await(`$("maps").ariaBusy === "false"`)
}

// spot scrolls an element into view, and returns the place at some shares of its width and height.
func (p tab) spot(selector string, across, down float64) (x, y float64) {
	p.Helper()
	r := ask[[4]float64](p, `
		const element = document.querySelector(given[0]);
		element.scrollIntoView({block: "nearest"});
		const r = element.getBoundingClientRect();
		[r.left, r.top, r.width, r.height]`, selector)
	return r[0] + across*r[2], r[1] + down*r[3]
}

// focus takes its argument as a selector alone. chromedp would also search for it as text, and find it in the style sheet.
func focus(selector chromedp.CSS) chromedp.Action[chromedp.Void] { return chromedp.Focus(selector) }

// drag moves the first slider from its middle to a share of its way.
func (p tab) drag(to float64) {
	p.Helper()
	from, y := p.spot("[type=range]", 0.5, 0.5)
	x, _ := p.spot("[type=range]", to, 0.5)
	p.do(chromedp.DragAndDropXY(from, y, x, y, 4))
}

// photograph saves the whole page, if the flag asks for that.
func (p tab) photograph(name string) {
	if *screenshots == "" {
		return
	}
	for _, view := range []struct {
		name  string
		width int64
	}{{"wide", 1366}, {"narrow", 360}} {
		p.do(chromedp.EmulateViewport(view.width, 200))
		p.await(`$("maps").clientWidth === laidOut`)
		p.do(chromedp.EmulateViewport(view.width, ask[int64](p, `document.body.offsetHeight + 400`)))
		p.await(`$("maps").clientWidth === laidOut`)
		p.do(chromedp.EmulateViewport(view.width, ask[int64](p, `document.body.offsetHeight + 1`)))
		p.rest()
		picture := result(p, chromedp.CaptureScreenshot())
		if err := cmp.Or(os.MkdirAll(*screenshots, 0o777), os.WriteFile(filepath.Join(*screenshots, name+"-"+view.name+".png"), picture, 0o666)); err != nil {
			p.Fatal(err)
		}
	}
}
