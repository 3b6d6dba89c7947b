package search

import (
	"sync/atomic"
	"time"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// An advance counts what a search has done.
type advance struct {
	started          time.Time
	kernels          int
	trials, finished atomic.Int64
}

// estimate tells the recorder how far the search has got, by whichever of its limits is the nearest.
func (s *Search) estimate() {
	a, budget := &s.advance, float64(s.Budget)
	if s.Specialize { // each kernel has two searches
		budget *= 2
	}
	const inTrials, inSearch = 0.6, 0.85 // then come the confirmation, and the final measurements
	share := max(inSearch*float64(a.finished.Load()),
		inTrials*float64(a.trials.Load())/budget) / float64(max(a.kernels, 1))
	if s.Time > 0 {
		share = max(share, float64(time.Since(a.started))/float64(s.Time))
	}
	s.Recorder.Estimate(share)
}

func (t *tuner) name() string {
	if t.space.assumes {
		return t.first.Kernel.Name + ", specialised"
	}
	return t.first.Kernel.Name
}

// pending names the tuner's search for the report of an unfinished run.
func (t *tuner) pending() *result.Pending {
	name := wording.Join(" ", t.first.Kernel.Name, wording.Params(t.first.Params)) + " (" + t.space.table.Name
	if t.space.assumes {
		name += ", specialised"
	}
	return &result.Pending{Name: name + ")", Key: t.key, Objective: t.search.Objective}
}
