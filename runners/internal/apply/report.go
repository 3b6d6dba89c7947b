package apply

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/clgap/clgap/internal/grid"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/intercept"
	"github.com/clgap/clgap/suite/result"
)

// A Report says which of a program's kernels were replaced.
type Report struct {
	// Exit is the program's exit code.
	Exit     int `json:"exit"`
	Replaced int `json:"replaced"`
	Kept     int `json:"kept"`
	// Measurement is nil unless it was asked for, and some kernel was replaced.
	Measurement *Measurement `json:"measurement,omitempty"`
	Rows        []Row        `json:"rows"`
}

// A Row is one kernel of one build.
type Row struct {
	// Kernel is the suite's name for it if it has a winner, and otherwise the entry.
	Kernel           string `json:"kernel"`
	Entry            string `json:"entry"`
	Launches         uint64 `json:"launches"`
	Replaced         bool   `json:"replaced"`
	ReplacedLaunches uint64 `json:"replaced_launches"`
	// Reason says why some or all of the launches kept the driver's build.
	Reason      string              `json:"reason,omitempty"`
	Warning     string              `json:"warning,omitempty"`
	Compiler    string              `json:"compiler,omitempty"`
	Flags       []string            `json:"flags,omitempty"`
	Assumptions []result.Assumption `json:"assumptions,omitempty"`
	// Ratio is the winner's time over its baseline's in the search.
	Ratio  float64 `json:"ratio,omitempty"`
	Checks *Checks `json:"checks,omitempty"`
}

func (r *Report) add(row Row) {
	row.Kernel = cmp.Or(row.Kernel, row.Entry)
	if r.Rows = append(r.Rows, row); row.Replaced {
		r.Replaced++
	} else {
		r.Kept++
	}
}

// Holds reports whether no check found a difference.
func (r *Report) Holds() bool {
	return !slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Checks != nil && row.Checks.Differ > 0 })
}

// Page returns the report for people.
func (r *Report) Page() grid.Page {
	var p grid.Page
	add := grid.Adder(&p, r.Rows)
	add("kernel", false, func(row Row) string { return row.Kernel })
	add("launches", true, func(row Row) string { return strconv.FormatUint(row.Launches, 10) })
	add("replaced", true, func(row Row) string { return strconv.FormatUint(row.ReplacedLaunches, 10) })
	add("winner", false, func(row Row) string {
		if row.Assumptions != nil {
			return row.Compiler + ", specialised"
		}
		return row.Compiler
	})
	add("ratio in the search", true, func(row Row) string { return ratioCell(row.Ratio) })
	add("check", false, func(row Row) string { return row.Checks.String() })
	for _, row := range r.Rows {
		if p.Explain(row.Kernel, wording.Join("; ", row.Reason, row.Warning)); row.Checks != nil {
			p.Explain(row.Kernel, row.Checks.Detail)
		}
	}
	if len(r.Rows) == 0 {
		p.Closing = []string{"Nothing was replaced: " + intercept.NoLaunch}
		return p
	}
	p.Closing = []string{fmt.Sprintf("Replaced %s, and kept the driver's own build of %d.",
		wording.Count(r.Replaced, "kernel"), r.Kept)}
	if !r.Holds() {
		p.Closing = append(p.Closing, "Some outputs differ: a winner is wrong, or its kernel has a race.")
	}
	if m := r.Measurement; m != nil {
		p.Closing = slices.Concat(p.Closing, []string{
			fmt.Sprintf("With the winners over without, in %d rounds, with the 95%% interval:", m.Rounds),
			"Device time: " + m.Device.String(), "Wall time: " + m.Wall.String(),
			"The wall time runs from the program's start, and so leaves out clgap's own.",
		}, m.Warnings)
	}
	return p
}

func ratioCell(ratio float64) string {
	if ratio == 0 {
		return ""
	}
	return wording.Ratio(ratio)
}

func (c *Checks) String() string {
	if c == nil {
		return ""
	}
	count := func(n int, what string) string {
		if n == 0 {
			return ""
		}
		return fmt.Sprint(n, " ", what)
	}
	return wording.Join(", ", count(c.Differ, "differ"), count(c.Agree, "agree"), count(c.Skipped, "skipped"))
}

func (g *Gain) String() string {
	if g == nil {
		return "the driver gives none."
	}
	return fmt.Sprintf("%s %s, %s; the medians are %s without and %s with.", wording.Ratio(g.Ratio),
		wording.Interval(g.Low, g.High), g.Verdict, wording.Time(g.WithoutNS), wording.Time(g.WithNS))
}
