package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
	"github.com/clgap/clgap/suite/result"
)

// A Change is one variant's line in the chart of two runs.
type Change struct {
	Label, Note      string
	Failed           bool
	Ratio, Low, High float64 // 0 where there is no time
	Verdict          result.Verdict
}

// Changes lays out the ratios of new to old times, with the threshold as a band. It shows at most the
// first maxRows changes.
func Changes(title, subtitle string, threshold float64, changes []Change) Drawing {
	ch := &chart{band: tolerance{"threshold", threshold}, sides: sides{"faster", "slower", "before"}}
	ch.rows = changeRows(changes[:min(len(changes), maxRows)])
	ch.above = titleCaptions(title, subtitle)
	if n := len(changes) - len(ch.rows); n > 0 {
		ch.below = []caption{{"Not shown: " + wording.Count(n, "variant") + ".", pen(9, muted)}}
	}
	ch.measure()
	return ch
}

func changeRows(changes []Change) (rows []row) {
	for _, c := range changes {
		r := row{label: c.Label, note: c.Note, failed: c.Failed}
		if c.Ratio > 0 {
			r.points = []point{{c.Ratio, c.Low, c.High, c.Verdict}}
		}
		rows = append(rows, r)
	}
	return rows
}

// ChangesText is Changes as lines of text, or nil if there is no ratio.
func ChangesText(changes []Change) []string { return textChart(changeRows(changes)) }

// GapText is the gap chart as lines of text, or nil if there is no ratio. A
// row of several variants shows its fastest and its slowest.
func GapText(v *view.View) []string {
	if v.BuildOnly {
		return nil
	}
	var rows []row
	for _, r := range rowsOf(v) {
		if len(r.points) < 2 {
			rows = append(rows, r)
			continue
		}
		rows = append(rows,
			row{label: r.label + ", fastest", points: []point{slices.MinFunc(r.points, byRatio)}},
			row{label: r.label + ", slowest", points: []point{slices.MaxFunc(r.points, byRatio)}})
	}
	return textChart(rows)
}

// textChart draws a bar from 1 to each row's ratio, on a log scale.
func textChart(rows []row) []string {
	const half, widestLabel = 16, 40
	rows = slices.DeleteFunc(rows, func(r row) bool { return len(r.points) == 0 })
	if len(rows) == 0 {
		return nil
	}
	hidden := 0
	if len(rows) > maxRows {
		all := len(rows)
		rows = slices.Concat(rows[:maxRows], slices.DeleteFunc(rows[maxRows:], func(r row) bool { return !r.mean }))
		hidden = all - len(rows)
	}
	width, reach := 0, math.Log(1.25) // so that noise does not fill the chart
	for i, r := range rows {
		rows[i].label = wording.Shorten(wording.Line(r.label), widestLabel)
		width, reach = max(width, len([]rune(rows[i].label))), max(reach, math.Abs(math.Log(r.points[0].ratio)))
	}
	line := func(label, left, right, ratio string) string {
		return strings.TrimRight(fmt.Sprintf(" %-*s %*s│%-*s %s", width, label, half, left, half, right, ratio), " ")
	}
	lines := []string{line("", "← faster ", " slower →", "")}
	for _, r := range rows {
		p := r.points[0]
		left, right := "", strings.Repeat("█", int(math.Round(half*math.Abs(math.Log(p.ratio))/reach)))
		if p.verdict != result.Faster && p.verdict != result.Slower {
			right = strings.ReplaceAll(right, "█", "░")
		}
		if p.ratio < 1 {
			left, right = right, left
		}
		lines = append(lines, line(r.label, left, right, wording.Ratio(p.ratio)+"×"))
	}
	if hidden > 0 {
		lines = append(lines, " and "+wording.Count(hidden, "more row"))
	}
	return append(lines, " log scale; █ faster or slower, ░ not shown to be")
}
