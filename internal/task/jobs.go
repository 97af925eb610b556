package task

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// Safely calls f, and turns a panic into an error.
func Safely(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v; please report it, with the settings that led to it", cause)
		}
	}()
	return f()
}

// together runs the jobs at once, and returns the error of the first that has one.
func together(jobs ...func() error) error {
	return forEach(len(jobs), len(jobs), func(i int) error { return jobs[i]() })
}

// forEach calls body(0) to body(n−1) on this many goroutines, and starts no more after an error.
func forEach(goroutines, n int, body func(i int) error) error {
	errs := make([]error, n)
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(goroutines, n) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if errs[i] = Safely(func() error { return body(i) }); errs[i] != nil && goroutines < n {
					next.Store(int64(n))
				}
			}
		})
	}
	group.Wait()
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

func allCores() int { return runtime.GOMAXPROCS(0) }
