package change

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/clgap/clgap/internal/stats"
	"github.com/clgap/clgap/suite/result"
)

const (
	// alpha is the chance of error on each side, as in a 95% interval.
	alpha = 0.025
	// MinControls is how many unchanged cases it takes to measure the drift. With fewer, the
	// measured spread is so uncertain that the fixed allowance detects smaller changes.
	MinControls = 8
	// maxFreedom is where Student's distribution is as good as normal.
	maxFreedom = 200
)

// criticalValues gives an interval's half-width in standard errors, by degrees of freedom.
var criticalValues = sync.OnceValue(func() []float64 {
	values := make([]float64, maxFreedom+1)
	for n := 1; n <= maxFreedom; n++ {
		values[n] = distuv.StudentsT{Sigma: 1, Nu: float64(n)}.Quantile(1 - alpha)
	}
	return values
})

// Time is a variant's new time over its old: above 1 is slower. It is estimated
// from the rounds, so it can differ a little from the quotient of the medians.
type Time struct {
	// Low and High are the 95% interval of this variant alone, drift included.
	Ratio, Low, High float64
	// Paired says that both binaries were timed in the same rounds, so that there is no drift.
	Paired bool

	logRatio float64
	noise    []variance
}

// A variance of a logarithm, and its degrees of freedom.
type variance struct{ value, freedom float64 }

// timeOf returns nil unless both records are ok and have two rounds.
func timeOf(before, after *result.Record) *Time {
	a, b := logRounds(before), logRounds(after)
	if len(a) < 2 || len(b) < 2 {
		return nil
	}
	from, to := stat.Mean(a, nil), stat.Mean(b, nil)
	t := &Time{Ratio: math.Exp(to - from), logRatio: to - from}
	for _, logs := range [][]float64{a, b} {
		n := float64(len(logs))
		t.noise = append(t.noise, variance{stat.Variance(logs, nil) / n, n - 1})
	}
	// Rounds that agree because the timer is coarse prove nothing finer than its step.
	step := tick(before.Timing, after.Timing) / math.Exp(min(from, to))
	t.noise = append(t.noise, variance{step * step / 6, math.Inf(1)})
	return t
}

// logRounds returns the logarithm of each round's median. The round is the
// unit, since the launches within a round are not independent.
func logRounds(rec *result.Record) (logs []float64) {
	if rec.Status != result.OK || rec.Timing == nil {
		return nil
	}
	for _, round := range rec.Timing.RoundsNS {
		if len(round) > 0 && slices.Min(round) > 0 {
			logs = append(logs, math.Log(stats.Median(round)))
		}
	}
	return logs
}

// tick returns the greatest common divisor of all times.
func tick(before, after *result.Timing) float64 {
	var step int64
	for _, t := range slices.Concat(slices.Concat(before.RoundsNS, after.RoundsNS)...) {
		for t > 0 {
			step, t = t, step%t
		}
	}
	return float64(step)
}

// Drift is how far times moved between the runs with no change to explain it.
type Drift struct {
	// Controls counts the cases (a kernel at some parameters) with an unchanged, timed variant.
	Controls int
	// Measured is true with at least MinControls. Then Shift is the fraction by
	// which they moved together, and Spread their standard deviation about it.
	Measured bool
	Shift    float64
	Spread   float64
	// Allowance is used if the drift is not measured: Options.Drift, or the largest move of a control if that is more.
	Allowance float64
}

// driftOf weighs each case once: its variants were timed together, so they drift together.
func driftOf(rows []Row, allowance float64) Drift {
	sizes := map[string]float64{}
	var controls []Row
	for _, r := range rows {
		if r.Verdict == Unchanged && r.Time != nil {
			controls = append(controls, r)
			sizes[r.New.Baseline]++
		}
	}
	var moves, weights []float64
	for _, r := range controls {
		moves, weights = append(moves, r.Time.logRatio), append(weights, 1/sizes[r.New.Baseline])
		allowance = max(allowance, math.Expm1(r.size()))
	}
	if len(sizes) < MinControls {
		return Drift{Controls: len(sizes), Allowance: allowance}
	}
	shift, spread := stat.MeanVariance(moves, weights)
	return Drift{Controls: len(sizes), Measured: true, Shift: math.Expm1(shift), Spread: math.Sqrt(max(spread, 0))}
}

// bounds returns the distributions of the least and the most that the true log
// ratio can be. A common shift may or may not have reached this variant, so a
// change must show both with and without it.
func (d Drift) bounds(t *Time) (least, most distuv.StudentsT) {
	if t.Paired {
		d = Drift{}
	}
	noise := t.noise
	low, high := t.logRatio-math.Log1p(d.Allowance), t.logRatio+math.Log1p(d.Allowance)
	if d.Measured {
		n, corrected := float64(d.Controls), t.logRatio-math.Log1p(d.Shift)
		noise = append(slices.Clone(noise), variance{d.Spread * d.Spread * (1 + 1/n), n - 1})
		low, high = min(low, corrected), max(high, corrected)
	}
	// Welch and Satterthwaite's degrees of freedom for a sum of variances.
	var sum, squares float64
	for _, v := range noise {
		sum += v.value
		squares += v.value * v.value / v.freedom
	}
	freedom := float64(maxFreedom)
	if squares > 0 {
		freedom = min(max(math.Floor(sum*sum/squares+1e-9), 1), maxFreedom)
	}
	sigma := max(math.Sqrt(sum), 1e-9)
	return distuv.StudentsT{Mu: low, Sigma: sigma, Nu: freedom}, distuv.StudentsT{Mu: high, Sigma: sigma, Nu: freedom}
}

// A test is the p-value of one row's change beyond the threshold.
type test struct {
	row *Row
	p   float64
}

func (r *Report) judgeTimes() {
	var slower, faster []test
	for i := range r.Rows {
		row := &r.Rows[i]
		t := row.Time
		if t == nil {
			continue
		}
		least, most := r.Drift.bounds(t)
		half := criticalValues()[int(least.Nu)] * least.Sigma
		t.Low, t.High = math.Exp(least.Mu-half), math.Exp(most.Mu+half)
		if row.Verdict == Unchanged {
			continue
		}
		row.Verdict = Inconclusive
		if t.Low >= 1-r.Threshold && t.High <= 1+r.Threshold {
			row.Verdict = Same
		}
		if !t.Paired { // a run whose rounds disagree with its median was disturbed, so both must show a change
			gap := math.Log(row.New.Timing.MedianNS/row.Old.Timing.MedianNS) - t.logRatio
			if math.Abs(gap) > half {
				least.Mu, most.Mu = least.Mu+min(gap, 0), most.Mu+max(gap, 0)
			}
		}
		slower = append(slower, test{row, least.CDF(math.Log1p(r.Threshold))})
		faster = append(faster, test{row, most.Survival(math.Log1p(-r.Threshold))})
	}
	holm(slower, Slower)
	holm(faster, Faster)
}

// holm gives the verdict to the rows that pass Holm's step-down procedure.
func holm(tests []test, v Kind) {
	slices.SortFunc(tests, func(a, b test) int { return cmp.Compare(a.p, b.p) })
	for i, t := range tests {
		if t.p > alpha/float64(len(tests)-i) {
			return
		}
		t.row.Verdict = v
	}
}
