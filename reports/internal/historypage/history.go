// Package historypage writes a history as one HTML file that needs no other.
package historypage

import (
	_ "embed"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/trend"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/page"
)

// The tables list every series and change. These limits apply to the series that are plotted, and to the
// changes listed under one plot.
const (
	maxTrends  = 400
	maxChanges = 5
)

//go:embed history.html
var content string

type history struct {
	Headline, Omitted string
	Changes, Series   page.Table
	Trends            []card
}

type card struct {
	Anchor, Title, Subtitle, Words string
	Plot                           *plot
	Changes                        []string
}

// Write writes each series' trend with its change points and their causes,
// those that changed last first.
func Write(w io.Writer, series []trend.Series) error {
	series = slices.Clone(series)
	slices.SortStableFunc(series, func(a, b trend.Series) int { return lastChange(b).Compare(lastChange(a)) })
	h := history{Headline: headline(series), Changes: changeTable(series), Series: seriesTable(series)}
	for i, s := range series[:min(len(series), maxTrends)] {
		h.Trends = append(h.Trends, newCard(i, s))
	}
	if len(series) > maxTrends {
		h.Omitted = fmt.Sprintf("%d of the %d series are drawn, those that changed last first; the tables have all.",
			maxTrends, len(series))
	}
	return page.New(content).Execute(w, h)
}

func lastChange(s trend.Series) time.Time {
	if len(s.Changes) == 0 {
		return time.Time{}
	}
	return s.Points[s.Changes[len(s.Changes)-1].At].Time
}

func headline(series []trend.Series) string {
	if len(series) == 0 {
		return "The history has no series to show."
	}
	runs, changes, worse := map[int]bool{}, 0, 0
	for _, s := range series {
		for _, p := range s.Points {
			runs[p.Run] = true
		}
		for _, c := range s.Changes {
			if changes++; c.Regression {
				worse++
			}
		}
	}
	scope := fmt.Sprintf("%d series over %s", len(series), wording.Count(len(runs), "run"))
	if changes == 0 {
		return "No change point in " + scope + "."
	}
	return fmt.Sprintf("%s in %s, %d for the worse.", wording.Count(changes, "change point"), scope, worse)
}

func newCard(i int, s trend.Series) card {
	c := card{Anchor: anchor(i), Title: s.Subject(),
		Subtitle: wording.Join(" · ", s.Build(), s.Place(), s.Figure()), Plot: newPlot(s)}
	words := []string{c.Title, c.Subtitle}
	for _, change := range slices.Backward(s.Changes) {
		at := s.Points[change.At]
		text := fmt.Sprintf("%s, run %d: %s",
			day(at), at.Run, wording.Join("; ", s.Describe(change), wording.Join(", ", change.Causes...)))
		c.Changes, words = append(c.Changes, text), append(words, text, regression(change))
	}
	if rest := len(c.Changes) - maxChanges; rest > 0 {
		c.Changes = append(c.Changes[:maxChanges], fmt.Sprintf("and %d earlier, in the table of changes", rest))
	}
	c.Words = wording.Join(" ", words...)
	return c
}

// changeTable lists the latest first.
func changeTable(series []trend.Series) page.Table {
	t := page.Table{Key: "ratio: the level after over the level before", Columns: append(names(),
		page.Column{Header: "date"}, page.Column{Header: "run", Numeric: true}, page.Column{Header: "change"},
		page.Column{Header: "ratio", Numeric: true}, page.Column{Header: "verdict"},
		page.Column{Header: "what changed there"})}
	started := map[string]time.Time{} // by the number of the run
	for i, s := range series {
		for _, c := range slices.Backward(s.Changes) {
			at, ratio := s.Points[c.At], ""
			started[fmt.Sprint(at.Run)] = at.Time
			if c.Ratio > 0 {
				ratio = wording.Ratio(c.Ratio)
			}
			t.Rows = append(t.Rows, row(i, s, day(at), fmt.Sprint(at.Run), s.Describe(c), ratio, regression(c),
				wording.Join(", ", c.Causes...)))
		}
	}
	run := len(names()) + 1
	slices.SortStableFunc(t.Rows, func(a, b page.Row) int {
		return started[b.Cells[run]].Compare(started[a.Cells[run]])
	})
	return t.Leading("change", "verdict")
}

func seriesTable(series []trend.Series) page.Table {
	t := page.Table{Key: "ratio: the latest over its baseline's", Columns: append(names(),
		page.Column{Header: "figure"}, page.Column{Header: "runs", Numeric: true}, page.Column{Header: "last run"},
		page.Column{Header: "latest", Numeric: true}, page.Column{Header: "ratio", Numeric: true},
		page.Column{Header: "changes", Numeric: true})}
	for i, s := range series {
		var date, latest, ratio string
		if n := len(s.Points); n > 0 {
			p := s.Points[n-1]
			date = day(p)
			latest, ratio = s.PointText(p)
		}
		t.Rows = append(t.Rows, row(i, s, s.Figure(), fmt.Sprint(len(s.Points)), date, latest, ratio,
			fmt.Sprint(len(s.Changes))))
	}
	return t.Leading("latest")
}

// names are the first columns of each table. The function row fills them in.
func names() []page.Column {
	return []page.Column{{Header: "kernel"}, {Header: "compiler"}, {Header: "on"}}
}

func row(i int, s trend.Series, cells ...string) page.Row {
	return page.Row{Anchor: anchor(i), Cells: append([]string{s.Subject(), s.Build(), s.Place()}, cells...)}
}

// anchor returns the HTML id of the plot of series i, or "" if that series is not plotted.
func anchor(i int) string {
	if i >= maxTrends {
		return ""
	}
	return fmt.Sprint("trend-", i)
}

func day(p trend.Point) string { return p.Time.UTC().Format(time.DateOnly) }

func regression(c trend.Change) string {
	if c.Regression {
		return "regression"
	}
	return ""
}
