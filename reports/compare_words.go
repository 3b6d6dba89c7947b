package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/change"
	"github.com/clgap/clgap/internal/grid"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
	"github.com/clgap/clgap/suite/result"
)

// changes supplies the text that all formats use for a comparison of two runs.
type changes struct {
	*change.Report
	// flagged holds the compilers whose variants differ in flags. The names of those variants include the
	// flags.
	flagged map[string]bool
}

func newChanges(r *change.Report) changes {
	c, first := changes{r, map[string]bool{}}, map[string][]string{}
	for _, row := range r.Rows {
		rec := row.Record()
		if flags, seen := first[rec.Compiler]; rec.Search != nil {
			continue
		} else if !seen {
			first[rec.Compiler] = rec.Flags
		} else if !slices.Equal(flags, rec.Flags) {
			c.flagged[rec.Compiler] = true
		}
	}
	return c
}

func verdictWords(v change.Kind) string { return strings.ReplaceAll(string(v), "_", " ") }

func (c changes) verdict() string {
	against := " against " + c.Old.Name
	switch n := c.Regressions(); {
	case n > 0 && c.Unpaired > 0:
		return wording.Count(n, "regression") + against + ", and " +
			wording.Count(c.Unpaired, "changed variant") + " could not be timed again."
	case n > 0:
		return wording.Count(n, "regression") + against + "."
	case c.Old.Missing()+c.New.Missing() > 0:
		return "No verdict" + against + ": a run is unfinished."
	case !c.Complete():
		return "No verdict" + against + ": the runs have no variant in common."
	case c.Unpaired > 0:
		return "No regression shown" + against + ", but the outputs of " +
			wording.Count(c.Unpaired, "changed variant") + " were not compared."
	case c.Count(change.Inconclusive)+c.Count(change.Unmeasured) > 0:
		return "No regression shown" + against + "."
	}
	return "No regression" + against + "."
}

func (c changes) tally() string {
	var parts []string
	for _, v := range change.Kinds {
		if n := c.Count(v); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, verdictWords(v)))
		}
	}
	return wording.Join(": ", wording.Count(len(c.Rows), "variant"), strings.Join(parts, ", ")) + "."
}

func subjectOf(r change.Row) string {
	row := view.Row{Record: *r.Record()}
	return row.CaseName()
}

func (c changes) compiler(r change.Row) string {
	rec := r.Record()
	switch {
	case rec.Specialized:
		return rec.Compiler + ", specialised"
	case rec.Search != nil:
		return rec.Compiler + ", tuned"
	case c.flagged[rec.Compiler]:
		return wording.Join(" ", rec.Compiler, wording.Flags(rec.Flags))
	}
	return rec.Compiler
}

func (c changes) name(r change.Row) string { return subjectOf(r) + " (" + c.compiler(r) + ")" }

func (c changes) note(r change.Row) string {
	if r.Verdict == change.WorseResources || r.Verdict == change.BetterResources {
		var parts []string
		for _, f := range []view.Figure{view.Spills, view.Occupancy} {
			if text := figureChange(f, r); strings.Contains(text, "→") {
				parts = append(parts, f.Name+" "+text)
			}
		}
		return strings.Join(parts, ", ")
	}
	return verdictWords(r.Verdict)
}

// comparedFigures are the resources that a comparison shows.
var comparedFigures = []view.Figure{view.Registers, view.Spills, view.Occupancy}

// figureChange writes a figure as in "32→40", or once if both runs agree.
func figureChange(f view.Figure, r change.Row) string {
	before, after := figureText(f, r.Old), figureText(f, r.New)
	if before == after {
		return after
	}
	return cmp.Or(before, "–") + "→" + cmp.Or(after, "–")
}

// figureText is empty where the record or the figure is missing.
func figureText(f view.Figure, rec *result.Record) string {
	if rec != nil {
		if n, known := f.Of(&view.Row{Record: *rec}); known {
			return strconv.Itoa(n)
		}
	}
	return ""
}

