// Package tune runs the steps of one search: drop the choices that change nothing, try points, measure the
// best again, and shrink the winner. It knows nothing of compilers or devices, which are behind an Evaluator.
package tune

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/strategy"
)

// A Point is one choice in each dimension.
type Point = strategy.Point

// An Evaluator builds and measures points.
type Evaluator interface {
	// Identify builds points. Those that cannot differ on the device get the same
	// name, and each that does not build has a name of its own.
	Identify(ctx context.Context, points []Point) ([]string, error)
	// Evaluate returns a rough cost for each of some points that Identify has
	// just built, or +Inf if it fails. best is the lowest so far.
	Evaluate(ctx context.Context, points []Point, best float64) ([]float64, error)
	// Renew makes later measurements independent of those so far.
	Renew()
	// Compare measures each of others against base, more precisely than Evaluate does.
	Compare(ctx context.Context, base Point, others []Point) ([]Ratio, error)
}

// A Ratio is one cost over another, with its interval. It is +Inf if the first
// fails, and 0 if only the second does.
type Ratio struct{ Value, Low, High float64 }

// A Task is one search.
type Task struct {
	Space strategy.Space
	// Options is the number of leading dimensions that are flags, and so can be left out.
	Options int
	// Stock is the point that the search must beat: every option at its first choice.
	Stock Point
	// Screen lists the options whose choices are dropped if they leave the binary as it is.
	Screen   []int
	Strategy string
	Seed     uint64
	Budget   int // evaluations
	// Patience, unless 0, ends the evaluations when so many in a row have gained next to nothing.
	Patience int
	// Deadline is that of the evaluations, and after End no winner is confirmed or shrunk. Zero means none.
	Deadline, End time.Time
	Batch         int
	// Slack is the fraction by which shrinking may raise the winner's cost. Doubt is
	// the fraction allowed if the measurement cannot show that the cost rose at all.
	Slack, Doubt float64
}

// An Outcome is the result of a search.
type Outcome struct {
	Winner Point
	// Without holds, for each option that the winner sets, the cost without it. It is empty if the time was up.
	Without map[int]Ratio
	// Visits are all points that got a cost, in order.
	Visits        []Visit
	Dropped       []int // options
	Confirmations int
}

// A Visit is a point with its cost.
type Visit struct {
	Point Point
	Name  string // of its binary
	Cost  float64
	// Repeat says that an earlier visit had the same binary.
	Repeat bool
}

type search struct {
	Task
	evaluator Evaluator
	out       Outcome
}

// Run searches.
func Run(ctx context.Context, evaluator Evaluator, task Task) (*Outcome, error) {
	s := &search{Task: task, evaluator: evaluator}
	kept := everyChoice(task.Space)
	var err error
	if task.Budget > 2 { // else only stock and the likely choices are tried
		if kept, err = s.screen(ctx); err != nil {
			return nil, err
		}
	}
	if err := s.explore(ctx, kept); err != nil {
		return nil, err
	}
	if s.hasNothingToGive() {
		s.out.Winner = task.Stock
		return &s.out, nil
	}
	evaluator.Renew()
	if s.out.Winner, err = s.confirm(ctx); err != nil {
		return nil, err
	}
	return &s.out, s.shrink(ctx)
}

func past(deadline time.Time) bool { return !deadline.IsZero() && time.Now().After(deadline) }

// After repeatsBeforeRandom proposals in a row that repeat a binary, the next
// proposals are random. After maxRepeats, the space counts as exhausted.
const (
	repeatsBeforeRandom = 24
	maxRepeats          = 200
)

