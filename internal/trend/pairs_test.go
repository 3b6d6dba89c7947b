package trend

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/clgap/clgap/suite/result"
)

// pairedNights returns nights on a machine that drifts by 3% a night, each with a new binary
// whose true ratio to the night before is measured to ±0.5%.
func pairedNights(rng *rand.Rand, ratios ...float64) *Series {
	s, level := &Series{Metric: Time}, 1e6
	for i, ratio := range append([]float64{1}, ratios...) {
		level *= ratio * math.Exp(0.03*rng.NormFloat64())
		p := Point{Time: time.Unix(int64(i+1), 0), Status: result.OK, Value: level}
		if measured := ratio * math.Exp(0.0025*rng.NormFloat64()); i > 0 {
			p.Pair = Pair{Since: s.Points[i-1].Time, Ratio: measured, High: measured * 1.005}
		}
		s.Points = append(s.Points, p)
	}
	s.Detect()
	return s
}

func TestPairsFindAStepOnItsFirstNight(t *testing.T) {
	const trials = 2000
	rng := rand.New(rand.NewPCG(5, 5))
	for _, before := range []int{1, 2, 7, 30} {
		var found, alarms int
		for range trials {
			ratios := append(slices.Repeat([]float64{1}, before-1), 1.05)
			for _, c := range pairedNights(rng, ratios...).Changes {
				if c.At == before && c.Found == before && c.Regression {
					found++
				} else {
					alarms++
				}
			}
		}
		t.Logf("%d nights before: found %d and %d false alarms in %d", before, found, alarms, trials)
		if found < trials*95/100 || alarms > trials/100 {
			t.Error("want at least 95% found, and at most 1% false alarms")
		}
	}
}

func TestSmallPairsAddUp(t *testing.T) {
	s := pairedNights(rand.New(rand.NewPCG(1, 1)), 1.015, 1.015, 1.015, 1)
	if len(s.Changes) != 1 || s.Changes[0].At != 3 || math.Abs(s.Changes[0].Ratio-1.046) > 0.01 {
		t.Errorf("got %+v, want one change of about 4.6%% in the fourth night", s.Changes)
	}
}

func TestNightsThatShareAPartnerAreCompared(t *testing.T) {
	s, first := &Series{Metric: Time}, time.Unix(1, 0)
	for i, ratio := range []float64{1, 1.1, 1.1, 2.2} {
		p := Point{Time: first.Add(time.Duration(i) * time.Hour), Status: result.OK, Value: 1e6 * ratio}
		if i > 0 {
			p.Pair = Pair{Since: first, Ratio: ratio, High: ratio * 1.005}
		}
		s.Points = append(s.Points, p)
	}
	if s.Detect(); len(s.Changes) != 2 || s.Changes[1].At != 3 || math.Abs(s.Changes[1].Ratio-2) > 1e-9 {
		t.Errorf("got %+v, want a step in the second night, and a doubling in the fourth", s.Changes)
	}
}
