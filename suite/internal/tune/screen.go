package tune

import (
	"context"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/strategy"
)

// A narrowing lists, for each dimension, the choices that stay in a search.
type narrowing [][]int

func everyChoice(space strategy.Space) narrowing {
	kept := make(narrowing, len(space.Dims))
	for d, dim := range space.Dims {
		for choice := range dim.Size {
			kept[d] = append(kept[d], choice)
		}
	}
	return kept
}

// screen builds each choice of each option, with the other options at their likely
// choices, and keeps one choice for each distinct binary. It measures nothing.
func (s *search) screen(ctx context.Context) (narrowing, error) {
	kept, base := everyChoice(s.Space), slices.Clone(s.Stock)
	for d := range s.Options {
		base[d] = s.Space.Dims[d].Likely
	}
	end := s.Deadline // the trials need most of the time
	if !end.IsZero() {
		end = time.Now().Add(time.Until(end) / 4)
	}
	for rest := s.Screen; len(rest) > 0 && !past(end); {
		var points []Point
		var dims []int
		for ; len(rest) > 0 && len(points) < 4*s.Batch; rest = rest[1:] {
			for _, choice := range kept[rest[0]] {
				points = append(points, with(base, rest[0], choice))
			}
			dims = append(dims, rest[0])
		}
		names, err := s.evaluator.Identify(ctx, points)
		if err != nil {
			return nil, err
		}
		for _, d := range dims {
			own := names[:len(kept[d])]
			names = names[len(own):]
			kept[d] = slices.DeleteFunc(kept[d], func(choice int) bool {
				// A likely choice always stays: it may have no effect only because another option does the same.
				// So does that of a start, which may have one only with the start's other choices.
				return slices.Index(own, own[choice]) < choice && choice != base[d] &&
					!slices.ContainsFunc(s.Space.Start, func(start Point) bool { return start[d] == choice })
			})
			if len(kept[d]) == 1 {
				s.out.Dropped = append(s.out.Dropped, d)
			}
		}
	}
	return kept, nil
}

// space returns what is left of full, whose choices it numbers anew.
func (n narrowing) space(full strategy.Space) strategy.Space {
	var narrow strategy.Space
	for d, dim := range full.Dims {
		values := dim.Values
		dim.Size, dim.Likely, dim.Values = len(n[d]), max(0, slices.Index(n[d], dim.Likely)), nil
		for _, choice := range n[d] {
			if values != nil {
				dim.Values = append(dim.Values, values[choice])
			}
		}
		narrow.Dims = append(narrow.Dims, dim)
	}
	if full.Valid != nil {
		narrow.Valid = func(p Point) bool { return full.Valid(n.widen([]Point{p})[0]) }
	}
	for _, start := range full.Start {
		p := make(Point, len(start))
		for d, choice := range start {
			p[d] = slices.Index(n[d], choice)
		}
		narrow.Start = append(narrow.Start, p)
	}
	return narrow
}

// widen returns points of the narrow space as points of the full one.
func (n narrowing) widen(points []Point) []Point {
	wide := make([]Point, len(points))
	for i, p := range points {
		for d, choice := range p {
			wide[i] = append(wide[i], n[d][choice])
		}
	}
	return wide
}
