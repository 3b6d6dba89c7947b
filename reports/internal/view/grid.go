package view

import (
	"fmt"
	"slices"

	"github.com/clgap/clgap/internal/grid"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// absent stands for one side of a pair that has no value.
const absent = "–"

// A Grid is a table of some of the view's Lines.
type Grid struct {
	Title   string // empty for the main one
	Columns []grid.Column
	// Key explains the columns whose headers are not enough.
	Key string

	lines []*Row
}

// Lines returns the row that each line of the table shows.
func (g *Grid) Lines() []*Row { return g.lines }

func (g *Grid) add(header string, numeric bool, cell func(*Row) string) {
	g.Columns = grid.AppendColumn(g.Columns, g.lines, header, numeric, cell)
}

// addOptional adds a column of figures that a terminal leaves out if it has no room.
func (g *Grid) addOptional(header string, cell func(*Row) string) {
	for _, c := range grid.AppendColumn(nil, g.lines, header, true, cell) {
		c.Optional = true
		g.Columns = append(g.Columns, c)
	}
}

// Grids returns the tables that have any line.
func (v *View) Grids() []Grid {
	var grids []Grid
	switch {
	case v.Searched():
		grids = []Grid{v.searchGrid(), v.specializedGrid()}
	case v.BuildOnly:
		grids = v.buildGrids()
	default:
		grids = []Grid{v.runGrid()}
	}
	return slices.DeleteFunc(grids, func(g Grid) bool { return len(g.Columns) == 0 })
}

func (v *View) runGrid() Grid {
	g := Grid{lines: v.Lines}
	add := g.add
	add("kernel", false, (*Row).Subject)
	own := "variant"
	if names := v.Compared(); len(names) > 1 {
		add("compiler", false, func(r *Row) string { return r.Compiler })
	} else if len(names) == 1 && names[0] != v.Baseline {
		own = names[0]
	}
	add("flags", false, flagsCell)
	add("ratio", true, ifCompared(func(c *result.Comparison) string { return wording.Ratio(c.Ratio) }))
	if v.Timed {
		add("verdict", false, func(r *Row) string { return wording.Join(", ", r.VerdictText(), r.RelaxedLabel()) })
	} else {
		add("numerics", false, (*Row).RelaxedLabel)
	}
	add("95% interval", false, ifCompared(func(c *result.Comparison) string { return wording.Interval(c.Low, c.High) }))
	add(v.Baseline, v.Timed, baselineCell)
	add(own, v.Timed, ownCell)
	g.addOptional("regs", Registers.pair)
	g.addOptional("spills", Spills.pair)
	g.addOptional("rel. error", errorCell)
	g.addOptional("throughput", throughputCell)
	g.Key = wording.Join("; ", v.key(g.Columns), verdictKey(g.lines))
	return g
}

func (v *View) key(columns []grid.Column) string {
	var parts []string
	for _, c := range columns {
		switch c.Header {
		case "ratio":
			parts = append(parts, "ratio: time over "+v.Baseline+"'s, above 1 is slower")
		case "regs", "throughput":
			parts = appendNew(parts, "a→b: "+v.Baseline+"'s, then the variant's")
		}
	}
	return wording.Join("; ", parts...)
}

func flagsCell(r *Row) string {
	if r.Set == nil {
		return ""
	}
	return r.Set.Label
}

// baselineCell prefers the baseline's time in the same rounds as the row's.
func baselineCell(r *Row) string {
	switch {
	case r.Comparison != nil && positive(r.Comparison.Baseline.MedianNS):
		return wording.Time(r.Comparison.Baseline.MedianNS)
	case r.Base == nil:
		return absent
	}
	return timeOrStatus(r.Base)
}

func ownCell(r *Row) string {
	if r.IsBaseline() {
		return ""
	}
	return timeOrStatus(r)
}

func timeOrStatus(r *Row) string {
	if r.Timing == nil {
		return string(r.Status)
	}
	return wording.Time(r.Timing.MedianNS)
}

func ifCompared(text func(*result.Comparison) string) func(*Row) string {
	return func(r *Row) string {
		if r.Comparison == nil {
			return ""
		}
		return text(r.Comparison)
	}
}

// VerdictText is the row's verdict, or "identical". It is empty if the row was not compared.
func (r *Row) VerdictText() string {
	switch c := r.Comparison; {
	case c == nil:
		return ""
	case c.Identical:
		return "identical"
	default:
		return string(c.Verdict)
	}
}

func errorCell(r *Row) string {
	switch c := r.Check; {
	case c == nil:
		return ""
	case c.MaxRelError != 0:
		return fmt.Sprintf("%.1e", c.MaxRelError)
	case c.MaxAbsError != 0: // off only where the reference is zero
		return fmt.Sprintf("abs %.1e", c.MaxAbsError)
	case r.Failed(): // a zero would hide a wrong integer or an overrun
		return ""
	}
	return "0"
}
