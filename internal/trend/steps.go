package trend

import (
	"math"

	"github.com/clgap/clgap/internal/stats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Sizes are in logarithms of a time, so 0.02 is about 2%.
const (
	leastStep  = 0.025
	leastNoise = 0.002 // a coarse timer can give equal times night after night
	// tail is the nominal chance that noise passes one test. The real chance is lower,
	// since each test leaves out its most extreme night.
	tail        = 2e-3
	levelNights = 30
	noiseNights = 60
	// setupBonus is how strongly a step is drawn to a night whose set-up changed, in squared deviations.
	setupBonus = 8
)

// windows are the numbers of latest nights that are tested. The longer ones find the smaller steps.
var windows = []int{2, 3, 5, 8}

// A step is a lasting change of level. at is the index of the first value after it, and found
// is the index of the value that made it certain.
type step struct {
	at, found     int
	before, after float64
}

// findSteps goes through x night by night, and tests the latest nights against
// the level since the last step. No test looks ahead, so a step stays where it
// was first reported. setupChanged(i) says that the set-up changed before night i.
func findSteps(x []float64, setupChanged func(int) bool) []step {
	var steps []step
	start := 0 // of the present level
	levels := map[int]float64{}
	for night := range x {
		for _, nights := range windows {
			first := night + 1 - nights
			if first < max(start+2, 3) {
				break
			}
			reference := x[max(start, first-levelNights):first]
			level, known := levels[first]
			if !known {
				level = stats.Median(reference)
				levels[first] = level
			}
			shift := lastingShift(x[first:night+1], level)
			if math.Abs(shift) < leastStep {
				continue
			}
			sigma, freedom := noise(x[max(0, first-noiseNights):first])
			// A median has π/2 times the variance of a mean.
			spread := sigma * math.Sqrt(1/float64(nights-1)+math.Pi/2/float64(len(reference)))
			if math.Abs(shift) < spread*(distuv.StudentsT{Sigma: 1, Nu: freedom}).Quantile(1-tail) {
				continue
			}
			start = place(x[:night+1], max(start+2, first-3), level, level+shift, sigma, setupChanged)
			steps = append(steps, step{at: start, found: night})
			clear(levels)
			break
		}
	}
	return steps
}

// lastingShift returns how far the window lies from level without its most
// extreme night, or 0 if its nights do not agree.
func lastingShift(window []float64, level float64) float64 {
	middle := stats.Median(window) - level
	sign := math.Copysign(1, middle)
	sum, extreme, outliers := 0.0, 0.0, 0
	for _, x := range window {
		d := sign * (x - level)
		if d < sign*middle/3 {
			outliers++
		}
		d = min(d, 2*sign*middle)
		sum, extreme = sum+d, max(extreme, d)
	}
	if outliers > len(window)/4 {
		return 0
	}
	return sign * max(0, sum-extreme) / float64(len(window)-1)
}

// noise estimates one night's standard deviation, with its degrees of freedom,
// from the differences between neighbours. Those that a step or a bad night makes are left out.
func noise(x []float64) (sigma, freedom float64) {
	jumps := make([]float64, len(x)-1)
	for i := range jumps {
		jumps[i] = math.Abs(x[i+1] - x[i])
	}
	limit := 6 * max(stats.Median(jumps), leastNoise) // four standard deviations of a jump
	var squares, n float64
	for _, jump := range jumps {
		if jump <= limit {
			squares, n = squares+jump*jump, n+1
		}
	}
	// Neighbouring jumps share a night, and so are worth less than independent ones.
	return max(math.Sqrt(squares/n/2), leastNoise), 2 * n * n / (3*n - 1)
}

// place returns the night, from earliest on, at which x most likely went from one level to the other.
func place(x []float64, earliest int, before, after, sigma float64, setupChanged func(int) bool) int {
	best, bestGain, gain := 0, math.Inf(-1), 0.0
	for i := len(x) - 1; i >= earliest; i-- {
		// A bad night counts for no more than one that lies on a level.
		v := min(max(x[i], min(before, after)), max(before, after))
		gain += ((v-before)*(v-before) - (v-after)*(v-after)) / (sigma * sigma)
		total := gain
		if setupChanged(i) {
			total += setupBonus
		}
		if i < len(x)-1 && total > bestGain {
			best, bestGain = i, total
		}
	}
	return best
}

// measure gives each step its levels from the nights around it, and drops those that later nights have not borne out.
func measure(x []float64, steps []step) (kept []step) {
	for i, s := range steps {
		from, to := max(0, s.at-levelNights), min(len(x), s.at+levelNights)
		if i > 0 {
			from = max(from, steps[i-1].at)
		}
		if i+1 < len(steps) {
			to = min(to, steps[i+1].at)
		}
		s.before, s.after = stats.Median(x[from:s.at]), stats.Median(x[s.at:to])
		if math.Abs(s.after-s.before) >= leastStep/2 {
			kept = append(kept, s)
		}
	}
	return kept
}
