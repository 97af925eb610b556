package green

import (
	"sync"

	"pinnoc/internal/compute/kernel"
)

// mostKept is the count of numbers that a Cache holds.
const mostKept = 24 << 20

// A Cache keeps the sources' jets at blocks of points that come again. Sweeps of the same sources may share one.
type Cache[T kernel.Float] struct {
	mutex sync.Mutex
	jets  map[[2][block]T][]T // nil for the points that have come once
}

// recall returns the jets at the points if they are kept, and else whether they are worth keeping.
func (c *Cache[T]) recall(at *[2][block]T, size int) (jets []T, keep bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.jets == nil {
		c.jets = map[[2][block]T][]T{}
	}
	jets, seen := c.jets[*at]
	if !seen && len(c.jets) < mostKept/size {
		c.jets[*at] = nil
	}
	return jets, seen && jets == nil
}

func (c *Cache[T]) keep(at *[2][block]T, jets []T) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.jets[*at] = jets
}
