package chart

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
	"github.com/clgap/clgap/suite/result"
)

// A cell holds one search: its title, its plot, and the plot's labels.
const (
	cellColumns           = 4
	cellWidth   vg.Length = 205
	cellHeight  vg.Length = 135
	valueWidth  vg.Length = 44
	labelHeight vg.Length = 9
)

var (
	bestLine     = draw.LineStyle{Color: muted, Width: 1.2}
	tunedLine    = draw.LineStyle{Color: marks[result.Faster].Color, Width: 1.4, Dashes: []vg.Length{6, 2}}
	stockLine    = draw.LineStyle{Color: marks[result.Slower].Color, Width: 1, Dashes: []vg.Length{4, 2}}
	baselineLine = draw.LineStyle{Color: ink, Width: 1, Dashes: []vg.Length{1, 2}}
	trialMark    = draw.GlyphStyle{Color: faint, Radius: 1.3, Shape: draw.CircleGlyph{}}
)

// A progressChart has a small plot for each search: the best value so far against evaluations.
type progressChart struct {
	frame
	view       *view.View
	columns    int
	cellWidth  vg.Length
	cellHeight vg.Length
}

// Progress lays out the chart of each search's best value over its trials.
func Progress(v *view.View) Drawing {
	ch := &progressChart{view: v, columns: min(len(v.Tuned), cellColumns), cellHeight: cellHeight}
	ch.width = max(leastWidth, 2*margin+cellWidth*vg.Length(ch.columns))
	if ch.cellWidth = (ch.width - 2*margin) / vg.Length(ch.columns); ch.columns == 1 {
		ch.cellHeight *= 2
	}
	objective := v.Tuned[0].Search.Objective
	about := []string{"Trials beyond a plot's range are left out."}
	if objective == result.Time {
		about = []string{"Trials are rough, and the best of them can look better than it is. " +
			"The labelled levels were measured afterwards.", "Log scale. " + about[0]}
	}
	ch.above = titleCaptions(fmt.Sprintf("Best %s so far against evaluations, on %s", objective, place(v)), about...)
	lines := (len(v.Tuned) + ch.columns - 1) / ch.columns
	ch.height = 2*margin + gutter + lineHeight*vg.Length(len(ch.above)+1) + ch.cellHeight*vg.Length(lines)
	return ch
}

// place names the device, or the targets.
func place(v *view.View) string {
	if v.BuildOnly {
		return strings.Join(v.Targets(), ", ")
	}
	return v.Run.Device.Name
}

func (ch *progressChart) draw(c draw.Canvas) {
	top := ch.drawFrame(c) - gutter
	for i, r := range ch.view.Tuned {
		x, y := margin+ch.cellWidth*vg.Length(i%ch.columns), top-ch.cellHeight*vg.Length(i/ch.columns)
		ch.drawCell(c, r, x, y)
	}
	k := key{c, vg.Point{X: margin, Y: margin + lineHeight/2}}
	k.line(bestLine, "best trial so far")
	k.mark(trialMark, "trial")
	k.mark(failureMark, "bad trial")
	k.line(tunedLine, "tuned")
	k.line(stockLine, "stock")
	k.line(baselineLine, fit(pen(8.5, muted), ch.view.Baseline, maxNote/2))
}

// drawCell draws a search with its top left corner at x, y.
func (ch *progressChart) drawCell(c draw.Canvas, r *view.Row, x, y vg.Length) {
	area := rect(x+valueWidth, y-ch.cellHeight+axisHeight+gutter/2, x+ch.cellWidth-gutter, y-lineHeight)
	title := bold(pen(9.5, ink))
	name := fit(title, searchLabel(ch.view, r), area.Size().X)
	c.FillText(title, vg.Point{X: area.Min.X, Y: y - lineHeight/2}, name)
	drawSearch(c, area, ch.view, r)
}

