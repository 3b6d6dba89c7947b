package sampling

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/clgap/clgap/internal/stats"
	"github.com/clgap/clgap/suite/result"
)

// trim is the share of rounds at each end that cannot pull the estimate.
const trim = 0.2

// An estimate is a 95% interval on a logarithmic scale.
type estimate struct{ centre, halfWidth float64 }

// estimateOf returns the trimmed mean of at least two logs, with the interval
// that Tukey and McLaughlin derive from the winsorised variance. Unlike the
// plain mean, it is not widened by a round that another process disturbed.
func estimateOf(logs []float64) estimate {
	sorted := slices.Sorted(slices.Values(logs))
	n := len(sorted)
	cut := int(trim * float64(n))
	kept := sorted[cut : n-cut]
	for i := range cut {
		sorted[i], sorted[n-1-i] = kept[0], kept[len(kept)-1]
	}
	h := float64(len(kept))
	standardError := math.Sqrt(stat.Variance(sorted, nil) * float64(n-1) / (h * (h - 1)))
	t := distuv.StudentsT{Sigma: 1, Nu: h - 1}.Quantile(0.975)
	return estimate{stat.Mean(kept, nil), t * standardError}
}

// Ratio estimates a ratio from the logarithms of at least two pairs' ratios.
func Ratio(logs []float64, leastEffect float64) *result.Comparison {
	return estimateOf(logs).comparison(leastEffect)
}

func (e estimate) comparison(leastEffect float64) *result.Comparison {
	low, high := math.Exp(e.centre-e.halfWidth), math.Exp(e.centre+e.halfWidth)
	return &result.Comparison{Ratio: math.Exp(e.centre), Low: low, High: high,
		Verdict: stats.Verdict(low, high, leastEffect)}
}

func timingOf(rounds [][]int64) result.Timing {
	return result.Timing{MedianNS: stats.Median(slices.Concat(rounds...)), RoundsNS: rounds}
}

// tick returns the step of the timer that gave these times: their greatest common divisor.
func tick(rounds [][]int64) float64 {
	var step int64
	for _, t := range slices.Concat(rounds...) {
		for t != 0 {
			step, t = t, step%t
		}
	}
	return float64(step)
}

// compare estimates the ratio of two series over the same rounds.
func compare(variant, baseline *series, leastEffect float64) *result.Comparison {
	e := estimateOf(variant.logRatios(baseline))
	own, base := timingOf(variant.rounds), timingOf(baseline.rounds[:len(variant.rounds)])
	// Rounds that agree because the timer is coarse prove nothing finer than its step.
	step := tick(slices.Concat(own.RoundsNS, base.RoundsNS))
	e.halfWidth = max(e.halfWidth, math.Log1p(step/min(own.MedianNS, base.MedianNS)))
	c := e.comparison(leastEffect)
	c.Baseline = base
	return c
}
