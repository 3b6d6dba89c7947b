package view

import (
	"cmp"
	"slices"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// byGap sorts rows by their ratio, the highest first, and keeps each kernel's together. Those with none come last.
func byGap(rows []*Row) []*Row {
	ratio := func(r *Row) float64 {
		if r.Comparison == nil {
			return 0
		}
		return r.Comparison.Ratio
	}
	if !slices.ContainsFunc(rows, func(r *Row) bool { return ratio(r) > 0 }) {
		return rows
	}
	slices.SortStableFunc(rows, func(a, b *Row) int { return cmp.Compare(ratio(b), ratio(a)) })
	var sorted []*Row
	for _, kernel := range GroupBy(rows, (*Row).KernelName) {
		sorted = append(sorted, kernel.Rows...)
	}
	return sorted
}

// Contradicts reports whether the quotient of two medians lies outside a ratio's interval, by more than their rounding.
func Contradicts(own, baseline, low, high float64) bool {
	const rounding = 1.01
	return baseline > 0 && (own/baseline > high*rounding || own/baseline < low/rounding)
}

// WhyMediansDiffer follows the names of the rows for which Contradicts holds.
const WhyMediansDiffer = "the two medians have another quotient than the ratio, because the times changed while they " +
	"were measured. Trust the ratio, which is taken round by round"

// verdictKey explains the verdicts of some lines that do not explain themselves.
func verdictKey(lines []*Row) string {
	has := func(verdict string) bool {
		return slices.ContainsFunc(lines, func(r *Row) bool { return r.VerdictText() == verdict })
	}
	var parts []string
	if has(string(result.Inconclusive)) {
		parts = append(parts, "inconclusive: the interval does not settle whether it is faster, slower or the same")
	}
	if has("identical") {
		parts = append(parts, "identical: both compilers gave the same binary, which was timed once")
	}
	odd := filter(lines, func(r *Row) bool {
		return slices.ContainsFunc([]*Row{r, r.Stock}, func(shown *Row) bool {
			return shown != nil && shown.Comparison != nil && r.Comparison != nil && Contradicts(shown.Timing.MedianNS,
				r.Comparison.Baseline.MedianNS, shown.Comparison.Low, shown.Comparison.High)
		})
	})
	if len(odd) > 0 {
		parts = append(parts, "for "+names(odd)+", "+WhyMediansDiffer)
	}
	return wording.Join("; ", parts...)
}
