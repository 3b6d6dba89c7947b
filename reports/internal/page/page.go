// Package page is what the HTML reports share: a document that refers to
// nothing outside itself, its style and script, and a table that sorts and filters.
package page

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"strings"

	"github.com/clgap/clgap/internal/wording"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// firstRows is how many rows a table shows until the reader asks for all. A
// browser takes seconds to lay out ten thousand.
const firstRows = 500

// A Table is the data of the template "table".
type Table struct {
	Title, Key string
	Columns    []Column
	Rows       []Row
}

// A Column that is numeric is aligned right and sorted by value.
type Column struct {
	Header  string
	Numeric bool
}

// A Row has a cell for each column.
type Row struct {
	Cells []string
	// Anchor is the id of the element that the first cell links to, if any. Without one, it links to any File.
	Anchor, File string
}

// New returns a document around the templates "title" and "body", which content
// defines. They can use the templates "filter" and "table", and must pass every
// name through line and every log through text. The filter acts on the rows of
// tables, and on elements with the attribute data-words.
func New(content string) *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"line":      wording.Line,
		"text":      text,
		"style":     func() template.CSS { return template.CSS(style) },
		"script":    func() template.JS { return template.JS(script) },
		"policy":    policy,
		"firstRows": func() int { return firstRows },
		"rows":      rows,
		"picture":   picture,
	}).Parse(layout + content))
}

// policy returns a Content-Security-Policy that forbids external resources and any script but the page's
// own.
func policy() string {
	sum := sha256.Sum256([]byte(script))
	return "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" +
		base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// text is wording.Line for text whose lines and tabs must stay.
func text(s string) string {
	var b strings.Builder
	s = strings.ReplaceAll(s, "\r\n", "\n")
	for {
		i := strings.IndexAny(s, "\n\t")
		if i < 0 {
			return b.String() + wording.Line(s)
		}
		b.WriteString(wording.Line(s[:i]))
		b.WriteByte(s[i])
		s = s[i+1:]
	}
}

// rows renders a table's body by hand, because html/template is too slow for large tables.
func rows(t Table) template.HTML {
	var b strings.Builder
	for i, row := range t.Rows {
		if i < firstRows {
			b.WriteString("<tr>")
		} else {
			b.WriteString("<tr hidden>")
		}
		for j, cell := range row.Cells {
			cell = template.HTMLEscapeString(wording.Line(cell))
			if j == 0 && row.Anchor != "" {
				cell = `<a href="#` + template.HTMLEscapeString(row.Anchor) + `">` + cell + "</a>"
			} else if j == 0 && row.File != "" {
				cell = `<a href="` + template.HTMLEscapeString(row.File) + `">` + cell + "</a>"
			}
			b.WriteString("<td" + class(t.Columns[j], cell) + ">" + cell + "</td>")
		}
		b.WriteString("</tr>\n")
	}
	return template.HTML(b.String())
}

func class(c Column, cell string) string {
	verdict, _, _ := strings.Cut(cell, ",")
	switch {
	case c.Numeric:
		return ` class="number"`
	case c.Header == "verdict" && (verdict == "faster" || verdict == "slower" || verdict == "regression"):
		return ` class="` + verdict + `"`
	}
	return ""
}
