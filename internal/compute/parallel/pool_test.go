package parallel

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"
)

func TestEachItemRunsOnce(t *testing.T) {
	for _, workers := range []int{1, 2, 5} {
		p := NewPool(workers)
		busy := make([]atomic.Bool, p.Workers())
		for round := range 2000 {
			counts := make([]int, round%13)
			p.For(len(counts), func(worker, i int) {
				if busy[worker].Swap(true) {
					t.Errorf("worker %d runs two items at once", worker)
				}
				counts[i]++
				busy[worker].Store(false)
			})
			for i, count := range counts {
				if count != 1 {
					t.Fatalf("%d workers ran item %d of %d %d times", workers, i, len(counts), count)
				}
			}
		}
		p.Close()
	}
}

// Each item waits for the others, so the loop ends only if all workers wake.
func TestIdleWorkersSleepAndWake(t *testing.T) {
	const workers = 4
	p := NewPool(workers)
	defer p.Close()
	for range 5 {
		for _, w := range p.waiters[1:] {
			for !w.asleep.Load() {
				time.Sleep(spinLimit)
			}
		}
		var arrived atomic.Int32
		p.For(workers, func(worker, _ int) {
			for arrived.Add(1); arrived.Load() < workers; {
				runtime.Gosched()
			}
			for worker > 0 && !p.waiters[0].asleep.Load() {
				time.Sleep(spinLimit) // the caller too must sleep, and be woken
			}
		})
	}
}

func TestAbsentWorkerDoesNotBlock(t *testing.T) {
	p, done := NewPool(1), 0
	p.waiters = append(p.waiters, newWaiter()) // a worker that is never scheduled
	p.For(9, func(_, _ int) { done++ })
	if done != 9 {
		t.Errorf("ran %d of 9 items", done)
	}
}

func TestForAllocatesNothing(t *testing.T) {
	p, body := NewPool(2), func(_, _ int) {}
	defer p.Close()
	if allocations := testing.AllocsPerRun(100, func() { p.For(16, body) }); allocations > 0 {
		t.Errorf("For allocates %v times", allocations)
	}
}

// BenchmarkFor measures the overhead of a loop of 16 empty items.
func BenchmarkFor(b *testing.B) {
	p := NewPool(runtime.GOMAXPROCS(0))
	defer p.Close()
	for b.Loop() {
		p.For(16, func(_, _ int) {})
	}
}

func TestPanicOnAnyWorkerReachesTheCaller(t *testing.T) {
	pool := NewPool(3)
	defer pool.Close()
	defer func() {
		if cause := recover(); cause != "boom" {
			t.Errorf("recovered %v", cause)
		}
	}()
	pool.For(100, func(int, int) { panic("boom") })
}
