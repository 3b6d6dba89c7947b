package chart

import (
	"cmp"
	"fmt"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
	"github.com/clgap/clgap/suite/result"
)

// A kernel's variants under one compiler fold into one row if they are more
// than maxUnfolded, or if the chart would have more than maxRows.
const (
	maxUnfolded = 8
	maxRows     = 60
)

// A point is a ratio with its interval.
type point struct {
	ratio, low, high float64
	verdict          result.Verdict
}

func byRatio(a, b point) int { return cmp.Compare(a.ratio, b.ratio) }

// A row is one line of the chart.
type row struct {
	label  string
	points []point
	// stock is the ratio that a tuned point started from, or 0.
	stock float64
	// note is text beside the points, such as a status. It is drawn in the alarm colour if failed is set.
	note   string
	failed bool
	mean   bool
}

func rowsOf(v *view.View) []row {
	if v.Searched() {
		return tunedRows(v)
	}
	var rows []row
	several := len(v.Compared()) > 1
	for _, g := range view.GroupBy(v.Lines, kernelAndCompiler) {
		compiler := ""
		if several {
			compiler = g.Rows[0].Compiler
		}
		if folds(len(g.Rows), v) {
			rows = append(rows, folded(wording.Join(" · ", g.Rows[0].Kernel, compiler), g.Rows, v.Timed))
			continue
		}
		for _, r := range g.Rows {
			rows = append(rows, single(variantLabel(r, compiler), r, v))
		}
	}
	best, _ := v.Best()
	for _, s := range best {
		m, name := s.Mean, ""
		if several {
			name = s.Compiler
		}
		if s.Label != "" {
			name = wording.Join(" · ", name, s.OwnText())
		}
		rows = append(rows, row{
			label:  wording.Join(" · ", "geometric mean", name),
			points: []point{{m.Ratio, m.Low, m.High, m.Verdict}},
			note:   v.Coverage(m),
			mean:   true,
		})
	}
	return rows
}

func kernelAndCompiler(r *view.Row) string { return r.Kernel + "\x00" + r.Compiler }

func folds(variants int, v *view.View) bool {
	return variants > maxUnfolded || variants > 1 && len(v.Lines) > maxRows
}

func variantLabel(r *view.Row, compiler string) string {
	flags := ""
	if r.Set != nil && r.Set.Label != "" {
		flags = r.Set.OwnText()
	}
	return wording.Join(" · ", r.Subject(), compiler, flags)
}

func single(label string, r *view.Row, v *view.View) row {
	out := row{label: label, points: pointsOf(r)}
	switch {
	case r.Failed() && !r.IsBaseline():
		out.note, out.failed = string(r.Status), true
	case r.Base != nil && r.Base.Failed():
		out.note, out.failed = v.Baseline+": "+string(r.Base.Status), true
	case !v.Timed:
		out.note = string(r.Status)
	case r.Comparison == nil:
		out.note = "not compared"
	case r.Comparison.Identical:
		out.note = "identical"
	}
	out.note = wording.Join(", ", out.note, r.RelaxedLabel())
	return out
}

func folded(label string, variants []*view.Row, timed bool) row {
	out := row{label: fmt.Sprintf("%s (%d variants)", label, len(variants)), points: pointsOf(variants...)}
	var statuses []*view.Row
	var failedBaselines, relaxed int
	for _, r := range variants {
		out.failed = out.failed || r.Failed()
		if r.Failed() || !timed {
			statuses = append(statuses, r)
		}
		if !r.Failed() && r.Base != nil && r.Base.Failed() {
			out.failed = true
			failedBaselines++
		}
		if len(r.Relaxed) > 0 {
			relaxed++
		}
	}
	out.note = wording.Join(", ", view.CountStatuses(statuses),
		counted(failedBaselines, "with a failed baseline"), counted(relaxed, "relaxed"))
	if out.note == "" && len(out.points) == 0 {
		out.note = "not compared"
	}
	return out
}

func pointsOf(variants ...*view.Row) []point {
	var points []point
	for _, r := range variants {
		if c := r.Comparison; c != nil {
			points = append(points, point{c.Ratio, c.Low, c.High, c.Verdict})
		}
	}
	return points
}

func counted(n int, what string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%d %s", n, what)
}
