package sampling

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/clgap/clgap/internal/change"
	"github.com/clgap/clgap/suite/result"
)

func TestSimulatedOverloadGivesFewVerdicts(t *testing.T) {
	overloaded := simulation{launch: 4 * time.Millisecond, jitter: 0.3, turn: 0.2, outliers: 0.2}
	rng, alarms := rand.New(rand.NewPCG(3, 7)), 0.0
	for range trials {
		v := measure(t, overloaded.group(rng, 1, 1), rng)[1].Comparison.Verdict
		alarms += share(v == result.Faster || v == result.Slower)
	}
	if t.Logf("false alarms %.3f%%", alarms); alarms > 0.25 {
		t.Error("want at most 0.25%")
	}
}

// remeasured compares 20 changed variants at a threshold of 2%, and reports whether that finds a regression.
func remeasured(t *testing.T, s simulation, rng *rand.Rand, first float64) bool {
	t.Helper()
	o := change.Options{Threshold: 0.02, Again: map[string]*result.Record{}}
	var sides [2]result.Run
	for i, ratio := range append([]float64{first}, slices.Repeat([]float64{1}, 19)...) {
		rec := result.Record{ID: fmt.Sprint(i), Status: result.OK}
		sides[0].Records, sides[1].Records = append(sides[0].Records, rec), append(sides[1].Records, rec)
		outcomes, err := Measure(s.group(rng, 1, ratio), change.PairedMethod(defaultMethod()), rng)
		if err != nil {
			t.Fatal(err)
		}
		rec.Timing, rec.Comparison = &outcomes[1].Timing, outcomes[1].Comparison
		o.Again[rec.ID] = &rec
	}
	report, err := change.Compare(change.Side{Run: &sides[0]}, change.Side{Run: &sides[1]}, o)
	if err != nil {
		t.Fatal(err)
	}
	return !report.Holds()
}

func TestSimulatedRemeasurements(t *testing.T) {
	for i, s := range simulations[:3] {
		rng, found, alarms := rand.New(rand.NewPCG(uint64(i), 9)), 0, 0
		for range 100 {
			if remeasured(t, s, rng, 1.03) {
				found++
			}
			if remeasured(t, s, rng, 1) {
				alarms++
			}
		}
		if t.Logf("%s: found %d of 100, false alarms %d of 100", s.name, found, alarms); found < 95 || alarms > 1 {
			t.Error("want at least 95, and at most 1")
		}
	}
}
