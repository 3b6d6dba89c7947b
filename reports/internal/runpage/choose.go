package runpage

import (
	"cmp"
	"math"
	"slices"

	"github.com/clgap/clgap/reports/internal/view"
)

// The page shows at most maxCases cases in full, each with at most maxVariants variants beside its
// baseline.
const (
	maxCases    = 200
	maxVariants = 4
)

// A kernel has one case for each of its baselines. A case lists the baseline's row, then the rows compared
// with it.
type kernel struct {
	name  string
	cases [][]*view.Row
}

// choose returns what is shown in full, in the order of the run.
func choose(v *view.View) (kernels []kernel) {
	groups := best(view.GroupBy(v.Rows, (*view.Row).KernelName), maxCases, groupInterest)
	for _, g := range groups {
		k := kernel{name: g.Key}
		cases := view.GroupBy(g.Rows, func(r *view.Row) string { return r.Baseline })
		for _, c := range best(cases, maxCases/len(groups), groupInterest) {
			k.cases = append(k.cases, sides(c.Rows))
		}
		kernels = append(kernels, k)
	}
	return kernels
}

// sides selects the rows of a case to show. In order of priority: the baseline, tuned variants and their
// stock variants, the fastest, the slowest, one failure, and the rows that differ most from the baseline.
func sides(rows []*view.Row) []*view.Row {
	var baseline, variants []*view.Row
	var fastest, slowest, failed *view.Row
	rank := map[*view.Row]float64{}
	for _, r := range rows {
		if r.IsBaseline() {
			baseline = append(baseline, r)
			continue
		}
		variants = append(variants, r)
		if r.Tuned() {
			rank[r], rank[r.Stock] = 3, 2
		}
		if r.Failed() && failed == nil {
			failed = r
		}
		if c := r.Comparison; c != nil {
			if fastest == nil || c.Ratio < fastest.Comparison.Ratio {
				fastest = r
			}
			if slowest == nil || c.Ratio > slowest.Comparison.Ratio {
				slowest = r
			}
		}
	}
	for _, r := range []*view.Row{fastest, slowest, failed} {
		rank[r] = max(rank[r], 1)
	}
	return append(baseline,
		best(variants, maxVariants, func(r *view.Row) float64 { return rank[r] + difference(r) })...)
}

// difference grows from 0 towards 1 as a row departs from its baseline, in time or else in resources.
func difference(r *view.Row) float64 {
	var d float64
	if r.Comparison != nil {
		d = math.Abs(math.Log(r.Comparison.Ratio))
	} else if !r.Failed() && r.Base != nil && !r.Base.Failed() {
		d = r.Growth()
	}
	return d / (1 + d)
}

func groupInterest(g view.Group) (most float64) {
	for _, r := range g.Rows {
		switch {
		case r.Tuned():
			return 2
		case r.Failed():
			most = 1
		default:
			most = max(most, difference(r))
		}
	}
	return most
}

// best returns the n items with the highest score, in their own order.
func best[T any](items []T, n int, score func(T) float64) (kept []T) {
	if len(items) <= n {
		return items
	}
	order, scores := make([]int, len(items)), make([]float64, len(items))
	for i, item := range items {
		order[i], scores[i] = i, score(item)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	slices.Sort(order[:n])
	for _, i := range order[:n] {
		kept = append(kept, items[i])
	}
	return kept
}
