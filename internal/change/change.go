// Package change judges what differs between two runs of a suite: in status,
// in time, and for builds without a device in spills and occupancy.
package change

import (
	"fmt"
	"math"
	"slices"

	"github.com/clgap/clgap/suite/result"
)

// A Kind is what became of a variant between two runs.
type Kind string

// The kinds of change.
const (
	NewlyWrong      Kind = "newly_wrong"
	NewlyFailing    Kind = "newly_failing"
	Slower          Kind = "slower"
	WorseResources  Kind = "worse_resources" // more spills or lower occupancy
	Missing         Kind = "missing"         // from a run that is unfinished
	Fixed           Kind = "fixed"
	Faster          Kind = "faster"
	BetterResources Kind = "better_resources"
	Inconclusive    Kind = "inconclusive"
	StillFailing    Kind = "still_failing"
	Added           Kind = "added"
	Removed         Kind = "removed"
	Unmeasured      Kind = "unmeasured" // changed and ok, but a run has no figure for it
	Same            Kind = "same"       // changed, with no effect beyond the threshold
	Unchanged       Kind = "unchanged"  // the same launch of the same binary
)

// Kinds lists them all, the most important first.
var Kinds = []Kind{
	NewlyWrong, NewlyFailing, Slower, WorseResources, Missing, Fixed, Faster, BetterResources,
	Inconclusive, StillFailing, Added, Removed, Unmeasured, Same, Unchanged,
}

// Regression reports whether this kind of change is a regression.
func (v Kind) Regression() bool {
	return v == NewlyWrong || v == NewlyFailing || v == Slower || v == WorseResources
}

// Options set how large a change in time must be. Both are fractions, so 0.05 is 5%.
type Options struct {
	// Threshold is how much slower a variant must be shown to be.
	Threshold float64
	// Drift is the drift between the runs that is assumed where there are too few unchanged variants to measure it.
	Drift float64
	// Again is what suite.Remeasure has returned for the variants that have changed, or nil.
	Again map[string]*result.Record
}

// Defaults returns the options that the command line starts from.
func Defaults() Options { return Options{Threshold: 0.05, Drift: 0.05} }

// A Side is a run, with the name by which the user gave it.
type Side struct {
	Name string
	*result.Run
}

// Missing counts the planned records that the run lacks.
func (s Side) Missing() int { return max(0, len(s.Plan)-len(s.Records)) }

// A Report holds the verdicts of two runs.
type Report struct {
	Old, New  Side
	Threshold float64
	Drift     Drift
	// Remeasured says that the variants that have changed were timed again, in pairs.
	Remeasured bool
	// Unpaired counts those for which that failed, so that their outputs were not compared.
	Unpaired int
	// Rows has every variant of either run, in the order of Kinds, and then the largest change first.
	Rows     []Row
	Warnings []string
}

// A Row is one variant. Old or New is nil where that run lacks it.
type Row struct {
	Old, New *result.Record
	Verdict  Kind
	Time     *Time // nil unless both runs timed it
}

// Record returns the variant's latest record.
func (r Row) Record() *result.Record {
	if r.New != nil {
		return r.New
	}
	return r.Old
}

// Compare judges after against its baseline, before. Records are matched by ID.
func Compare(before, after Side, o Options) (*Report, error) {
	if !(o.Threshold >= 0 && o.Threshold < 1) {
		return nil, fmt.Errorf("the threshold is %g%%; give at least 0%% and less than 100%%", 100*o.Threshold)
	}
	if !(o.Drift >= 0 && o.Drift < 1) {
		return nil, fmt.Errorf("the drift allowance is %g%%; give at least 0%% and less than 100%%", 100*o.Drift)
	}
	for _, side := range []Side{before, after} {
		if s := side.Shard; s != nil && s.Count > 1 {
			return nil, fmt.Errorf("%s is only shard %d/%d of a run; "+
				"join the shards with `clgap merge`, and compare that", side.Name, s.Index, s.Count)
		}
	}
	r := &Report{Old: before, New: after, Threshold: o.Threshold, Rows: match(before.Records, after.Records)}
	for i := range r.Rows {
		row := &r.Rows[i]
		row.Verdict = r.untimedVerdict(row.Old, row.New)
		if row.Old != nil && row.New != nil && timed(before.Run) && timed(after.Run) {
			row.Time = timeOf(row.Old, row.New)
		}
	}
	r.Drift = driftOf(r.Rows, o.Drift)
	if r.Remeasured = o.Again != nil; r.Remeasured {
		r.pair(o.Again)
	}
	r.judgeTimes()
	r.warn()
	slices.SortStableFunc(r.Rows, func(a, b Row) int {
		if a.Verdict != b.Verdict {
			return slices.Index(Kinds, a.Verdict) - slices.Index(Kinds, b.Verdict)
		}
		return int(math.Round(1e6 * (b.size() - a.size())))
	})
	return r, nil
}