// explore evaluates points until the budget is used up. A point that repeats a binary uses none of it.
func (s *search) explore(ctx context.Context, kept narrowing) error {
	proposer, err := newProposer(s.Strategy, kept.space(s.Space), s.Seed)
	if err != nil {
		return err
	}
	costs, best := map[string]float64{}, math.Inf(1)
	repeats := 0
	exhausted := func() bool { return repeats >= maxRepeats && s.Strategy != strategy.Exhaustive }
	for len(costs) < s.Budget && (len(costs) == 0 || !past(s.Deadline)) && !exhausted() && !s.stalled() {
		stuck := repeats >= repeatsBeforeRandom && s.Strategy == strategy.Model
		proposed := proposer.ask(min(s.Batch, s.Budget-len(costs)), stuck)
		if len(proposed) == 0 {
			break
		}
		points := kept.widen(proposed)
		names, err := s.evaluator.Identify(ctx, points)
		if err != nil {
			return err
		}
		var fresh []Point
		var freshNames []string
		for i, name := range names {
			if _, known := costs[name]; !known && !slices.Contains(freshNames, name) {
				fresh, freshNames = append(fresh, points[i]), append(freshNames, name)
			}
		}
		measured, err := s.evaluator.Evaluate(ctx, fresh, best)
		if err != nil {
			return err
		}
		for i, name := range names {
			cost, repeat := costs[name]
			if repeats++; !repeat {
				cost, repeats = measured[slices.Index(freshNames, name)], 0
			}
			costs[name], best = cost, min(best, cost)
			proposer.Tell(proposed[i], cost)
			s.out.Visits = append(s.out.Visits, Visit{points[i], name, cost, repeat})
		}
	}
	return nil
}

// leastGain is the fraction by which a trial must beat the earlier ones to count as a gain.
const leastGain = 0.01

// stalled reports whether the search has run out of patience.
func (s *search) stalled() bool {
	best, since := math.Inf(1), 0
	for _, v := range s.out.Visits {
		if v.Cost < (1-leastGain)*best {
			best, since = v.Cost, 0
		} else if !v.Repeat {
			since++
		}
	}
	return s.Patience > 0 && since >= s.Patience
}

// hasNothingToGive reports whether a search that may stop early has found no trial that gains on stock.
func (s *search) hasNothingToGive() bool {
	visits := s.out.Visits
	return s.Patience > 0 && len(visits) > 0 && slices.Equal(visits[0].Point, s.Stock) &&
		!math.IsInf(visits[0].Cost, 1) &&
		!slices.ContainsFunc(visits, func(v Visit) bool { return v.Cost < (1-leastGain)*visits[0].Cost })
}

// finalists is how many of the best trials are measured again.
const finalists = 4

// confirm returns the best of the finalists, by new measurements alone.
func (s *search) confirm(ctx context.Context) (Point, error) {
	ranked := slices.DeleteFunc(slices.Clone(s.out.Visits), func(v Visit) bool {
		return v.Repeat || math.IsInf(v.Cost, 1)
	})
	slices.SortStableFunc(ranked, func(a, b Visit) int { return cmp.Compare(a.Cost, b.Cost) })
	var points []Point
	if past(s.End) && len(ranked) > 0 {
		return ranked[0].Point, nil
	}
	for _, v := range ranked[:min(len(ranked), finalists)] {
		points = append(points, v.Point)
	}
	if !slices.ContainsFunc(points, func(p Point) bool { return slices.Equal(p, s.Stock) }) {
		points = append(points, s.Stock)
	}
	for ; len(points) > 1; points = points[1:] {
		ratios, err := s.compare(ctx, points[0], points[1:])
		if err != nil {
			return nil, err
		}
		best := slices.MinFunc(ratios, func(a, b Ratio) int { return cmp.Compare(a.Value, b.Value) })
		switch {
		case best.Value == 0: // the favourite fails on the new inputs
		case best.Value < 1:
			return points[1+slices.Index(ratios, best)], nil
		default:
			return points[0], nil
		}
	}
	return points[0], nil
}

func (s *search) compare(ctx context.Context, base Point, others []Point) ([]Ratio, error) {
	s.out.Confirmations += len(others)
	return s.evaluator.Compare(ctx, base, others)
}

func with(p Point, dim, choice int) Point {
	p = slices.Clone(p)
	p[dim] = choice
	return p
}
