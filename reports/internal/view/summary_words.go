package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/clgap/clgap/internal/grid"
	"github.com/clgap/clgap/internal/wording"
)

// A SummaryText is a summary for people.
type SummaryText struct {
	Title   string
	Columns []grid.Column
	// Facts are the extremes, and the kernels that are lost and gained.
	Facts []Fact
}

// SummaryKey explains the columns of a summary.
const SummaryKey = "affected: the total over the kernels in which the figure changed; " +
	"verdict: a sign test of helped against hurt; compile time: processor time, one build of each file"

// mostSummaries bounds those that are written out, since a sweep may have thousands of flag sets.
const mostSummaries = 24

// SummaryTexts returns the summaries for people. A run of many flag sets has none.
func (v *View) SummaryTexts() (texts []SummaryText) {
	if len(v.Sets) > mostSummaries {
		return nil
	}
	for _, s := range v.Summaries() {
		text := SummaryText{Title: fmt.Sprintf("%s: %s against %s, over %s",
			s.Target, s.set.Name(), v.Baseline, wording.Count(s.Kernels, "kernel"))}
		add := func(header string, numeric bool, cell func(Total) string) {
			text.Columns = grid.AppendColumn(text.Columns, s.Totals, header, numeric, cell)
		}
		add("figure", false, func(t Total) string { return t.title })
		add("total", true, func(t Total) string { return t.change(t.Before, t.After) })
		add("affected", true, func(t Total) string {
			if t.Helped+t.Hurt == 0 || t.Figure == compileTime {
				return ""
			}
			return t.change(t.AffectedBefore, t.AffectedAfter)
		})
		add("helped", true, func(t Total) string { return strconv.Itoa(t.Helped) })
		add("hurt", true, func(t Total) string { return strconv.Itoa(t.Hurt) })
		add("verdict", false, Total.verdict)
		for _, t := range s.Totals {
			extremes := wording.Join("; ", t.extreme("most helped", t.MostHelped), t.extreme("most hurt", t.MostHurt))
			if extremes != "" {
				text.Facts = append(text.Facts, Fact{t.title, extremes})
			}
		}
		text.Facts = append(text.Facts, Fact{"lost", listed(s.Lost)}, Fact{"gained", listed(s.Gained)})
		texts = append(texts, text)
	}
	return texts
}

func listed(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return wording.Count(len(names), "kernel") + ": " + some(names)
}

func (t Total) change(before, after int64) string {
	text := func(n int64) string { return strconv.FormatInt(n, 10) }
	if t.Figure == compileTime {
		text = func(n int64) string { return wording.Time(float64(n)) }
	}
	switch before {
	case after:
		return text(before)
	case 0:
		return "0 → " + text(after)
	}
	return fmt.Sprintf("%s → %s (%+.2f%%)", text(before), text(after), 100*float64(after-before)/float64(before))
}

func (t Total) extreme(label string, e *Extreme) string {
	if e == nil {
		return ""
	}
	return fmt.Sprintf("%s %s, %s", label, e.Name, t.change(e.Before, e.After))
}

func (t Total) verdict() string {
	p := fmt.Sprintf("p=%.2g", t.P)
	if t.P < 0.001 {
		p = "p<0.001"
	}
	switch {
	case t.Helped+t.Hurt == 0:
		return "unchanged"
	case !t.BeyondChance:
		return "within chance, " + p
	case t.Helped > t.Hurt:
		return "more helped, " + p
	}
	return "more hurt, " + p
}

// Growth says how far a row's figures are from its baseline's. It is 0 if they are the same.
func (r *Row) Growth() (sum float64) {
	if r.Base != nil && r.Failed() != r.Base.Failed() {
		return math.Inf(1)
	}
	for _, f := range summed {
		if pair, known := f.beforeAndAfter(r); known {
			sum += pair.factor()
		}
	}
	return sum
}

// Shortened returns the view of a build of whole files with no more than most lines: those that changed the most.
func (v *View) Shortened(most int) *View {
	if len(v.Run.Paths) == 0 || len(v.Lines) <= most {
		return v
	}
	short, growth, which := *v, map[*Row]float64{}, "first"
	for _, r := range v.Lines {
		growth[r] = r.Growth()
	}
	if short.Lines = v.Lines; len(v.Sets) > 0 {
		short.Lines, which = filter(v.Lines, func(r *Row) bool { return growth[r] > 0 }), "most changed"
		slices.SortStableFunc(short.Lines, func(a, b *Row) int { return cmp.Compare(growth[b], growth[a]) })
	}
	short.Lines = short.Lines[:min(len(short.Lines), most)]
	short.Omitted = fmt.Sprintf("Of %d lines, the %d %s are shown; report.html and --format csv have all.",
		len(v.Lines), len(short.Lines), which)
	if len(short.Lines) == 0 {
		short.Omitted = fmt.Sprintf("None of the %d lines changed; report.html and --format csv have all.",
			len(v.Lines))
	}
	return &short
}
