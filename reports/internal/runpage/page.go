// Package runpage writes a run as one HTML file. What it draws is bounded, and it
// says what it leaves out; its tables have every row.
package runpage

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/clgap/clgap/reports/internal/chart"
	"github.com/clgap/clgap/reports/internal/page"
	"github.com/clgap/clgap/reports/internal/view"
)

const (
	// maxChartRows bounds kernels times targets, each of which takes a row of a chart.
	maxChartRows = 400
)

//go:embed run.html
var content string

var document = sync.OnceValue(func() *template.Template { return page.New(content) })

type report struct {
	*view.View
	Answer, Rest string
	Charts       []page.Figure
	NoCharts     string
	Tables       []page.Table
	MeanFacts    []view.Fact
	Caveats      []string
	Samples      []distribution
	Sections     []section
	Omitted      string
	Totals       []totals
}

type totals struct {
	Table page.Table
	Facts []view.Fact
}

// Write renders a run. The listings come from its folder, if it has one.
func Write(w io.Writer, v *view.View) error {
	sentences := v.Headline()
	r := report{View: v, Answer: sentences[0], Rest: strings.Join(sentences[1:], " ")}
	r.MeanFacts, r.Caveats = v.Means()
	if err := r.drawCharts(); err != nil {
		return err
	}
	kernels := choose(v)
	files := openFolder(v.Run.Dir, kernels)
	defer files.close()
	anchors, shown := map[*view.Row]string{}, 0
	for i, k := range kernels {
		s := section{Anchor: fmt.Sprint("kernel-", i), Name: k.name}
		for _, c := range k.cases {
			s.add(c, files)
			for _, row := range c {
				if anchors[row] = s.Anchor; v.BuildOnly {
					anchors[row] = s.Tables[len(s.Tables)-1].Anchor
				}
			}
			shown += len(c)
			if d := newDistribution(c); len(d.Strips) > 0 {
				r.Samples = append(r.Samples, d)
			}
		}
		r.Sections = append(r.Sections, s)
	}
	if shown < len(v.Rows) {
		r.Omitted = fmt.Sprintf("%d of the %d variants are shown here, "+
			"with the winners, failures and extremes preferred; results.jsonl has all.", shown, len(v.Rows))
	}
	for _, g := range v.Grids() {
		t := page.NewTable(g.Columns)
		t.Title, t.Key = g.Title, g.Key
		for i, row := range g.Lines() {
			// A row that is not shown in full leads to its diff, or else to its baseline's case.
			if t.Rows[i].Anchor = anchors[row]; anchors[row] == "" && v.BuildOnly {
				t.Rows[i].File = files.savedDiff(row)
			} else if anchors[row] == "" {
				t.Rows[i].Anchor = anchors[row.Base]
			}
		}
		r.Tables = append(r.Tables, t)
	}
	for _, s := range v.SummaryTexts() {
		t := page.NewTable(s.Columns)
		t.Title, t.Key = s.Title, view.SummaryKey
		r.Totals = append(r.Totals, totals{t, s.Facts})
	}
	return document().Execute(w, r)
}

func (r *report) drawCharts() error {
	if n := r.Kernels * len(r.Targets()); n > maxChartRows {
		r.NoCharts = fmt.Sprintf("A chart of up to %d rows is too long for this page; see gap.svg in the run's folder.",
			n)
		return nil
	}
	drawings := []chart.Drawing{chart.Gap(r.View)}
	if r.Searched() {
		drawings = append(drawings, chart.Progress(r.View), chart.Effects(r.View))
	}
	for _, d := range drawings {
		element, err := page.Chart(d)
		if err != nil {
			return err
		}
		r.Charts = append(r.Charts, element)
	}
	return nil
}
