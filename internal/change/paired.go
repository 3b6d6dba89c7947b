package change

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// Changed lists the variants that are OK in both runs, with another binary or another launch.
func Changed(before, after Side) (ids []string) {
	r := &Report{Old: before, New: after}
	for _, row := range match(before.Records, after.Records) {
		if r.untimedVerdict(row.Old, row.New) == Unmeasured {
			ids = append(ids, row.New.ID)
		}
	}
	return ids
}

// PairedMethod returns a method with the effort that a remeasurement needs.
// It times few variants, and a verdict must survive the correction for all of them.
func PairedMethod(m *result.Method) *result.Method {
	m.BehindRounds, m.Precision, m.MaxTime = 0, 0.0025, time.Second
	return m
}

// pair judges a row by its record from suite.Remeasure. It returns the reason if there is no measurement in that.
func (row *Row) pair(again *result.Record) (skipped string) {
	old, now := *row.Old, *row.New
	switch c := again.Comparison; {
	case again.Status == result.Wrong:
		now.Status, now.Detail = result.Wrong, again.Detail
		if again.Check != nil && again.Check.Reference != "expect" && again.Check.Reference != "go" {
			now.Detail = "Its output is not the old binary's; if that is meant, add " +
				"--allow-changed-output.\n" + now.Detail
		}
		row.Verdict, row.Time = NewlyWrong, nil
	case again.Status != result.OK:
		return again.Detail
	case c != nil:
		old.Timing, now.Timing, row.Time = &c.Baseline, again.Timing, pairedTime(c)
	}
	row.Old, row.New = &old, &now
	return ""
}

// pairedTime recovers the distribution behind an interval. That rests on the middle three fifths of the rounds.
func pairedTime(c *result.Comparison) *Time {
	freedom := min(max(len(c.Baseline.RoundsNS)*3/5-1, 1), maxFreedom)
	sigma := math.Log(c.High/c.Ratio) / criticalValues()[freedom]
	return &Time{Ratio: c.Ratio, Paired: true, logRatio: math.Log(c.Ratio),
		noise: []variance{{sigma * sigma, float64(freedom)}}}
}

// pair is Row.pair for all rows. It warns of those that keep the times of their own runs.
func (r *Report) pair(again map[string]*result.Record) {
	var reasons []string
	kernels := map[string][]string{}
	for i := range r.Rows {
		row := &r.Rows[i]
		if row.Verdict == Unchanged { // its two times would show only the drift
			row.Time = nil
		}
		rec := again[row.Record().ID]
		if rec == nil {
			continue
		}
		if why := wording.Shorten(row.pair(rec), 300); why != "" {
			r.Unpaired++
			if kernels[why] = append(kernels[why], row.New.Kernel); len(kernels[why]) == 1 {
				reasons = append(reasons, why)
			}
		}
	}
	for _, why := range reasons {
		r.Warnings = append(r.Warnings, fmt.Sprintf(
			"The two runs' own times are compared, and no outputs, for %s of %s: %s.",
			wording.Count(len(kernels[why]), "variant"), kernelsText(slices.Compact(kernels[why])), why))
	}
}

// HasUnpairedTimes reports whether some row compares times from separate runs, so that drift matters.
func (r *Report) HasUnpairedTimes() bool {
	return r.count(func(row Row) bool { return row.Time != nil && !row.Time.Paired }) > 0
}