func (c changes) columns(rows []change.Row) (columns []grid.Column) {
	add := func(header string, numeric bool, cell func(change.Row) string) {
		columns = grid.AppendColumn(columns, rows, header, numeric, cell)
	}
	ifTimed := func(text func(*change.Time) string) func(change.Row) string {
		return func(r change.Row) string {
			if r.Time == nil {
				return ""
			}
			return text(r.Time)
		}
	}
	add("kernel", false, subjectOf)
	add("compiler", false, c.compiler)
	add("verdict", false, func(r change.Row) string { return verdictWords(r.Verdict) })
	add("old", true, func(r change.Row) string { return timeOrStatus(r, r.Old) })
	add("new", true, func(r change.Row) string { return timeOrStatus(r, r.New) })
	add("new/old", true, ifTimed(func(t *change.Time) string { return wording.Ratio(t.Ratio) }))
	add("95% interval", false, ifTimed(func(t *change.Time) string { return wording.Interval(t.Low, t.High) }))
	if c.Unpaired > 0 {
		add("paired", false, ifTimed(func(t *change.Time) string {
			return map[bool]string{true: "yes", false: "no"}[t.Paired]
		}))
	}
	for _, f := range comparedFigures {
		cell := func(r change.Row) string { return figureChange(f, r) }
		for _, column := range grid.AppendColumn(nil, rows, f.Name, true, cell) {
			column.Optional = !c.BuildOnly()
			columns = append(columns, column)
		}
	}
	return columns
}

// timeOrStatus returns the cell for the old or the new run: that run's median time if times were compared,
// and otherwise its status.
func timeOrStatus(r change.Row, side *result.Record) string {
	switch {
	case side == nil:
		return "–"
	case r.Time == nil:
		return string(side.Status)
	}
	return wording.Time(side.Timing.MedianNS)
}

// failures gives the start of each new failure's cause.
func (c changes) failures() (facts []view.Fact) {
	for _, r := range c.Rows {
		if r.Verdict == change.NewlyWrong || r.Verdict == change.NewlyFailing {
			facts = append(facts, view.Fact{Name: c.name(r),
				Text: wording.Shorten(cmp.Or(r.New.Detail, string(r.New.Status)), 400)})
		}
	}
	return facts
}

func (c changes) setup() []view.Fact {
	facts := []view.Fact{{Name: "old", Text: sideText(c.Old)}, {Name: "new", Text: sideText(c.New)}}
	if c.BuildOnly() {
		return append(facts, view.Fact{Name: "regression",
			Text: "a new failure, more spills or lower occupancy; nothing was run or timed"})
	}
	if !slices.ContainsFunc(c.Rows, func(r change.Row) bool { return r.Time != nil }) {
		return append(facts, view.Fact{Name: "regression", Text: "a new failure; no time was compared"})
	}
	facts = append(facts, view.Fact{Name: "regression",
		Text: "a new failure, or slower by more than " + wording.Percent(c.Threshold) + " after Holm's correction"})
	if slices.ContainsFunc(c.Rows, func(r change.Row) bool { return r.Time != nil && r.Time.Paired }) {
		facts = append(facts, view.Fact{Name: "times",
			Text: "the old and the new binaries, timed again in the same rounds unless a warning says otherwise"})
	}
	if i := slices.IndexFunc(c.Rows, func(r change.Row) bool {
		return r.Time != nil && view.Contradicts(r.New.Timing.MedianNS, r.Old.Timing.MedianNS, r.Time.Low, r.Time.High)
	}); i >= 0 {
		facts = append(facts, view.Fact{Name: "medians",
			Text: "in rows such as " + c.name(c.Rows[i]) + ", " + view.WhyMediansDiffer})
	}
	if !c.HasUnpairedTimes() {
		return facts
	}
	d := c.Drift
	controls := wording.Count(d.Controls, "unchanged case")
	drift := fmt.Sprintf("an allowance of ±%.3g%%, with %s of the %d that would measure it",
		100*d.Allowance, controls, change.MinControls)
	if d.Measured {
		drift = fmt.Sprintf("%+.1f%% in common and a standard deviation of %.1f%%, measured on %s",
			100*d.Shift, 100*d.Spread, controls)
	}
	return append(facts, view.Fact{Name: "drift", Text: drift})
}

func sideText(s change.Side) string {
	parts := []string{s.Name}
	if s.Commit != "" {
		parts = append(parts, fmt.Sprintf("commit %.12s", s.Commit))
	}
	if !s.Started.IsZero() {
		parts = append(parts, s.Started.UTC().Format("2006-01-02 15:04 UTC"))
	}
	parts = append(parts, wording.Join(", driver ", s.Device.Name, s.Device.Driver))
	for _, c := range s.Compilers {
		if text := wording.Join(": ", c.Name, c.Version); !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	return wording.Join("; ", parts...)
}
