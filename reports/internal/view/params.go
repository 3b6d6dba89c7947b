package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// bestParams is how many combinations of params are listed.
const bestParams = 10

// gainOverPresent compares a winner with stock at the params in use today, or returns "".
func gainOverPresent(s *result.Search) string {
	p := s.Present
	if p == nil {
		return ""
	}
	gain := wording.Ratio(1/p.Ratio) + "×"
	if p.Low < p.High {
		gain += " " + wording.Interval(1/p.High, 1/p.Low)
	}
	if s.Objective == result.Time {
		return gain + " as fast as stock at " + wording.Params(p.Params)
	}
	return gain + " as good as stock at " + wording.Params(p.Params)
}

// ofParams gives the gain from a winner's params, and the best combinations if several were tried.
func ofParams(s *result.Search) (facts []Fact) {
	if gain := gainOverPresent(s); gain != "" {
		facts = []Fact{{"gain", gain}}
	}
	trials := slices.DeleteFunc(slices.Clone(s.Trials), func(t result.Trial) bool { return t.Value == nil })
	slices.SortStableFunc(trials, func(a, b result.Trial) int { return cmp.Compare(*a.Value, *b.Value) })
	if s.Objective == result.Occupancy {
		slices.Reverse(trials)
	}
	var seen []string
	var best []Fact
	for _, t := range trials {
		if params := wording.Params(t.Params); len(best) < bestParams && !slices.Contains(seen, params) {
			level := fmt.Sprintf("%s %g", s.Objective, *t.Value)
			if s.Objective == result.Time {
				level = "about " + wording.Time(*t.Value)
			}
			seen = append(seen, params)
			best = append(best, Fact{fmt.Sprint("best ", len(seen)), params + ": " + level})
		}
	}
	if len(best) < 2 {
		return facts
	}
	return append(facts, best...)
}

// SearchName names the search that found a tuned row, apart from the run's others.
func (v *View) SearchName(r *Row) string {
	name := r.Kernel
	if slices.ContainsFunc(v.Tuned, func(t *Row) bool { return t.Kernel == r.Kernel && t.Baseline != r.Baseline }) {
		name = r.Subject() // one of several problems
	}
	if r.Specialized {
		name += ", " + specializedLabel
	}
	return name
}
