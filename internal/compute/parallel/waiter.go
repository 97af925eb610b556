package parallel

import (
	"sync/atomic"
	"time"
)

// spinLimit is how long a worker polls before it sleeps. It spans the wait for
// another worker's last item and the serial work before the next loop, and is
// about what going to sleep and being woken costs.
const spinLimit = 100 * time.Microsecond

// A waiter lets one goroutine wait for a condition that others bring about.
type waiter struct {
	asleep atomic.Bool
	signal chan struct{}
}

func newWaiter() *waiter { return &waiter{signal: make(chan struct{}, 1)} }

// await returns once ready holds. Whoever makes it hold must then call wake.
func (w *waiter) await(ready func() bool) {
	for start := time.Now(); !ready(); {
		if time.Since(start) < spinLimit {
			continue
		}
		w.asleep.Store(true)
		if ready() && w.asleep.CompareAndSwap(true, false) {
			return
		}
		<-w.signal
		start = time.Now()
	}
}

// wake never blocks, and costs one load if the waiter is still polling.
func (w *waiter) wake() {
	if w.asleep.Load() && w.asleep.CompareAndSwap(true, false) {
		w.signal <- struct{}{}
	}
}
