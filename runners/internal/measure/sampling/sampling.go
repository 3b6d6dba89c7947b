// Package sampling times a group of variants in shuffled rounds and estimates
// each one's ratio to the baseline. It knows nothing of devices.
package sampling

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/stats"
	"github.com/clgap/clgap/runners/internal/measure/bench"
	"github.com/clgap/clgap/suite/result"
)

const (
	// A turn, one variant's part of a round, aims at turnTime on the device.
	turnTime    = time.Millisecond
	maxLaunches = 25
	// coarseTimer is the least number of timer steps in a time that draws no warning.
	coarseTimer = 20
	// plainlyBehind is how many times longer than the fastest a variant must take to be no contender.
	plainlyBehind = 1.1
)

// A Group is what is timed together.
type Group struct {
	Size int
	// Paired says that member 0 is the baseline of the others.
	Paired bool
	// Launch executes one member count times.
	Launch     func(member, count int) ([]bench.Sample, error)
	Resolution time.Duration // of the device's timer
	// Warm says that the device has only just been timed, and so needs a tenth of the warm-up.
	Warm bool
	// GiveUp, if set, holds for each member a time above which two rounds are enough, or 0.
	GiveUp []time.Duration
	// Swept, if set, marks the members for which the fewest rounds are enough if they are plainly behind.
	// Fastest is then the shortest launch of any on the same data, or 0. Measure keeps it up to date.
	Swept   []bool
	Fastest *time.Duration
}

// An Outcome is one member's measurement.
type Outcome struct {
	Timing     result.Timing
	Comparison *result.Comparison // nil for the baseline, and without one
	Warnings   []string
}

type series struct {
	launches int       // in each turn
	rounds   [][]int64 // nanoseconds
	logs     []float64 // of each round's median
	host     []int64   // of each launch
	spent    time.Duration
	rule     stopRule
	stopped  bool
}

func (s *series) add(samples []bench.Sample) {
	times := make([]int64, len(samples))
	for i, sample := range samples {
		times[i] = int64(sample.Device)
		s.host = append(s.host, int64(sample.Host))
		s.spent += sample.Held()
	}
	s.rounds = append(s.rounds, times)
	s.logs = append(s.logs, math.Log(stats.Median(times)))
}

// logRatios pairs each round with the baseline's, which takes part in all of them.
func (s *series) logRatios(baseline *series) []float64 {
	ratios := make([]float64, len(s.logs))
	for i := range ratios {
		ratios[i] = s.logs[i] - baseline.logs[i]
	}
	return ratios
}

// Measure warms the group up and times it. The first error of Launch ends it.
func Measure(g Group, method *result.Method, rng *rand.Rand) ([]Outcome, error) {
	all, err := warmUp(g, method, rng)
	if err != nil {
		return nil, err
	}
	for slices.ContainsFunc(all, func(s *series) bool { return !s.stopped }) {
		for _, i := range rng.Perm(g.Size) {
			if all[i].stopped {
				continue
			}
			samples, err := g.Launch(i, all[i].launches)
			if err != nil {
				return nil, err
			}
			all[i].add(samples)
		}
		applyRules(all, g.Paired && g.Size > 1)
	}
	outcomes := make([]Outcome, g.Size)
	for i, s := range all {
		o := &outcomes[i]
		o.Timing = timingOf(s.rounds)
		o.Warnings = timingWarnings(o.Timing.MedianNS, stats.Median(s.host), g.Resolution)
		if g.Paired && i > 0 {
			o.Comparison = compare(s, all[0], method.LeastEffect)
		}
	}
	return outcomes, nil
}

// applyRules stops the members that have been timed enough. A baseline runs as long as any other member does.
func applyRules(all []*series, paired bool) {
	if !paired {
		for _, s := range all {
			s.stopped = s.stopped || s.rule.done(s, func() []float64 { return s.logs })
		}
		return
	}
	baseline := all[0]
	baseline.stopped = true
	for _, s := range all[1:] {
		s.stopped = s.stopped || s.rule.done(s, func() []float64 { return s.logRatios(baseline) })
		baseline.stopped = baseline.stopped && s.stopped
	}
}

// warmUp runs the members in turn for the warm-up time, and chooses how many launches each gets in a round.
// On a warm device or in a search's trial, launches that all take longer than the warm-up count as the first round.
func warmUp(g Group, method *result.Method, rng *rand.Rand) ([]*series, error) {
	warmup := method.Warmup
	if g.Warm {
		warmup /= 10
	}
	fastest := slices.Repeat([]time.Duration{math.MaxInt64}, g.Size)
	last := make([][]bench.Sample, g.Size)
	for elapsed := time.Duration(-1); elapsed < warmup; {
		for _, i := range rng.Perm(g.Size) {
			var err error
			if last[i], err = g.Launch(i, 1); err != nil {
				return nil, err
			}
			fastest[i] = min(fastest[i], last[i][0].Device)
			elapsed += last[i][0].Held()
		}
	}
	// The first launch of a turn finds another variant's code in the caches. Turns of equal
	// length make that cost the same for all, so only much slower members get fewer launches.
	common := min(maxLaunches, int(turnTime/fastest[0])+1)
	isTrial := slices.ContainsFunc(g.GiveUp, func(limit time.Duration) bool { return limit > 0 })
	if isTrial || slices.Contains(g.Swept, true) { // the rule asks for more rounds if short turns are too noisy
		common = shortTurn(common)
	}
	if method.ColdCache { // every launch is a first one
		common = 1
	}
	if g.Swept != nil {
		*g.Fastest = min(slices.Min(fastest), cmp.Or(*g.Fastest, math.MaxInt64))
	}
	all := make([]*series, g.Size)
	for i, t := range fastest {
		all[i] = &series{launches: min(common, int(4*turnTime/t)+1), rule: stopRule{method: method}}
		all[i].rule.tooSlow = g.GiveUp != nil && g.GiveUp[i] > 0 && t > g.GiveUp[i]
		all[i].rule.behind = g.Swept != nil && g.Swept[i] && float64(t) > plainlyBehind*float64(*g.Fastest)
		if (g.Warm || isTrial) && slices.Min(fastest) > max(warmup, 4*turnTime) {
			all[i].add(last[i])
		}
	}
	return all, nil
}

// shortTurn returns the launches of a turn that is a quarter as long. If that is
// more than one they are at least three, so that their median is not the first.
func shortTurn(launches int) int {
	if launches <= 4 {
		return 1
	}
	return max(3, launches/4)
}

// timingWarnings returns warnings about a median time that may be less certain than its interval says.
func timingWarnings(deviceNS, hostNS float64, resolution time.Duration) []string {
	var warnings []string
	if deviceNS < coarseTimer*float64(resolution) {
		warnings = append(warnings, fmt.Sprintf(
			"the time is less than %d steps of the device's timer (%v); give the kernel more work",
			coarseTimer, resolution))
	}
	if hostNS > 2*deviceNS+float64(5*time.Millisecond) {
		warnings = append(warnings,
			"launches took over twice as long by the host's clock as by the device's; "+
				"the device may be shared, or its timer wrong")
	}
	return warnings
}