// bestSoFar has a value for each trial: NaN until one has succeeded.
func bestSoFar(s *result.Search) []float64 {
	best, values := math.NaN(), make([]float64, len(s.Trials))
	for i, t := range s.Trials {
		if value, ok := trialValue(s, t); ok &&
			(math.IsNaN(best) || value > best == (s.Objective == result.Occupancy)) {
			best = value
		}
		values[i] = best
	}
	return values
}

func trialValue(s *result.Search, t result.Trial) (value float64, ok bool) {
	if t.Value == nil || t.Status != result.OK || s.Objective == result.Time && !(*t.Value > 0) {
		return 0, false
	}
	return *t.Value, true
}

// A level is a value measured after the search, drawn as a horizontal line. Only levels are labelled,
// because the best of many rough trials is too optimistic to quote.
type level struct {
	value float64
	line  draw.LineStyle
}

// levelsOf returns the known levels of a tuned row. If two labels would overlap, only the earlier level is
// labelled.
func levelsOf(r *view.Row) (levels []level) {
	add := func(of *view.Row, line draw.LineStyle) {
		if value, known := view.Level(r.Search.Objective, of); known {
			levels = append(levels, level{value, line})
		}
	}
	add(r, tunedLine)
	add(r.Stock, stockLine)
	add(r.Base, baselineLine)
	return levels
}

func drawSearch(c draw.Canvas, area vg.Rectangle, v *view.View, r *view.Row) {
	fill(c, stripe, area)
	s, best := r.Search, bestSoFar(r.Search)
	scale := func(x float64) float64 { return x }
	text := func(x float64) string { return strconv.FormatFloat(x, 'f', 0, 64) }
	if s.Objective == result.Time {
		scale, text = math.Log, wording.Time
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, value := range best {
		if !math.IsNaN(value) {
			low, high = min(low, value), max(high, value)
		}
	}
	if low > high || s.Objective == result.Time && !v.Timed {
		c.FillText(pen(9, muted), vg.Point{X: area.Min.X + gutter, Y: area.Max.Y - lineHeight}, "no trial has a value")
		return
	}
	levels := levelsOf(r)
	for _, l := range levels {
		low, high = min(low, l.value), max(high, l.value)
	}
	pad := max((scale(high)-scale(low))/8, 0.02) // so that noise is not blown up
	y := func(value float64) vg.Length {
		return area.Min.Y + area.Size().Y*vg.Length((scale(value)-scale(low)+pad)/(scale(high)-scale(low)+2*pad))
	}
	x := func(trial int) vg.Length {
		return area.Min.X + area.Size().X*(vg.Length(trial)+0.5)/vg.Length(len(best))
	}
	words := pen(8, ink)
	c.FillText(words, vg.Point{X: area.Min.X, Y: area.Min.Y - axisHeight/2}, "1")
	c.FillText(alignRight(words), vg.Point{X: area.Max.X, Y: area.Min.Y - axisHeight/2},
		wording.Count(len(best), "evaluation"))

	var steps []vg.Point
	for i, t := range s.Trials {
		if value, ok := trialValue(s, t); ok && y(value) > area.Min.Y && y(value) < area.Max.Y {
			c.DrawGlyphNoClip(trialMark, vg.Point{X: x(i), Y: y(value)})
		} else if t.Status != result.OK {
			small := failureMark
			small.Radius = 1.6
			c.DrawGlyphNoClip(small, vg.Point{X: x(i), Y: area.Max.Y - 3})
		}
		if !math.IsNaN(best[i]) {
			steps = append(steps, vg.Point{X: x(i), Y: y(best[i])}, vg.Point{X: min(x(i+1), area.Max.X), Y: y(best[i])})
		}
	}
	c.StrokeLines(bestLine, steps)
	var labelled []vg.Length
	for _, l := range levels {
		at := y(l.value)
		c.StrokeLine2(l.line, area.Min.X, at, area.Max.X, at)
		if !slices.ContainsFunc(labelled, func(other vg.Length) bool { return max(at-other, other-at) < labelHeight }) {
			c.FillText(alignRight(pen(8, l.line.Color)), vg.Point{X: area.Min.X - 3, Y: at}, text(l.value))
			labelled = append(labelled, at)
		}
	}
}
