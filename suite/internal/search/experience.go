package search

import (
	"maps"
	"slices"
	"sync"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/strategy"
	"github.com/clgap/clgap/suite/internal/tune"
	"github.com/clgap/clgap/suite/result"
)

// experience holds the settings that have won, in this search and in earlier ones on such a device.
// They are only points to start from, so a stale one costs an evaluation and no more.
type experience struct {
	mu   sync.Mutex
	wins []win // the latest first
}

// A win is a winner's choices, by the name of their option.
type win struct {
	Kernel, Compiler string
	Labels           map[string]string
}

const (
	mostWins     = 500
	mostOwn      = 2 // of a kernel's own winners, for one search
	mostBorrowed = 6 // of other kernels' winners, for one search
)

func (s *Search) experienceKey() string {
	info := s.Environment.Destinations[0].Info
	return digest.Of("wins 1", info.Name, info.Platform)
}

// learns reports whether a space's search is one in the catalogue, where settings mean the same for all kernels.
func (s *Search) learns(sp *space) bool {
	return s.Objective == result.Time && s.Strategy == strategy.Model && len(sp.table.Sweep) == 0
}

func (e *experience) add(k *spec.Kernel, sp *space, winner tune.Point) {
	e.mu.Lock()
	defer e.mu.Unlock()
	w := win{k.Name, sp.table.Name, sp.labels(winner)}
	e.wins = slices.DeleteFunc(e.wins, func(old win) bool {
		return old.Kernel == w.Kernel && old.Compiler == w.Compiler && maps.Equal(old.Labels, w.Labels)
	})
	if len(w.Labels) > 0 {
		e.wins = slices.Insert(e.wins[:min(len(e.wins), mostWins)], 0, w)
	}
}

// starts returns the kernel's own last winners, and those of other kernels, each with the likely choices.
func (e *experience) starts(k *spec.Kernel, sp *space, likely tune.Point) (own, borrowed []tune.Point) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, w := range e.wins {
		points, most := &borrowed, mostBorrowed
		if w.Kernel == k.Name {
			points, most = &own, mostOwn
		}
		if len(*points) == most || w.Compiler != sp.table.Name {
			continue
		}
		p := sp.with(likely, w.Labels)
		isKnown := func(q tune.Point) bool { return slices.Equal(p, q) }
		if !isKnown(likely) && !slices.ContainsFunc(*points, isKnown) {
			*points = append(*points, p)
		}
	}
	return own, borrowed
}
