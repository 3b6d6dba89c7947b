package strategy

import (
	"math"
	"slices"
)

// Bounds on the points that a model scores, and so on its calls of Valid.
const (
	samples       = 1000 // valid random points at each refit
	draws         = 4000 // random points looked at to find them
	parents       = 8    // best trials whose neighbours are scored
	offspring     = 100  // mutations of each
	climbs        = 4    // steps from the most promising candidate to a better neighbour
	steps         = 16   // other choices of a dimension that count as neighbours
	maxCandidates = 8000 // candidates in all
)

// A candidate is a valid point that may be proposed.
type candidate struct {
	site
	point    Point
	explored bool // its neighbours are candidates too
}

// gather replaces the candidates with random points and with points near the
// best trials, which come first in ranked.
func (m *model) gather(ranked []*trial) {
	m.candidates, m.considered = nil, map[string]bool{}
	random := m.shuffled(m.rng)
	for range draws {
		p := random()
		if p == nil || len(m.candidates) == samples {
			break
		}
		m.consider(m.thinned(p))
	}
	ranked = ranked[:min(len(ranked), parents)]
	for _, t := range ranked {
		m.considerNeighbours(t.point)
		for range offspring {
			m.consider(m.mutated(t.point, ranked[m.rng.IntN(len(ranked))].point))
		}
	}
}

func (m *model) consider(p Point) {
	if p.in(m.considered) || len(m.candidates) >= maxCandidates {
		return
	}
	m.considered[p.key()] = true
	if m.fresh(p) {
		m.candidates = append(m.candidates, &candidate{site: site{x: locate(m.features, p)}, point: slices.Clone(p)})
	}
}

// considerNeighbours considers the points that differ from p in one dimension.
func (m *model) considerNeighbours(p Point) {
	q := slices.Clone(p)
	for d, dim := range m.Dims {
		for c := range min(dim.Size, steps) {
			switch {
			case dim.Size <= steps:
				q[d] = c
			case c < steps/2:
				q[d] = min(max(p[d]+c-steps/4, 0), dim.Size-1)
			default:
				q[d] = m.rng.IntN(dim.Size)
			}
			m.consider(q)
		}
		q[d] = p[d]
	}
}

// mutated returns p with a few choices changed at random, or crossed with mate.
func (m *model) mutated(p, mate Point) Point {
	q := slices.Clone(p)
	cross := m.rng.IntN(2) == 0
	for d, dim := range m.Dims {
		switch {
		case cross && m.rng.IntN(2) == 0:
			q[d] = mate[d]
		case !cross && m.rng.IntN(len(q)) < 4:
			q[d] = m.rng.IntN(dim.Size)
		}
	}
	return q
}

// thinned returns p with most flags at their stock or likely choice, or p
// itself where the valid points are listed.
func (m *model) thinned(p Point) Point {
	if m.Points != nil {
		return p
	}
	q := slices.Clone(p)
	for d, dim := range m.Dims {
		switch {
		case dim.Likely != 0 && m.rng.Float64() < 0.4:
			q[d] = dim.Likely
		case dim.Flag && m.rng.Float64() < 0.5:
			q[d] = 0
		}
	}
	return q
}

// sparse returns a random fresh point that sets few flags, or nil if it finds none.
func (m *model) sparse() Point {
	random := m.shuffled(m.rng)
	for range 100 {
		p := random()
		if p == nil {
			break
		}
		if p = m.thinned(p); m.fresh(p) {
			return p
		}
	}
	return nil
}

// mostPromising removes and returns the best candidate, or nil if there is none.
func (m *model) mostPromising() Point {
	var best *candidate
	most, scored := math.Inf(-1), 0
	for range climbs {
		for _, c := range m.candidates[scored:] {
			if gain := m.process.acquisition(&c.site); gain > most && !c.point.in(m.taken) {
				best, most = c, gain
			}
		}
		scored = len(m.candidates)
		if best == nil {
			return nil
		}
		if !best.explored {
			best.explored = true
			m.considerNeighbours(best.point)
		}
	}
	m.candidates = slices.DeleteFunc(m.candidates, func(c *candidate) bool { return c == best })
	return best.point
}
