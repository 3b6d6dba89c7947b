// Package strategy chooses which points of a space to try next. It knows
// nothing of devices: it proposes points and is told their costs.
package strategy

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The strategies.
const (
	Model      = "model"      // where a model of the costs so far expects most gain
	Random     = "random"     // uniformly among the valid points
	Exhaustive = "exhaustive" // in an order that no seed changes
)

// Names lists the strategies, the default first.
func Names() []string { return []string{Model, Random, Exhaustive} }

// A Strategy proposes points. The same seed, calls and costs give the same
// proposals. It is not safe for concurrent use.
type Strategy interface {
	// Ask returns up to n valid points that were never proposed or told, and
	// none once the space is spent. A space too large to go through counts as
	// spent after a million invalid points in a row.
	Ask(n int) []Point
	// Tell gives the cost of a point: positive, lower is better, +Inf for a
	// failure. Exactly equal costs are taken to come from the same binary.
	Tell(p Point, cost float64)
}

// New returns the named strategy over space.
func New(name string, space Space, seed uint64) (Strategy, error) {
	if err := space.check(); err != nil {
		return nil, err
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	switch name {
	case Model:
		return newModel(space, rng), nil
	case Random:
		l := newTracker(space)
		return &walk{l, l.shuffled(rng)}, nil
	case Exhaustive:
		l := newTracker(space)
		return &walk{l, l.inOrder()}, nil
	}
	return nil, fmt.Errorf("there is no strategy %q: choose one of %s", name, strings.Join(Names(), ", "))
}

// A walk proposes the points of an order, whatever they cost.
type walk struct {
	*tracker
	order order
}

func (w *walk) Ask(n int) []Point {
	batch := w.starts(n)
	for len(batch) < n {
		p := w.next(w.order)
		if p == nil {
			break
		}
		batch = append(batch, w.take(p))
	}
	return batch
}

func (w *walk) Tell(p Point, _ float64) { w.take(p) }

// next returns the first fresh point of o, or nil.
func (l *tracker) next(o order) Point {
	for misses := 0; misses <= maxInvalid; {
		p := o()
		switch {
		case p == nil:
			return nil
		case p.in(l.taken):
		case l.valid(p):
			return p
		default:
			misses++
		}
	}
	return nil
}
