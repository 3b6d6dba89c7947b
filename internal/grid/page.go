package grid

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/wording"
)

// A Page is a table with remarks on some of its rows, and closing sentences.
type Page struct {
	Columns []Column
	Closing []string
	// Command, if any, is what the reader may want to run next.
	Command string

	remarks []remark
	quotes  []quote
}

type quote struct {
	title string
	lines []string
}

type remark struct {
	rows []string
	text string
}

// Adder returns a function that adds a column to a page, with one cell for each of the rows.
func Adder[R any](p *Page, rows []R) func(header string, numeric bool, cell func(R) string) {
	return func(header string, numeric bool, cell func(R) string) {
		p.Columns = AppendColumn(p.Columns, rows, header, numeric, cell)
	}
}

// mostNames is how many rows with the same remark are named.
const mostNames = 5

// Explain adds a remark on a row, unless text is empty.
func (p *Page) Explain(row, text string) {
	if i := slices.IndexFunc(p.remarks, func(r remark) bool { return r.text == text }); i >= 0 {
		p.remarks[i].rows = append(p.remarks[i].rows, row)
	} else if text != "" {
		p.remarks = append(p.remarks, remark{[]string{row}, text})
	}
}

// mostQuoted is how many lines of a quote are shown.
const mostQuoted = 60

// Quote adds some lines of code or of a log at the page's end, unless text is empty.
func (p *Page) Quote(title, text string) {
	lines := wording.Lines(strings.ReplaceAll(text, "\t", "  "))
	if more := len(lines) - mostQuoted; more > 0 {
		lines = append(lines[:mostQuoted], "… (--format json has the rest)")
	}
	if strings.TrimSpace(text) != "" {
		p.quotes = append(p.quotes, quote{title, lines})
	}
}

// writeQuotes indents the quotes, which makes them code in Markdown too.
func (p Page) writeQuotes(b *bytes.Buffer) {
	for _, q := range p.quotes {
		fmt.Fprintf(b, "\n%s:\n\n    %s\n", q.title, strings.Join(q.lines, "\n    "))
	}
}

func (r remark) String() string {
	names := strings.Join(r.rows[:min(len(r.rows), mostNames)], ", ")
	if more := len(r.rows) - mostNames; more > 0 {
		names += fmt.Sprintf(" and %d more", more)
	}
	return names + ": " + r.text
}

// Terminal writes the page as plain text.
func (p Page) Terminal(b *bytes.Buffer) error {
	if len(p.Columns) > 0 {
		b.WriteByte('\n')
		if err := Terminal(b, p.Columns); err != nil {
			return err
		}
	}
	if len(p.remarks) > 0 {
		b.WriteByte('\n')
	}
	for _, r := range p.remarks {
		Wrap(b, "", "  ", r.String())
	}
	b.WriteByte('\n')
	for _, sentence := range p.Closing {
		Wrap(b, "", "  ", sentence)
	}
	if p.Command != "" {
		fmt.Fprintf(b, "  %s\n", wording.Line(p.Command))
	}
	p.writeQuotes(b)
	return nil
}

// Markdown writes the page as Markdown.
func (p Page) Markdown(b *bytes.Buffer) {
	if len(p.Columns) > 0 {
		Markdown(b, p.Columns)
	}
	if len(p.remarks) > 0 {
		b.WriteByte('\n')
	}
	for _, r := range p.remarks {
		fmt.Fprintf(b, "- %s\n", wording.Markdown(r.String()))
	}
	for _, sentence := range p.Closing {
		fmt.Fprintf(b, "\n%s\n", wording.Markdown(sentence))
	}
	if p.Command != "" {
		fmt.Fprintf(b, "\n    %s\n", wording.Line(p.Command))
	}
	p.writeQuotes(b)
}
