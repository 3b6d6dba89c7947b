package reports

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/clgap/clgap/internal/change"
	"github.com/clgap/clgap/internal/grid"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/chart"
	"github.com/clgap/clgap/suite/result"
)

const changesChart = "compare"

// WriteChanges renders a comparison of two runs as Table,
// JSON, Markdown, CSV or HTML. For imageURL, see WriteComment.
func WriteChanges(w io.Writer, r *change.Report, f Format, imageURL string) error {
	var render func(*bytes.Buffer) error
	switch c := newChanges(r); f {
	case Table:
		render = c.writeTable
	case JSON:
		render = c.writeJSON
	case CSV:
		render = c.writeCSV
	case HTML:
		render = c.writeHTML
	case Markdown:
		render = func(b *bytes.Buffer) error {
			c.writeComment(b, imageURL)
			return CheckImageURL(imageURL)
		}
	default:
		return fmt.Errorf("a comparison has no %s format; choose table, json, markdown, csv or html", f)
	}
	return renderThenWrite(w, string(f)+" comparison", render)
}

// SaveChanges writes compare.svg, .png, .html and .json into dir, which it creates if need be.
func SaveChanges(dir string, r *change.Report) error {
	c := newChanges(r)
	return saveFiles(dir, "comparison", append(chartFiles(changesChart, c.drawing()),
		file{changesChart + ".html", c.writeHTML}, file{spec.ComparisonFile, c.writeJSON}))
}

func (c changes) drawing() chart.Drawing {
	return chart.Changes(c.verdict(), c.New.Name+" against "+c.Old.Name, c.Threshold, c.chartRows())
}

func (c changes) chartRows() (rows []chart.Change) {
	marks := map[change.Kind]result.Verdict{
		change.Slower: result.Slower, change.Faster: result.Faster,
		change.Same: result.Same, change.Unchanged: result.Same,
	}
	for _, r := range c.Rows {
		row := chart.Change{Label: c.name(r), Note: c.note(r),
			Failed: r.Verdict.Regression() && r.Time == nil, Verdict: marks[r.Verdict]}
		if t := r.Time; t != nil {
			row.Ratio, row.Low, row.High = t.Ratio, t.Low, t.High
		}
		rows = append(rows, row)
	}
	return rows
}

func (c changes) writeTable(b *bytes.Buffer) error {
	grid.Wrap(b, "", "  ", c.verdict())
	grid.Wrap(b, "", "  ", c.tally())
	if len(c.Rows) > 0 {
		b.WriteByte('\n')
		if err := grid.Terminal(b, c.columns(c.Rows)); err != nil {
			return err
		}
	}
	terminalFacts(b, "Failures", c.failures())
	terminalWarnings(b, c.Warnings)
	terminalFacts(b, "Set-up", c.setup())
	return nil
}

func (c changes) writeComment(b *bytes.Buffer, imageURL string) {
	quiet := slices.IndexFunc(c.Rows, func(r change.Row) bool { return !notable(r.Verdict) })
	if quiet < 0 {
		quiet = len(c.Rows)
	}
	grid := func(b *bytes.Buffer, rows []change.Row) {
		if len(rows) > 0 {
			grid.Markdown(b, c.columns(rows))
		}
	}
	out := comment{b, "`clgap compare` prints it all as a table"}
	out.section(func(b *bytes.Buffer) {
		fmt.Fprintf(b, "**%s** %s\n", wording.Markdown(c.verdict()), wording.Markdown(c.tally()))
	})
	out.section(func(b *bytes.Buffer) { grid(b, c.Rows[:quiet]) })
	out.section(func(b *bytes.Buffer) { markdownWarnings(b, c.Warnings) })
	out.chart("The chart of the changes", imageURL, changesChart+".png", chart.ChangesText(c.chartRows()))
	out.folded("Set-up and the other variants", func(b *bytes.Buffer) {
		markdownFacts(b, "Set-up", c.setup())
		markdownFacts(b, "Failures", c.failures())
		if quiet < len(c.Rows) {
			b.WriteString("\n### Other variants\n")
		}
		grid(b, c.Rows[quiet:])
	})
}

// notable reports whether a comment shows the verdict outside its collapsed section.
func notable(v change.Kind) bool {
	return slices.Index(change.Kinds, v) <= slices.Index(change.Kinds, change.Removed)
}
