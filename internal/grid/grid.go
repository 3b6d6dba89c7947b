// Package grid lays tables out for a terminal and for Markdown.
package grid

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter"
	tablerenderer "github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/clgap/clgap/internal/wording"
)

// A Column of a table has one cell for each line.
type Column struct {
	Header string
	Cells  []string
	// Numeric columns are aligned right.
	Numeric bool
	// Optional columns come last, and are left out of a table that is too wide for a terminal.
	Optional bool
}

// AppendColumn appends a column with one cell for each row, unless every cell is empty.
func AppendColumn[R any](columns []Column, rows []R, header string, numeric bool, cell func(R) string) []Column {
	c := Column{Header: header, Numeric: numeric}
	for _, r := range rows {
		c.Cells = append(c.Cells, cell(r))
	}
	if !slices.ContainsFunc(c.Cells, func(s string) bool { return s != "" }) {
		return columns
	}
	return append(columns, c)
}

// Transpose returns the header and then each line, with every cell escaped.
func Transpose(columns []Column, escape func(string) string) [][]string {
	var lines [][]string
	for _, c := range columns {
		for i, cell := range append([]string{c.Header}, c.Cells...) {
			if i == len(lines) {
				lines = append(lines, nil)
			}
			lines[i] = append(lines[i], escape(cell))
		}
	}
	return lines
}

// Terminal writes the columns aligned, with as many of the optional ones as fit, and names the others.
// If that is still too wide, the longest texts are cut short, and given in full below.
func Terminal(b *bytes.Buffer, columns []Column) error {
	var left []string
	for width(columns) > pageWidth && columns[len(columns)-1].Optional {
		left, columns = slices.Insert(left, 0, columns[len(columns)-1].Header), columns[:len(columns)-1]
	}
	columns, notes := abridge(columns)
	err := aligned(b, columns)
	for i, note := range notes {
		Wrap(b, fmt.Sprintf("[%d] ", i+1), "    ", note)
	}
	if left != nil {
		Wrap(b, "", "", "(left out for width, and shown by --format markdown: "+strings.Join(left, ", ")+")")
	}
	return err
}

// abridge cuts the longest cells until the columns fit. Each such cell ends in the number of the note with its text.
func abridge(columns []Column) (_ []Column, notes []string) {
	const shortest = 20
	widths, total := make([]int, len(columns)), width(columns)
	for i, c := range columns {
		widths[i] = c.width()
	}
	for ; total > pageWidth && slices.Max(widths) > shortest; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	columns, numbers := slices.Clone(columns), map[string]int{}
	for i, c := range columns {
		columns[i].Cells = slices.Clone(c.Cells)
		for j, cell := range c.Cells {
			if utf8.RuneCountInString(wording.Line(cell)) <= widths[i] {
				continue
			} else if numbers[cell] == 0 {
				notes = append(notes, cell)
				numbers[cell] = len(notes)
			}
			mark := fmt.Sprintf(" [%d]", numbers[cell])
			columns[i].Cells[j] = wording.Shorten(wording.Line(cell), widths[i]-len(mark)) + mark
		}
	}
	return columns, notes
}

func (c Column) width() int {
	widest := utf8.RuneCountInString(c.Header)
	for _, cell := range c.Cells {
		widest = max(widest, utf8.RuneCountInString(wording.Line(cell)))
	}
	return widest
}

func width(columns []Column) int {
	total := 2 * (len(columns) - 1)
	for _, c := range columns {
		total += c.width()
	}
	return total
}

func aligned(b *bytes.Buffer, columns []Column) error {
	alignment := tw.CellAlignment{}
	for _, c := range columns {
		align := tw.AlignLeft
		if c.Numeric {
			align = tw.AlignRight
		}
		alignment.PerColumn = append(alignment.PerColumn, align)
	}
	var out strings.Builder
	table := tablewriter.NewTable(&out,
		tablewriter.WithRenderer(tablerenderer.NewBlueprint(tw.Rendition{
			Borders: tw.BorderNone,
			Symbols: tw.NewSymbols(tw.StyleLight),
			Settings: tw.Settings{
				Separators: tw.Separators{BetweenColumns: tw.Off, BetweenRows: tw.Off},
				Lines:      tw.Lines{ShowHeaderLine: tw.On},
			},
		})),
		tablewriter.WithEastAsian(tw.Off), // the same output in every locale
		tablewriter.WithPadding(tw.Padding{Right: "  ", Overwrite: true}),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithHeaderAlignmentConfig(alignment),
		tablewriter.WithRowAlignmentConfig(alignment),
	)
	lines := Transpose(columns, wording.Line)
	table.Header(lines[0])
	if err := table.Bulk(lines[1:]); err != nil {
		return err
	}
	if err := table.Render(); err != nil {
		return err
	}
	for line := range strings.Lines(out.String()) { // drop the last column's padding
		fmt.Fprintln(b, strings.TrimSuffix(strings.TrimRight(line, " \n"), "──"))
	}
	return nil
}

// Markdown writes the columns as a table, after an empty line.
func Markdown(b *bytes.Buffer, columns []Column) {
	b.WriteByte('\n')
	for i, line := range Transpose(columns, wording.Markdown) {
		fmt.Fprintf(b, "| %s |\n", strings.Join(line, " | "))
		if i > 0 {
			continue
		}
		for _, c := range columns {
			if c.Numeric {
				b.WriteString("| --: ")
			} else {
				b.WriteString("| :-- ")
			}
		}
		b.WriteString("|\n")
	}
}

// pageWidth is where prose is wrapped, and what a table should fit.
const pageWidth = 100

// Wrap writes text in lines of a page's width. The first starts with the prefix first, and the others with rest.
func Wrap(b *bytes.Buffer, first, rest, text string) {
	line := first
	for i, word := range strings.Fields(wording.Line(text)) {
		switch {
		case i == 0:
			line += word
		case utf8.RuneCountInString(line+word) >= pageWidth:
			fmt.Fprintln(b, line)
			line = rest + word
		default:
			line += " " + word
		}
	}
	fmt.Fprintln(b, line)
}
