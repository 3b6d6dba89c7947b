// Package runpage writes a run as one HTML file. What it draws is bounded, and it
// says what it leaves out; its tables have every row.
package runpage

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/clgap/clgap/internal/grid"
	"github.com/clgap/clgap/reports/internal/chart"
	"github.com/clgap/clgap/reports/internal/page"
	"github.com/clgap/clgap/reports/internal/view"
)

const (
	// maxChartRows bounds kernels times targets, each of which takes a row of a chart.
	maxChartRows = 400
	// maxSVG is the size in bytes beyond which a chart goes in as pixels.
	maxSVG = 1 << 20
)

//go:embed run.html
var content string

var document = sync.OnceValue(func() *template.Template { return page.New(content) })

type report struct {
	*view.View
	Answer, Rest string
	Charts       []template.HTML
	NoCharts     string
	Tables       []page.Table
	MeanFacts    []view.Fact
	Caveats      []string
	Samples      []distribution
	Sections     []section
	Omitted      string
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
	anchors, shown := map[string]string{}, 0
	for i, k := range kernels {
		s := section{Anchor: fmt.Sprint("kernel-", i), Name: k.name}
		for _, c := range k.cases {
			s.add(c, files)
			anchors[c[0].Subject()] = s.Anchor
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
		r.Tables = append(r.Tables, newTable(g, anchors))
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
		element, err := chartElement(d)
		if err != nil {
			return err
		}
		r.Charts = append(r.Charts, element)
	}
	return nil
}

// chartElement relies on the chart to escape its own text.
func chartElement(d chart.Drawing) (template.HTML, error) {
	var b bytes.Buffer
	if err := chart.SVG(&b, d); err != nil {
		return "", err
	}
	if b.Len() <= maxSVG {
		_, element, _ := strings.Cut(b.String(), "<svg")
		return template.HTML("<svg" + element), nil
	}
	b.Reset()
	err := chart.PNG(&b, d)
	return template.HTML(`<img alt="The chart" width="960" src="data:image/png;base64,` +
		base64.StdEncoding.EncodeToString(b.Bytes()) + `">`), err
}

// newTable links each line to the section that anchors gives for its first cell.
func newTable(g view.Grid, anchors map[string]string) page.Table {
	t := page.Table{Title: g.Title, Key: g.Key}
	for _, c := range g.Columns {
		t.Columns = append(t.Columns, page.Column{Header: c.Header, Numeric: c.Numeric})
	}
	for _, cells := range grid.Transpose(g.Columns, func(s string) string { return s })[1:] {
		t.Rows = append(t.Rows, page.Row{Cells: cells, Anchor: anchors[cells[0]]})
	}
	return t
}
