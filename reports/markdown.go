package reports

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/clgap/clgap/internal/plain"
	"github.com/clgap/clgap/reports/internal/view"
)

func writeMarkdown(b *bytes.Buffer, v *view.View) error {
	markdownHeadline(b, v)
	markdownBody(b, v)
	return nil
}

// writeSummary is writeMarkdown for a file that lies beside the chart.
func writeSummary(b *bytes.Buffer, v *view.View) error {
	markdownHeadline(b, v)
	subject := "gap"
	if v.BuildOnly {
		subject = "resource"
	}
	fmt.Fprintf(b, "\n![The %s chart](%s)\n", subject, chartFile)
	if v.Searched() {
		b.WriteString("\nSee also [how each search went](search.png) and [what each setting is worth](flags.png).\n")
	}
	markdownBody(b, v)
	return nil
}

func markdownHeadline(b *bytes.Buffer, v *view.View) {
	sentences := v.Headline()
	fmt.Fprintf(b, "**%s** %s\n", plain.Markdown(sentences[0]), plain.Markdown(strings.Join(sentences[1:], " ")))
}

func markdownBody(b *bytes.Buffer, v *view.View) {
	for _, g := range v.Grids() {
		if g.Title != "" {
			fmt.Fprintf(b, "\n### %s\n", g.Title)
		}
		markdownGrid(b, g.Columns)
		if g.Key != "" {
			fmt.Fprintf(b, "\n(%s)\n", plain.Markdown(g.Key))
		}
	}
	means, caveats := v.Means()
	markdownFacts(b, "Geometric mean", means)
	for _, caveat := range caveats {
		fmt.Fprintf(b, "\n%s\n", plain.Markdown(caveat))
	}
	markdownFacts(b, "Flag sets", v.Legend())
	for i, f := range v.Failures() {
		if i == 0 {
			b.WriteString("\n### Failures\n")
		}
		fmt.Fprintf(b, "\n%s\n", plain.Markdown(f.Title))
		if len(f.Detail) > 0 { // no text can end this block, as it could a fenced one
			fmt.Fprintf(b, "\n<pre>\n%s\n</pre>\n", plain.HTML(strings.Join(f.Detail, "\n")))
		}
	}
	for i, warning := range v.Warnings() {
		if i == 0 {
			b.WriteString("\n### Warnings\n\n")
		}
		fmt.Fprintf(b, "- %s\n", plain.Markdown(warning))
	}
	markdownFacts(b, "Set-up", v.Setup())
	markdownWinners(b, v)
}

func markdownGrid(b *bytes.Buffer, columns []view.Column) {
	b.WriteByte('\n')
	for i, line := range view.Transpose(columns, plain.Markdown) {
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

func markdownFacts(b *bytes.Buffer, title string, facts []view.Fact) {
	if len(facts) > 0 {
		fmt.Fprintf(b, "\n### %s\n\n", title)
	}
	for _, f := range facts {
		fmt.Fprintf(b, "- %s\n", plain.Markdown(f.Name+": "+f.Text))
	}
}
