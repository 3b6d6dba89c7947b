// Package parallel spreads a loop over the machine's cores.
package parallel

import (
	"runtime"
	"sync"
)

// For calls body once for each i in [0, n), in no fixed order, and returns when
// all calls have.
func For(n int, body func(i int)) {
	workers := min(n, runtime.GOMAXPROCS(0))
	var done sync.WaitGroup
	for w := range workers {
		done.Go(func() {
			for i, end := w*n/workers, (w+1)*n/workers; i < end; i++ {
				body(i)
			}
		})
	}
	done.Wait()
}
