package reports

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/clgap/clgap/internal/grid"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
)

// mostLines bounds the tables and the chart of a build of whole files, which may have thousands of kernels.
const mostLines = 60

func writeTable(b *bytes.Buffer, v *view.View) error {
	v = v.Shortened(mostLines)
	for _, sentence := range v.Headline() {
		grid.Wrap(b, "", "  ", sentence)
	}
	for _, g := range v.Grids() {
		b.WriteByte('\n')
		if g.Title != "" {
			fmt.Fprintln(b, g.Title)
		}
		if err := grid.Terminal(b, g.Columns); err != nil {
			return err
		}
		if g.Key != "" {
			grid.Wrap(b, "", "", "("+g.Key+")")
		}
	}
	if err := terminalSummaries(b, v.SummaryTexts()); err != nil {
		return err
	}
	means, caveats := v.Means()
	terminalFacts(b, "Geometric mean", means)
	for _, caveat := range caveats {
		grid.Wrap(b, "  ", "  ", caveat)
	}
	terminalFacts(b, "Flag sets", v.Legend())
	for i, f := range v.Failures() {
		if i == 0 {
			b.WriteString("\nFailures\n")
		}
		grid.Wrap(b, "  ", "    ", f.Title)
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

func terminalSummaries(b *bytes.Buffer, summaries []view.SummaryText) error {
	for _, s := range summaries {
		fmt.Fprintf(b, "\n%s\n", wording.Line(s.Title))
		if len(s.Columns) > 0 {
			if err := grid.Terminal(b, s.Columns); err != nil {
				return err
			}
		}
		terminalList(b, s.Facts)
	}
	if len(summaries) > 0 {
		grid.Wrap(b, "", "", "("+view.SummaryKey+")")
	}
	return nil
}

func terminalWarnings(b *bytes.Buffer, warnings []string) {
	if len(warnings) > 0 {
		b.WriteString("\nWarnings\n")
	}
	for _, warning := range warnings {
		grid.Wrap(b, "  ", "    ", warning)
	}
}

// terminalFacts writes a section of aligned names and texts, if there are any.
func terminalFacts(b *bytes.Buffer, title string, facts []view.Fact) {
	if len(facts) == 0 {
		return
	}
	fmt.Fprintf(b, "\n%s\n", title)
	terminalList(b, facts)
}

func terminalList(b *bytes.Buffer, facts []view.Fact) {
	width := 0
	for _, f := range facts {
		width = max(width, utf8.RuneCountInString(wording.Line(f.Name)))
	}
	for _, f := range facts {
		grid.Wrap(b, fmt.Sprintf("  %-*s  ", width, wording.Line(f.Name)), strings.Repeat(" ", width+4), f.Text)
	}
}