func (r Row) size() float64 {
	if r.Time == nil {
		return 0
	}
	return math.Abs(r.Time.logRatio)
}

func timed(run *result.Run) bool {
	return !run.Method.CheckOnly && run.Device.Kind != "none" && run.Device.Kind != "emulator"
}

func match(before, after []result.Record) []Row {
	var rows []Row
	index := map[string]int{}
	for i := range after {
		index[after[i].ID] = i
		rows = append(rows, Row{New: &after[i]})
	}
	for i := range before {
		if at, ok := index[before[i].ID]; ok {
			rows[at].Old = &before[i]
		} else {
			rows = append(rows, Row{Old: &before[i]})
		}
	}
	return rows
}

// untimedVerdict judges a variant without its times. It returns Unmeasured where only times can decide.
func (r *Report) untimedVerdict(before, after *result.Record) Kind {
	switch {
	case after == nil && r.New.Missing() > 0:
		return Missing
	case after == nil:
		return Removed
	case before == nil && r.Old.Missing() > 0:
		return Missing
	case after.Status == result.Wrong && (before == nil || before.Status != result.Wrong):
		return NewlyWrong
	case (before == nil || before.Status == result.Unsupported) &&
		!(&result.Run{Records: []result.Record{*after}}).Holds():
		return NewlyFailing
	case before == nil:
		return Added
	case after.Status != result.OK && before.Status == result.OK:
		return NewlyFailing
	case after.Status != result.OK:
		return StillFailing
	case before.Status != result.OK:
		return Fixed
	case r.BuildOnly():
		return resourceVerdict(before, after)
	case equal(before.Launch, after.Launch) &&
		(equal(before.Build.SHA256, after.Build.SHA256) || equal(before.Build.Inputs, after.Build.Inputs)):
		return Unchanged
	}
	return Unmeasured
}

// equal is false for digests that are not known.
func equal(a, b string) bool { return a != "" && a == b }

func resourceVerdict(before, after *result.Record) Kind {
	a, b := before.Build.Resources, after.Build.Resources
	if equal(before.Build.SHA256, after.Build.SHA256) {
		return Unchanged
	}
	if a == nil || b == nil {
		return Unmeasured
	}
	spills, knowSpills := growth(a.Spills, b.Spills)
	occupancy, knowOccupancy := growth(a.Occupancy, b.Occupancy)
	switch {
	case spills > 0 || occupancy < 0:
		return WorseResources
	case spills < 0 || occupancy > 0:
		return BetterResources
	case knowSpills || knowOccupancy:
		return Same
	}
	return Unmeasured
}

func growth(before, after *int) (by int, known bool) {
	if before == nil || after == nil {
		return 0, false
	}
	return *after - *before, true
}

// BuildOnly reports whether neither run had a device.
func (r *Report) BuildOnly() bool { return r.Old.Device.Kind == "none" && r.New.Device.Kind == "none" }

func (r *Report) count(counts func(Row) bool) (n int) {
	for _, row := range r.Rows {
		if counts(row) {
			n++
		}
	}
	return n
}

// Count counts the rows with a verdict.
func (r *Report) Count(v Kind) int { return r.count(func(row Row) bool { return row.Verdict == v }) }

// Regressions counts the rows that are regressions.
func (r *Report) Regressions() int {
	return r.count(func(row Row) bool { return row.Verdict.Regression() })
}

// matched counts the variants that both runs have.
func (r *Report) matched() int {
	return r.count(func(row Row) bool { return row.Old != nil && row.New != nil })
}

// Complete reports whether both runs are finished, and have a variant in common.
func (r *Report) Complete() bool {
	return r.Old.Missing() == 0 && r.New.Missing() == 0 && r.matched() > 0
}

// Holds reports whether the comparison is complete, and has no regression.
func (r *Report) Holds() bool { return r.Complete() && r.Regressions() == 0 }
