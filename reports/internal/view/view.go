// Package view arranges a run for display, so that every format and the chart
// agree on its rows, means and wording.
//
// Strings here are not yet escaped: that is the job of each format.
package view

import (
	"cmp"
	"math"
	"slices"

	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// A View is a run as the reports show it.
type View struct {
	Run *result.Run
	// Timed is false for a check-only run, on an emulator, and with no device.
	Timed bool
	// BuildOnly says that there was no device, so that rows have targets and are compared by resources.
	BuildOnly bool
	// Baseline is the name of the baseline compiler.
	Baseline string
	// Rows has one row per record.
	Rows []*Row
	// Lines are the rows that a table lists: every compared variant, and each
	// baseline that has none. The kernel that is furthest behind comes first.
	Lines []*Row
	// Sets are the flag sets of the compared variants, in the order of the run.
	Sets []*Set
	// Tuned are the rows that a search found.
	Tuned []*Row
	// Kernels counts the kernels that have a record.
	Kernels int
	// Omitted says which lines Shortened has left out. It is empty if it has left out none.
	Omitted string
}

// A Row is a record with its place among the others. Its Timing and Comparison
// are nil unless they may be shown.
type Row struct {
	result.Record
	// Base is the row's baseline: itself for a baseline, and nil where an
	// unfinished run lacks it.
	Base *Row
	// Set is nil for a baseline.
	Set *Set
	// Stock is what a tuned row started from, which may be its baseline. It is nil for any other.
	Stock *Row
}

// New arranges run, and leaves it unchanged.
func New(run *result.Run) *View {
	v := &View{Run: run, BuildOnly: run.Device.Kind == "none", Baseline: "baseline"}
	v.Timed = !run.Method.CheckOnly && !v.BuildOnly && !v.emulated()
	if len(run.Compilers) > 0 {
		v.Baseline = run.Compilers[0].Name
	}
	byID := map[string]*Row{}
	kernels, compared := map[string]bool{}, map[string]bool{}
	for _, rec := range run.Records {
		r := v.newRow(rec)
		v.Rows = append(v.Rows, r)
		byID[r.ID] = r
		kernels[r.KernelName()] = true
		if !r.IsBaseline() {
			compared[r.Baseline] = true
		}
	}
	for _, r := range v.Rows {
		r.Base = byID[r.Baseline]
		if !r.IsBaseline() || !compared[r.ID] {
			v.Lines = append(v.Lines, r)
		}
	}
	v.Kernels, v.Lines = len(kernels), byGap(v.Lines)
	v.findSets()
	v.findTuned()
	return v
}

func (v *View) emulated() bool { return v.Run.Device.Kind == "emulator" }

func (v *View) newRow(rec result.Record) *Row {
	r := &Row{Record: rec}
	if !v.Timed || r.Failed() || r.Timing == nil || !positive(r.Timing.MedianNS) {
		r.Timing, r.Comparison = nil, nil
	}
	if c := r.Comparison; c != nil && (r.IsBaseline() || !positive(c.Ratio) || !positive(c.Low) || !positive(c.High)) {
		r.Comparison = nil
	}
	return r
}

func positive(x float64) bool { return x > 0 && !math.IsInf(x, 1) }

// IsBaseline reports whether others are compared with this row.
func (r *Row) IsBaseline() bool { return r.Baseline == r.ID }

// Failed reports whether the status is any other than OK.
func (r *Row) Failed() bool { return r.Status != result.OK }

// Subject names the kernel and its parameters, as in "saxpy WG=64".
func (r *Row) Subject() string { return wording.Join(" ", r.KernelName(), wording.Params(r.Params)) }

// KernelName tells the kernel from the run's others.
func (r *Row) KernelName() string { return pin.Name(&r.Record) }

// CaseName is Subject with the target, if there is one, as in "saxpy WG=64 for gfx942".
func (r *Row) CaseName() string { return wording.Join(" for ", r.Subject(), r.Target) }

// Name identifies the row uniquely, as in "saxpy WG=64 (llvm -O2)".
func (r *Row) Name() string {
	subject := r.CaseName()
	if r.Set != nil {
		return subject + " (" + r.Set.Name() + ")"
	}
	return subject + " (" + wording.Join(", ", r.Compiler, r.RelaxedLabel()) + ")"
}

// RelaxedLabel is "relaxed" for a row with relaxed numerics, and else empty.
func (r *Row) RelaxedLabel() string {
	if len(r.Relaxed) > 0 {
		return "relaxed"
	}
	return ""
}

// Ratio returns the row's comparison for machine-readable formats, in which a timed baseline is compared
// with itself. It returns nil if there is no ratio.
func (r *Row) Ratio() *result.Comparison {
	if r.IsBaseline() && r.Timing != nil {
		return &result.Comparison{Ratio: 1, Low: 1, High: 1, Verdict: result.Same}
	}
	return r.Comparison
}

// Compared returns the names of the compilers that have a compared variant, apart from specialised ones.
func (v *View) Compared() []string {
	var names []string
	for _, s := range v.Sets {
		if !s.Specialized {
			names = appendNew(names, s.Compiler)
		}
	}
	return names
}

// Finished reports whether the run has every record that it planned.
func (v *View) Finished() bool { return len(v.Run.Records) >= len(v.Run.Plan) }

// A Group is the rows that share a key.
type Group struct {
	Key  string
	Rows []*Row
}

// GroupBy groups rows by key, in the order of first appearance.
func GroupBy(rows []*Row, key func(*Row) string) []Group {
	var groups []Group
	index := map[string]int{}
	for _, r := range rows {
		k := key(r)
		if _, ok := index[k]; !ok {
			index[k] = len(groups)
			groups = append(groups, Group{Key: k})
		}
		groups[index[k]].Rows = append(groups[index[k]].Rows, r)
	}
	return groups
}

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(x T) bool { return !keep(x) })
}

func appendNew[T cmp.Ordered](list []T, x T) []T {
	if slices.Contains(list, x) {
		return list
	}
	return append(list, x)
}
