package change

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/stats"
	"github.com/clgap/clgap/suite/result"
)

// record has ten rounds about ns, with a standard deviation of noise.
func record(rng *rand.Rand, id, binary string, ns, noise float64) result.Record {
	rec := result.Record{ID: id, Baseline: id, Kernel: id, Status: result.OK, Launch: "launch",
		Build: result.Build{SHA256: binary}, Timing: &result.Timing{}}
	for range 10 {
		rec.Timing.RoundsNS = append(rec.Timing.RoundsNS, []int64{int64(ns * math.Exp(noise*rng.NormFloat64()))})
	}
	rec.Timing.MedianNS = stats.Median(slices.Concat(rec.Timing.RoundsNS...))
	return rec
}

func side(records ...result.Record) Side {
	return Side{"run", &result.Run{Device: result.Device{Kind: "gpu"},
		Records: records, Plan: make([]string, len(records))}}
}

func mustCompare(t *testing.T, before, after Side) *Report {
	t.Helper()
	r, err := Compare(before, after, Defaults())
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestVerdicts(t *testing.T) {
	type edit func(before, after *result.Record)
	statuses := func(a, b result.Status) edit { return func(x, y *result.Record) { x.Status, y.Status = a, b } }
	for name, c := range map[string]struct {
		ratio float64
		edit  edit
		want  Kind
	}{
		"slower":               {1.2, nil, Slower},
		"faster":               {0.8, nil, Faster},
		"within the allowance": {1.08, nil, Inconclusive},
		"same binary":          {2, func(_, y *result.Record) { y.Build.SHA256 = "a" }, Unchanged},
		"same inputs":          {2, func(x, y *result.Record) { x.Build.Inputs, y.Build.Inputs = "i", "i" }, Unchanged},
		"another launch":       {2, func(_, y *result.Record) { y.Build.SHA256, y.Launch = "a", "other" }, Slower},
		"no digests":           {2, func(x, y *result.Record) { x.Build.SHA256, y.Build.SHA256 = "", "" }, Slower},
		"medians that agree":   {2, func(x, y *result.Record) { y.Timing.MedianNS = x.Timing.MedianNS }, Inconclusive},
		"one round": {2, func(_, y *result.Record) {
			y.Timing.RoundsNS = y.Timing.RoundsNS[:1]
		}, Unmeasured},
		"one tick": {1, func(x, y *result.Record) {
			x.Timing.RoundsNS, y.Timing.RoundsNS = [][]int64{{5000}, {5000}}, [][]int64{{6000}, {6000}}
		}, Inconclusive},
		"wrong":         {1, statuses(result.OK, result.Wrong), NewlyWrong},
		"crashed":       {1, statuses(result.OK, result.Crashed), NewlyFailing},
		"unsupported":   {1, statuses(result.OK, result.Unsupported), NewlyFailing},
		"now attempted": {1, statuses(result.Unsupported, result.Crashed), NewlyFailing},
		"still wrong":   {1, statuses(result.Wrong, result.Wrong), StillFailing},
		"fixed":         {1, statuses(result.Timeout, result.OK), Fixed},
	} {
		rng := rand.New(rand.NewPCG(1, 1))
		a, b := record(rng, "k", "a", 1e6, 0.005), record(rng, "k", "b", 1e6*c.ratio, 0.005)
		if c.edit != nil {
			c.edit(&a, &b)
		}
		if r := mustCompare(t, side(a), side(b)); r.Rows[0].Verdict != c.want || r.Holds() == c.want.Regression() {
			t.Errorf("%s: %s, holds %v; want %s", name, r.Rows[0].Verdict, r.Holds(), c.want)
		}
	}
}

func TestResources(t *testing.T) {
	build := func(spills, occupancy int) Side {
		s := side(result.Record{ID: "k", Status: result.OK,
			Build: result.Build{Resources: &result.Resources{Spills: &spills, Occupancy: &occupancy}}})
		s.Device.Kind = "none"
		return s
	}
	for after, want := range map[[2]int]Kind{
		{3, 4}: WorseResources, {2, 3}: WorseResources, {0, 3}: WorseResources,
		{2, 4}: Same, {1, 4}: BetterResources, {2, 5}: BetterResources,
	} {
		if got := mustCompare(t, build(2, 4), build(after[0], after[1])).Rows[0].Verdict; got != want {
			t.Errorf("2 spills and 4 waves, then %v: %s, want %s", after, got, want)
		}
	}
}

func TestRowsThatOneRunLacks(t *testing.T) {
	ok := func(id string) result.Record { return result.Record{ID: id, Status: result.OK} }
	before, after := side(ok("a"), ok("b")), side(ok("a"), ok("c"))
	if r := mustCompare(t, before, after); !r.Holds() || r.Count(Added) != 1 || r.Count(Removed) != 1 {
		t.Errorf("finished runs: %+v", r.Rows)
	}
	broken := result.Record{ID: "c", Status: result.BuildFailed}
	if r := mustCompare(t, before, side(ok("a"), broken)); r.Count(NewlyFailing) != 1 {
		t.Errorf("an added variant that fails: %+v", r.Rows)
	}
	if mustCompare(t, before, side(ok("z"))).Holds() {
		t.Error("runs with nothing in common hold")
	}
	after.Plan = append(after.Plan, "b")
	for _, r := range []*Report{mustCompare(t, before, after), mustCompare(t, after, before)} {
		if r.Holds() || r.Count(Missing) != 1 || !strings.Contains(r.Warnings[0], "unfinished") {
			t.Errorf("an unfinished run: %+v, %q", r.Rows, r.Warnings)
		}
	}
}

func TestWarnings(t *testing.T) {
	after := side()
	after.Device.Name, after.Device.Driver, after.Method.ColdCache = "other", "2", true
	got := strings.Join(mustCompare(t, side(), after).Warnings, "\n")
	for _, want := range []string{"device differs", "driver differs", "--cold-cache false→true"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestAVerdictNamesItsOtherCauses(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	old, kept := record(rng, "k", "a", 1e6, 0.005), record(rng, "kept", "a", 1e6, 0.005)
	edited, grown := record(rng, "k", "b", 2e6, 0.005), record(rng, "k", "a", 2e6, 0.005)
	grown.Launch = "larger"
	for want, r := range map[string]*Report{
		"moved by at most 5%":     mustCompare(t, side(old), side(edited)),
		"differs for 1 kernel: k": mustCompare(t, side(old, kept), side(grown, kept)),
	} {
		if len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], want) {
			t.Errorf("warnings %q, want one with %q", r.Warnings, want)
		}
	}
	if r := mustCompare(t, side(old, kept), side(edited, kept)); r.Warnings != nil {
		t.Errorf("an edit beside an unchanged variant has the warnings %q", r.Warnings)
	}
}

// TestSimulatedRuns gives the figures in docs/figures.md. Twenty variants
// change, and rounds have 1% noise. In each run, every variant drifts by 1% and
// the whole machine by 1% more.
func TestSimulatedRuns(t *testing.T) {
	const trials, changed = 500, 20
	for _, c := range []struct {
		controls    int
		all, first  float64 // the true ratios
		least, most float64 // the share of comparisons with a regression
	}{
		{20, 1, 1, 0, 0.002}, {20, 1.05, 1.05, 0, alpha},
		{20, 1, 1.10, 0.2, 1}, {20, 1, 1.15, 0.9, 1}, {20, 1, 1.20, 0.99, 1},
		{8, 1, 1, 0, 0.002}, {8, 1.05, 1.05, 0, alpha},
		{8, 1, 1.10, 0.1, 1}, {8, 1, 1.15, 0.6, 1}, {8, 1, 1.20, 0.9, 1},
		{0, 1, 1, 0, 0.002}, {0, 1.05, 1.05, 0, alpha},
		{0, 1, 1.10, 0.1, 1}, {0, 1, 1.15, 0.85, 1}, {0, 1, 1.20, 0.99, 1},
	} {
		rng := rand.New(rand.NewPCG(6, uint64(c.controls)))
		run := func(binary string, all, first float64) Side {
			var records []result.Record
			machine := 0.01 * rng.NormFloat64()
			for i := range changed + c.controls {
				sum, ratio := binary, all
				if i == 0 {
					ratio = first
				} else if i >= changed {
					sum, ratio = "control", 1
				}
				records = append(records,
					record(rng, fmt.Sprint(i), sum, 1e6*ratio*math.Exp(machine+0.01*rng.NormFloat64()), 0.01))
			}
			return side(records...)
		}
		alarms := 0
		for range trials {
			if !mustCompare(t, run("a", 1, 1), run("b", c.all, c.first)).Holds() {
				alarms++
			}
		}
		share := float64(alarms) / trials
		t.Logf("%d controls, all at %.2f, one at %.2f: %.1f%%", c.controls, c.all, c.first, 100*share)
		if share < c.least || share > c.most {
			t.Errorf("that is outside %g to %g", c.least, c.most)
		}
	}
}

func TestASlowerMachineIsNoRegression(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var before, after []result.Record
	for i, ratio := range []float64{1.6, 1.3, 1.3, 1.3, 1.3, 1.3, 1.3, 1.3, 1.3, 1.3} {
		binary := "a"
		if i < 2 {
			binary = "b"
		}
		before = append(before, record(rng, fmt.Sprint(i), "a", 1e6, 0.01))
		after = append(after, record(rng, fmt.Sprint(i), binary, 1e6*ratio, 0.01))
	}
	r := mustCompare(t, side(before...), side(after...))
	if r.Regressions() != 1 || r.Rows[0].New.ID != "0" || len(r.Warnings) != 1 {
		t.Errorf("%d regressions, first %s, warnings %q", r.Regressions(), r.Rows[0].New.ID, r.Warnings)
	}
}
