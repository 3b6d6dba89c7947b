package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/grid"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// Targets returns the targets of a run that only builds, in its order.
func (v *View) Targets() []string {
	var targets []string
	for _, r := range v.Rows {
		targets = appendNew(targets, r.Target)
	}
	return targets
}

// buildGrids sets each variant's resources beside its baseline's.
func (v *View) buildGrids() []Grid {
	sides := "a→b: " + v.Baseline + "'s, then the variant's; one number: both the same; –: unknown"
	cell := func(f Figure) func(*Row) string { return f.Difference }
	if !slices.ContainsFunc(v.Lines, func(r *Row) bool {
		return !r.IsBaseline() && r.Base != nil && r.Base.Status != result.Unsupported
	}) {
		sides = ""
		if slices.ContainsFunc(v.Lines, func(r *Row) bool { return !r.IsBaseline() && r.Base != nil }) {
			sides = "the variant's figures alone, since " + v.Baseline + " has none"
		}
		cell = func(f Figure) func(*Row) string {
			return func(r *Row) string { return strings.TrimPrefix(f.Text(r), absent) }
		}
	}
	// Skip a target that has neither a vendor build nor register counts, as NVIDIA's have without ptxas.
	hardware := v.buildGrid(filter(v.Lines, func(r *Row) bool {
		return r.Failed() || r.Base == nil || r.Base.Status != result.Unsupported ||
			Registers.pair(r) != "" || Instructions.pair(r) == ""
	}))
	hardware.add("status", false, v.FailureNote)
	for _, f := range hardwareFigures {
		if f.Name != accumulators.Name || v.uses(f) {
			hardware.add(f.Header(v.Rows), true, cell(f))
		}
	}
	units := "sizes in bytes"
	if v.uses(Occupancy) {
		units += "; occupancy in waves per SIMD"
	}
	if slices.ContainsFunc(hardware.Columns, func(c grid.Column) bool { return c.Numeric }) {
		hardware.Key = wording.Join("; ", sides, units)
	}

	mix := v.buildGrid(filter(v.Lines, func(r *Row) bool { return Instructions.pair(r) != "" }))
	for _, f := range mixFigures {
		if v.uses(f) {
			mix.add(f.Header(v.Rows), true, cell(f))
		}
	}
	mix.Title, mix.Key = "Instructions", wording.Join("; ", sides,
		"counted in the code of the kernel and what it calls, not as executed")
	return []Grid{hardware, mix}
}

// buildGrid starts a table with the columns that tell its lines apart.
func (v *View) buildGrid(lines []*Row) Grid {
	g := Grid{lines: lines}
	g.add("kernel", false, (*Row).Subject)
	g.add("target", false, func(r *Row) string { return r.Target })
	if len(v.Compared()) > 1 {
		g.add("compiler", false, func(r *Row) string { return r.Compiler })
	}
	g.add("flags", false, flagsCell)
	g.add("numerics", false, (*Row).RelaxedLabel)
	return g
}

// uses reports whether any row has a figure above zero.
func (v *View) uses(f Figure) bool {
	return slices.ContainsFunc(v.Rows, func(r *Row) bool {
		n, _ := f.Of(r)
		return n > 0
	})
}

// FailureNote gives the status of a row that failed, or else that of its baseline if that did.
func (v *View) FailureNote(r *Row) string {
	switch {
	case r.Failed():
		return string(r.Status)
	case r.Base != nil && r.Base.Failed():
		return v.Baseline + ": " + string(r.Base.Status)
	}
	return ""
}

// buildAnswer says in how many builds a compiler is better or worse than the baseline.
func (v *View) buildAnswer(compiler string) string {
	var clauses []string
	for _, about := range []struct {
		figure           Figure
		noun, less, more string
	}{
		{Registers, "registers", "fewer", "more"},
		{Spills, "spills", "fewer", "more"},
		{Occupancy, "occupancy", "lower", "higher"},
		{Instructions, "instructions", "fewer", "more"},
	} {
		var less, more, all int
		for _, r := range v.Rows {
			change, known := about.figure.Change(r)
			if !known || r.Compiler != compiler {
				continue
			}
			if all++; change < 0 {
				less++
			} else if change > 0 {
				more++
			}
		}
		switch {
		case less+more > 0:
			clauses = append(clauses, fmt.Sprintf("%s %s in %d and %s in %d of %s",
				about.more, about.noun, more, about.less, less, wording.Count(all, "build")))
		case all > 0:
			clauses = append(clauses, fmt.Sprintf("the same %s in %s", about.noun, wording.Count(all, "build")))
		}
	}
	if len(clauses) == 0 {
		return fmt.Sprintf("No figure of %s could be compared with %s.", compiler, v.Baseline)
	}
	if compiler == v.Baseline {
		return fmt.Sprintf("Against its first flags, %s has %s.", compiler, wording.Join("; ", clauses...))
	}
	return fmt.Sprintf("Against %s, %s has %s.", v.Baseline, compiler, wording.Join("; ", clauses...))
}
