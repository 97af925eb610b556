// Package parallel runs short loops on persistent workers. It is made for loops
// of some hundred microseconds that follow one another closely, where starting
// or waking a goroutine for each would cost a good part of the gain.
package parallel

import "sync/atomic"

// Pool is a fixed set of workers, of which the caller of For is worker 0.
type Pool struct {
	waiters []*waiter // one for each worker
	closed  atomic.Bool
	busy    atomic.Bool

	// A worker reads the loop only while it holds an item, so For may replace
	// it without waiting for workers that never arrived.
	body       func(worker, i int)
	items      int
	unclaimed  atomic.Int64
	unfinished atomic.Int64
	panicked   atomic.Pointer[any]
}

// NewPool returns a pool of that many workers, and at least one.
// A pool of one starts no goroutine.
func NewPool(workers int) *Pool {
	p := &Pool{waiters: make([]*waiter, max(workers, 1))}
	for worker := range p.waiters {
		p.waiters[worker] = newWaiter()
		if worker > 0 {
			go p.serve(worker)
		}
	}
	return p
}

// Workers returns the number of workers, the caller included.
func (p *Pool) Workers() int { return len(p.waiters) }

// For calls body once for each i in [0, n), and returns when all calls have.
// Items are handed out in ascending order to whichever worker is free. A loop that
// finds the pool busy with another runs on its caller alone. A panic in body is
// raised again in the caller, who can recover from it.
func (p *Pool) For(n int, body func(worker, i int)) {
	helpers := min(n, p.Workers()) - 1
	if helpers <= 0 || !p.busy.CompareAndSwap(false, true) {
		for i := range n {
			body(0, i)
		}
		return
	}
	defer p.busy.Store(false)
	p.body, p.items = body, n
	p.unfinished.Store(int64(n))
	p.unclaimed.Store(int64(n))
	for _, w := range p.waiters[1 : 1+helpers] {
		w.wake()
	}
	p.work(0)
	p.waiters[0].await(func() bool { return p.unfinished.Load() == 0 })
	p.body = nil
	if cause := p.panicked.Swap(nil); cause != nil {
		panic(*cause)
	}
}

// Close tells the workers to stop, and does not wait for a loop that is under way. After it, For runs every item on the caller.
func (p *Pool) Close() {
	p.closed.Store(true)
	for _, w := range p.waiters[1:] {
		w.wake()
	}
}

func (p *Pool) serve(worker int) {
	for !p.closed.Load() {
		p.work(worker)
		p.waiters[worker].await(func() bool { return p.unclaimed.Load() > 0 || p.closed.Load() })
	}
}

// work runs items until none is left to claim.
func (p *Pool) work(worker int) {
	for left := p.unclaimed.Load(); left > 0; left = p.unclaimed.Load() {
		if !p.unclaimed.CompareAndSwap(left, left-1) {
			continue
		}
		p.call(worker, p.items-int(left))
		if p.unfinished.Add(-1) == 0 {
			p.waiters[0].wake()
		}
	}
}

func (p *Pool) call(worker, i int) {
	defer func() {
		if cause := recover(); cause != nil {
			kept := cause // so that only a panic allocates
			p.panicked.Store(&kept)
		}
	}()
	p.body(worker, i)
}
