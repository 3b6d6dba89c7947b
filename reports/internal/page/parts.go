package page

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/grid"
	"github.com/clgap/clgap/reports/internal/chart"
)

// maxSVG is the size in bytes beyond which a chart goes in as pixels.
const maxSVG = 1 << 20

// A Figure is the data of the template "chart": strips, plots, or else one picture.
type Figure struct {
	Strips  *chart.Strips
	Plots   *chart.Plots
	Picture template.HTML
}

// These bound a chart that is laid out by the browser.
const (
	maxMarks = 2000
	maxPlots = 100
)

// Chart returns a drawing for a page.
func Chart(d chart.Drawing) (f Figure, err error) {
	if plots := chart.AsPlots(d); plots != nil && len(plots.Cells) <= maxPlots {
		return Figure{Plots: plots}, nil
	}
	marks := 0
	if f.Strips = chart.AsStrips(d); f.Strips != nil {
		for _, r := range f.Strips.Rows {
			marks += len(r.Marks)
		}
	}
	if marks == 0 || marks > maxMarks {
		f.Strips = nil
		f.Picture, err = picture(d)
	}
	return f, err
}

// picture relies on the drawing to escape its own text.
func picture(d chart.Drawing) (template.HTML, error) {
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

// NewTable returns a table with some columns.
func NewTable(columns []grid.Column) (t Table) {
	for _, c := range columns {
		t.Columns = append(t.Columns, Column{Header: c.Header, Numeric: c.Numeric})
	}
	for i, cells := range grid.Transpose(columns, func(s string) string { return s }) {
		if i > 0 {
			t.Rows = append(t.Rows, Row{Cells: cells})
		}
	}
	return t.Leading("new/old", "ratio", "verdict")
}

// Leading moves the columns that have the answer behind the first, so that a phone shows them.
func (t Table) Leading(headers ...string) Table {
	for _, header := range slices.Backward(headers) {
		i := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Header == header })
		for ; i > 1; i-- {
			t.Columns[i-1], t.Columns[i] = t.Columns[i], t.Columns[i-1]
			for _, row := range t.Rows {
				row.Cells[i-1], row.Cells[i] = row.Cells[i], row.Cells[i-1]
			}
		}
	}
	return t
}
