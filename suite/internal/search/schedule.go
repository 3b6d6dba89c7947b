package search

import (
	"sync"
	"time"

	"github.com/clgap/clgap/internal/spec"
)

// A schedule shares the time and the evaluations among the kernels, by their shares of their program's time.
type schedule struct {
	end time.Time // zero for no limit
	// closing is what the final measurement of one kernel is expected to take: a guess, and then the mean so far.
	closing time.Duration
	weights map[*spec.Kernel]float64 // 1 on average

	mu                     sync.Mutex
	waiting                float64 // the weight of the searches that have not begun
	concluded, unconcluded int     // kernels
	reserved               map[*spec.Kernel]time.Duration
}

// leastWeight keeps a kernel with next to no share from getting no search at all.
const leastWeight = 0.1

// specializedWeight is how much more time a search with assumptions gets, since it has more to try.
const specializedWeight = 2

// newSchedule plans for kernels that each have some searches, and some records to measure at the end.
func (s *Search) newSchedule(kernels []*kernelSearch) *schedule {
	sc := &schedule{
		weights: map[*spec.Kernel]float64{}, reserved: map[*spec.Kernel]time.Duration{}, unconcluded: len(kernels),
	}
	var total float64
	var shared int
	for _, k := range kernels {
		if share := k.first.Kernel.Share; share > 0 {
			total, shared = total+share, shared+1
		}
	}
	for _, k := range kernels {
		weight := 1.0
		if share := k.first.Kernel.Share; share > 0 {
			weight = max(leastWeight, share/total*float64(shared))
		}
		sc.weights[k.first.Kernel], sc.waiting = weight, sc.waiting+weight*float64(len(k.spaces))
		if s.Specialize {
			sc.waiting += weight * specializedWeight
		}
		// A fresh worker takes about half a second to start.
		sc.closing = time.Second/2 + s.Method.Warmup + time.Duration(len(k.keys))*s.Method.MaxTime
	}
	if s.Time > 0 {
		sc.end = s.Started.Add(s.Time)
	}
	return sc
}

// fewestEvaluations is what a kernel with a small share still gets of the budget.
const fewestEvaluations = 10

// budget returns the most evaluations of one search of a kernel.
func (sc *schedule) budget(k *spec.Kernel, most int) int {
	return min(most, max(fewestEvaluations, int(float64(most)*sc.weights[k])))
}

// begin gives the next search its part of the time that the final measurements leave, and returns when its
// trials must end. The rest is for its finalists, which may take as much again from later searches.
func (sc *schedule) begin(k *spec.Kernel, assumes bool, atOnce int) (trials, up time.Time) {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	weight := sc.weights[k]
	if assumes {
		weight *= specializedWeight
	}
	part := min(1, weight*float64(atOnce)/sc.waiting)
	sc.waiting -= weight
	return sc.deadlines(part)
}

// deadlines is begin for a search that has a given part of the time.
func (sc *schedule) deadlines(part float64) (trials, up time.Time) {
	if sc.end.IsZero() {
		return trials, up
	}
	left := time.Until(sc.end) - time.Duration(sc.unconcluded)*sc.closing
	for _, launches := range sc.reserved {
		left -= launches
	}
	after := func(part float64) time.Time { return time.Now().Add(time.Duration(part * float64(left))) }
	return after(0.5 * part), after(min(2*part, 1-0.15*part))
}

// reserve keeps time for the launches of a kernel's final measurement, which matters if they are long.
func (sc *schedule) reserve(k *spec.Kernel, launches time.Duration) {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	sc.reserved[k] = launches
}

// conclude notes that a kernel's final measurement has taken so long.
func (sc *schedule) conclude(k *spec.Kernel, took time.Duration) {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	took = max(0, took-sc.reserved[k])
	delete(sc.reserved, k)
	sc.unconcluded, sc.concluded = sc.unconcluded-1, sc.concluded+1
	sc.closing += (took - sc.closing) / time.Duration(sc.concluded)
}
