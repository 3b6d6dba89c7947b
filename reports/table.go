package reports

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter"
	tablerenderer "github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
)

// pageWidth is where prose is wrapped. A line of the table is never wrapped or
// cut, so that it can be searched for and tells its variant from the others.
const pageWidth = 110

func writeTable(b *bytes.Buffer, v *view.View) error {
	for _, sentence := range v.Headline() {
		wrap(b, "", "  ", sentence)
	}
	for _, g := range v.Grids() {
		b.WriteByte('\n')
		if g.Title != "" {
			fmt.Fprintln(b, g.Title)
		}
		if err := terminalGrid(b, g.Columns); err != nil {
			return err
		}
		if g.Key != "" {
			wrap(b, "", "", "("+g.Key+")")
		}
	}
	means, caveats := v.Means()
	terminalFacts(b, "Geometric mean", means)
	for _, caveat := range caveats {
		wrap(b, "  ", "  ", caveat)
	}
	terminalFacts(b, "Flag sets", v.Legend())
	for i, f := range v.Failures() {
		if i == 0 {
			b.WriteString("\nFailures\n")
		}
		wrap(b, "  ", "    ", f.Title)
		for _, line := range f.Detail {
			fmt.Fprintf(b, "      %s\n", line)
		}
	}
	terminalWarnings(b, v.Warnings())
	terminalFacts(b, "Set-up", v.Setup())
	terminalWinners(b, v)
	if !v.Finished() { // again, as the top of a long table scrolls away
		fmt.Fprintf(b, "\n%s\n", v.Progress())
	}
	return nil
}

func terminalGrid(b *bytes.Buffer, columns []view.Column) error {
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
	lines := view.Transpose(columns, wording.Line)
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

func terminalWarnings(b *bytes.Buffer, warnings []string) {
	if len(warnings) > 0 {
		b.WriteString("\nWarnings\n")
	}
	for _, warning := range warnings {
		wrap(b, "  ", "    ", warning)
	}
}

// terminalFacts writes a section of aligned names and texts, if there are any.
func terminalFacts(b *bytes.Buffer, title string, facts []view.Fact) {
	if len(facts) == 0 {
		return
	}
	fmt.Fprintf(b, "\n%s\n", title)
	width := 0
	for _, f := range facts {
		width = max(width, utf8.RuneCountInString(wording.Line(f.Name)))
	}
	for _, f := range facts {
		wrap(b, fmt.Sprintf("  %-*s  ", width, wording.Line(f.Name)), strings.Repeat(" ", width+4), f.Text)
	}
}

// wrap writes text in lines of pageWidth. The first line starts with the prefix first, and the others with
// rest.
func wrap(b *bytes.Buffer, first, rest, text string) {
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
