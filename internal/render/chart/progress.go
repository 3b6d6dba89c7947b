package chart

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/clgap/clgap/internal/render/view"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// A cell holds one search: its title, its plot, and the plot's labels.
const (
	cellColumns           = 4
	cellWidth   vg.Length = 205
	cellHeight  vg.Length = 135
	valueWidth  vg.Length = 44
)

var (
	bestLine     = draw.LineStyle{Color: marks[result.Faster].Color, Width: 1.6}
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

// Progress lays out how each search got on.
func Progress(v *view.View) Drawing {
	ch := &progressChart{view: v, columns: min(len(v.Tuned), cellColumns), cellHeight: cellHeight}
	ch.width = max(leastWidth, 2*margin+cellWidth*vg.Length(ch.columns))
	if ch.cellWidth = (ch.width - 2*margin) / vg.Length(ch.columns); ch.columns == 1 {
		ch.cellHeight *= 2
	}
	objective := v.Tuned[0].Search.Objective
	about := "Trials beyond a plot's range are left out."
	if objective == result.Time {
		about = "Log scale. A trial's time is rough; the levels were measured afterwards. " + about
	}
	ch.above = []caption{
		{fmt.Sprintf("Best %s so far against evaluations, on %s", objective, place(v)), bold(pen(13, ink))},
		{about, pen(9, muted)},
	}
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
		area := rect(x+valueWidth, y-ch.cellHeight+axisHeight+gutter/2, x+ch.cellWidth-gutter, y-lineHeight)
		title := bold(pen(9.5, ink))
		name := wording.Join(" · ", r.Kernel, r.Target, ifSeveral(ch.view, r.Compiler))
		c.FillText(title, vg.Point{X: area.Min.X, Y: y - lineHeight/2}, fit(title, name, area.Size().X))
		fill(c, stripe, area)
		ch.drawSearch(c, area, r)
	}
	k := key{c, vg.Point{X: margin, Y: margin + lineHeight/2}}
	k.line(bestLine, "best so far")
	k.mark(trialMark, "trial")
	k.mark(failureMark, "bad trial")
	k.line(stockLine, "stock")
	k.line(baselineLine, fit(pen(8.5, muted), ch.view.Baseline, maxNote/2))
}

// bestSoFar has a value for each trial: NaN until one has succeeded.
func bestSoFar(s *result.Search) []float64 {
	best, values := math.NaN(), make([]float64, len(s.Trials))
	for i, t := range s.Trials {
		if value, ok := trialValue(s, t); ok && (math.IsNaN(best) || value > best == (s.Objective == result.Occupancy)) {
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

func (ch *progressChart) drawSearch(c draw.Canvas, area vg.Rectangle, r *view.Row) {
	s, best := r.Search, bestSoFar(r.Search)
	scale, text := func(x float64) float64 { return x }, func(x float64) string { return strconv.FormatFloat(x, 'f', 0, 64) }
	if s.Objective == result.Time {
		scale, text = math.Log, wording.Time
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, value := range best {
		if !math.IsNaN(value) {
			low, high = min(low, value), max(high, value)
		}
	}
	if low > high || s.Objective == result.Time && !ch.view.Timed {
		c.FillText(pen(9, muted), vg.Point{X: area.Min.X + gutter, Y: area.Max.Y - lineHeight}, "no trial has a value")
		return
	}
	levels := []struct {
		row  *view.Row
		line draw.LineStyle
	}{{r.Stock, stockLine}, {r.Base, baselineLine}}
	for _, level := range levels {
		if value, known := view.Level(s.Objective, level.row); known {
			low, high = min(low, value), max(high, value)
		}
	}
	pad := max((scale(high)-scale(low))/8, 0.02) // so that noise is not blown up
	y := func(value float64) vg.Length {
		return area.Min.Y + area.Size().Y*vg.Length((scale(value)-scale(low)+pad)/(scale(high)-scale(low)+2*pad))
	}
	x := func(trial int) vg.Length {
		return area.Min.X + area.Size().X*(vg.Length(trial)+0.5)/vg.Length(len(best))
	}
	words := pen(8, ink)
	c.FillText(leftward(words), vg.Point{X: area.Min.X - 3, Y: y(low)}, text(low))
	if y(high)-y(low) > 9 {
		c.FillText(leftward(words), vg.Point{X: area.Min.X - 3, Y: y(high)}, text(high))
	}
	c.FillText(words, vg.Point{X: area.Min.X, Y: area.Min.Y - axisHeight/2}, "1")
	c.FillText(leftward(words), vg.Point{X: area.Max.X, Y: area.Min.Y - axisHeight/2}, wording.Count(len(best), "evaluation"))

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
	for _, level := range levels {
		if value, known := view.Level(s.Objective, level.row); known {
			c.StrokeLine2(level.line, area.Min.X, y(value), area.Max.X, y(value))
		}
	}
}
