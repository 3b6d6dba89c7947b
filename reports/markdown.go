package reports

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/grid"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/chart"
	"github.com/clgap/clgap/reports/internal/view"
	"github.com/clgap/clgap/suite/result"
)

func writeMarkdown(b *bytes.Buffer, v *view.View) error {
	writeComment(b, v, "")
	return nil
}

// WriteComment is Write with Markdown: a pull-request comment within GitHub's
// size limit. It links to the chart below imageURL, the address at which the
// caller publishes the saved files, and has a text chart if that is empty.
func WriteComment(w io.Writer, run *result.Run, imageURL string) error {
	if err := CheckImageURL(imageURL); err != nil {
		return err
	}
	return renderThenWrite(w, "markdown report", func(b *bytes.Buffer) error {
		writeComment(b, view.New(run), imageURL)
		return nil
	})
}

func writeComment(b *bytes.Buffer, v *view.View, imageURL string) {
	v = v.Shortened(mostLines)
	out := comment{b, "the run's summary.md has it all"}
	out.section(func(b *bytes.Buffer) { markdownHeadline(b, v) })
	out.section(func(b *bytes.Buffer) { markdownSummaries(b, v) })
	out.section(func(b *bytes.Buffer) { markdownNotable(b, v) })
	out.chart("The chart of the run", imageURL, chartFile, chart.GapText(v))
	out.folded(wording.Join(", ", "Every variant and the set-up", warningCount(v)),
		func(b *bytes.Buffer) { markdownBody(b, v) })
}

func warningCount(v *view.View) string {
	if n := len(v.Warnings()); n > 0 {
		return "with " + wording.Count(n, "warning")
	}
	return ""
}

// markdownNotable lists the failures, and then the largest differences from the baseline.
func markdownNotable(b *bytes.Buffer, v *view.View) {
	const most = 15
	var items []string
	var differing []*view.Row
	for _, r := range v.Rows {
		spills, _ := view.Spills.Change(r)
		switch c := r.Comparison; {
		case r.Failed():
			items = append(items, r.Name()+": "+string(r.Status))
		case c != nil && (c.Verdict == result.Slower || c.Verdict == result.Faster), v.BuildOnly && spills != 0:
			differing = append(differing, r)
		}
	}
	size := func(r *view.Row) float64 {
		if r.Comparison == nil {
			spills, _ := view.Spills.Change(r)
			return math.Abs(float64(spills))
		}
		return math.Abs(math.Log(r.Comparison.Ratio))
	}
	slices.SortStableFunc(differing, func(a, b *view.Row) int { return cmp.Compare(size(b), size(a)) })
	for _, r := range differing {
		if c := r.Comparison; c != nil {
			items = append(items, fmt.Sprintf("%s: %s, %s× (%s to %s)",
				r.Name(), c.Verdict, wording.Ratio(c.Ratio), wording.Ratio(c.Low), wording.Ratio(c.High)))
		} else {
			items = append(items, fmt.Sprintf("%s: spills %s, against %s",
				r.Name(), view.Spills.Text(r), view.Spills.Text(r.Base)))
		}
	}
	if len(items) > most+1 {
		items = append(items[:most], fmt.Sprintf("and %d more", len(items)-most))
	}
	for i, item := range items {
		if i == 0 {
			b.WriteByte('\n')
		}
		fmt.Fprintf(b, "- %s\n", wording.Markdown(item))
	}
}

// writeSummary is the whole run, for a file that lies beside the chart.
func writeSummary(b *bytes.Buffer, v *view.View) error {
	v = v.Shortened(mostLines)
	markdownHeadline(b, v)
	markdownSummaries(b, v)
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
	fmt.Fprintf(b, "**%s** %s\n", wording.Markdown(sentences[0]), wording.Markdown(strings.Join(sentences[1:], " ")))
}

func markdownSummaries(b *bytes.Buffer, v *view.View) {
	summaries := v.SummaryTexts()
	for _, s := range summaries {
		if fmt.Fprintf(b, "\n### %s\n", wording.Markdown(s.Title)); len(s.Columns) > 0 {
			grid.Markdown(b, s.Columns)
		}
		b.WriteByte('\n')
		markdownList(b, s.Facts)
	}
	if len(summaries) > 0 {
		fmt.Fprintf(b, "\n(%s)\n", view.SummaryKey)
	}
}

func markdownBody(b *bytes.Buffer, v *view.View) {
	for _, g := range v.Grids() {
		if g.Title != "" {
			fmt.Fprintf(b, "\n### %s\n", g.Title)
		}
		grid.Markdown(b, g.Columns)
		if g.Key != "" {
			fmt.Fprintf(b, "\n(%s)\n", wording.Markdown(g.Key))
		}
	}
	means, caveats := v.Means()
	markdownFacts(b, "Geometric mean", means)
	for _, caveat := range caveats {
		fmt.Fprintf(b, "\n%s\n", wording.Markdown(caveat))
	}
	markdownFacts(b, "Flag sets", v.Legend())
	for i, f := range v.Failures() {
		if i == 0 {
			b.WriteString("\n### Failures\n")
		}
		fmt.Fprintf(b, "\n%s\n", wording.Markdown(f.Title))
		if len(f.Detail) > 0 { // no text can end this block, as it could a fenced one
			fmt.Fprintf(b, "\n<pre>\n%s\n</pre>\n", wording.HTML(strings.Join(f.Detail, "\n")))
		}
	}
	markdownWarnings(b, v.Warnings())
	markdownFacts(b, "Set-up", v.Setup())
	markdownWinners(b, v)
}

func markdownFacts(b *bytes.Buffer, title string, facts []view.Fact) {
	if len(facts) > 0 {
		fmt.Fprintf(b, "\n### %s\n\n", title)
	}
	markdownList(b, facts)
}

func markdownList(b *bytes.Buffer, facts []view.Fact) {
	for _, f := range facts {
		fmt.Fprintf(b, "- %s\n", wording.Markdown(f.Name+": "+f.Text))
	}
}
