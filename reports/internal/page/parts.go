package page

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"strings"

	"github.com/clgap/clgap/internal/grid"
	"github.com/clgap/clgap/reports/internal/chart"
)

// maxSVG is the size in bytes beyond which a chart goes in as pixels.
const maxSVG = 1 << 20

// Chart returns a drawing as an element. It relies on the drawing to escape its own text.
func Chart(d chart.Drawing) (template.HTML, error) {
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
	return t
}
