package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
)

// A field is the area where ratios are plotted.
type field struct {
	draw.Canvas
	area      vg.Rectangle
	low, high float64 // the ratios at its edges
	band      tolerance
}

func newField(c draw.Canvas, area vg.Rectangle, rows []row, band tolerance) *field {
	f := &field{Canvas: c, area: area, band: band}
	_, bandHigh := view.Band(band.width)
	f.low, f.high = limits(rows, bandHigh)
	return f
}

func (f *field) ratioX(ratio float64) vg.Length {
	return f.area.Min.X + fieldWidth*vg.Length(along(ratio, f.low, f.high))
}

// along returns where a ratio lies on a log axis, from 0 to 1.
func along(ratio, low, high float64) float64 {
	return min(max((math.Log(ratio)-math.Log(low))/(math.Log(high)-math.Log(low)), 0), 1)
}

// drawBreak marks the end of the axis beyond which a ratio lies, if it does.
func (f *field) drawBreak(ratio float64, y vg.Length) {
	if x := f.ratioX(ratio); ratio > f.high || ratio < f.low {
		if x += 8; ratio > f.high {
			x -= 19
		}
		for _, at := range []vg.Length{x, x + 3} {
			f.StrokeLine2(draw.LineStyle{Color: ink, Width: 0.9}, at-2, y-5, at+2, y+5)
		}
	}
}

// writeRatio writes a ratio to the left or the right of x, or on the inside if it is beyond the axis.
func (f *field) writeRatio(words text.Style, ratio float64, x, y vg.Length, onLeft bool) {
	switch {
	case ratio > f.high:
		x, onLeft = f.area.Max.X-12, true
	case ratio < f.low:
		x, onLeft = f.area.Min.X+12, false
	}
	if x += 4; onLeft {
		x, words = x-8, alignRight(words)
	}
	f.FillText(words, vg.Point{X: x, Y: y}, wording.Ratio(ratio))
}

func (f *field) rowY(i int) vg.Length { return f.area.Max.Y - rowHeight*(vg.Length(i)+0.5) }

func rect(x0, y0, x1, y1 vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: x0, Y: y0}, Max: vg.Point{X: x1, Y: y1}}
}

func background(row int) color.Color {
	if row%2 == 0 {
		return stripe
	}
	return color.White
}

func (f *field) drawStripes(rows int) {
	for i := range rows {
		y := f.rowY(i)
		fill(f.Canvas, background(i), rect(margin-4, y-rowHeight/2, f.Max.X-margin+4, y+rowHeight/2))
	}
}

// drawTick draws a vertical grid line at x, with its label centred below the axis.
func drawTick(c draw.Canvas, x, bottom, top vg.Length, label string) {
	centred := pen(9, ink)
	centred.XAlign = draw.XCenter
	c.StrokeLine2(draw.LineStyle{Color: rule, Width: 0.5}, x, bottom-3, x, top)
	c.FillText(centred, vg.Point{X: x, Y: bottom - axisHeight*0.6}, label)
}

// drawAxis draws the grid, the band, the line at 1 and the axis below them.
func (f *field) drawAxis(s sides) {
	bottom, top := f.area.Min.Y, f.area.Max.Y
	for _, tick := range ratioTicks(f.low, f.high) {
		drawTick(f.Canvas, f.ratioX(tick.Value), bottom, top, tick.Label+"×")
	}
	bandLow, bandHigh := view.Band(f.band.width)
	fill(f.Canvas, shade, rect(f.ratioX(bandLow), bottom, f.ratioX(bandHigh), top))
	one, line := f.ratioX(1), draw.LineStyle{Color: muted, Width: 0.8}
	f.StrokeLine2(line, one, bottom-3, one, top)
	f.StrokeLine2(line, f.area.Min.X, bottom, f.area.Max.X, bottom)

	words, y := pen(9, ink), bottom-axisHeight-lineHeight/2
	name := fit(words, s.one, sideRoom*fieldWidth-gutter-words.Width("slower than  →"))
	f.FillText(alignRight(words), vg.Point{X: one - gutter, Y: y}, "← "+s.below+" than "+name)
	f.FillText(words, vg.Point{X: one + gutter, Y: y}, s.above+" than "+name+" →")
}

func (f *field) drawKey(y vg.Length, withStock bool) {
	k := key{f.Canvas, vg.Point{X: f.area.Min.X, Y: y}}
	if withStock {
		k.at.X = margin
		k.mark(baselineMark, "stock;   tuned:")
	}
	for _, v := range verdicts {
		k.mark(markOf(v), string(v))
	}
	k.mark(failureMark, "failed")
	f.StrokeLine2(draw.LineStyle{Color: muted, Width: 1.2}, k.at.X, y, k.at.X+10, y)
	k.explain("95% interval")
	fill(f.Canvas, shade, rect(k.at.X, y-5, k.at.X+10, y+5))
	k.explain(f.band.name + ", ±" + wording.Percent(f.band.width))
}

func (r row) labelPen() text.Style {
	if r.mean {
		return bold(pen(9.5, ink))
	}
	return pen(9.5, ink)
}

func (r row) notePen() text.Style {
	if r.failed {
		return pen(9, alarm)
	}
	return pen(9, muted)
}

func (f *field) drawRow(i int, r row) {
	y := f.rowY(i)
	f.FillText(r.labelPen(), vg.Point{X: margin, Y: y}, r.label)
	if r.stock > 0 {
		for _, p := range r.points {
			f.StrokeLine2(draw.LineStyle{Color: faint, Width: 0.8}, f.ratioX(r.stock), y, f.ratioX(p.ratio), y)
		}
		f.DrawGlyphNoClip(baselineMark, vg.Point{X: f.ratioX(r.stock), Y: y})
		f.drawBreak(r.stock, y)
	}
	if len(r.points) == 0 {
		return
	}
	least, most := math.Inf(1), 0.0
	left, right := f.area.Max.X, f.area.Min.X
	for n, p := range r.points {
		mark, width, at := markOf(p.verdict), vg.Length(1.2), y
		if len(r.points) > 1 { // small, and in five lanes, so that fewer hide each other
			mark.Radius, width = mark.Radius*0.55, 0.5
			at += vg.Length((2*n+2)%5-2) * rowHeight / 7
		}
		x, x0, x1 := f.ratioX(p.ratio), f.ratioX(p.low), f.ratioX(p.high)
		f.StrokeLine2(draw.LineStyle{Color: mark.Color, Width: width}, x0, at, x1, at)
		f.DrawGlyphNoClip(mark, vg.Point{X: x, Y: at})
		f.drawBreak(p.ratio, y)
		least, most = min(least, p.ratio), max(most, p.ratio)
		left, right = min(left, x0, x-mark.Radius), max(right, x1, x+mark.Radius)
	}
	// A ratio is written on the side away from 1; a folded row has its two extremes.
	words := r.labelPen()
	words.Font.Size = 9
	one, room := f.ratioX(1), words.Width(wording.Ratio(least))+6
	if left > one && left-room < one { // step over the line at 1
		left = one
	}
	if right < one && right+room > one {
		right = one
	}
	if r.stock > 0 { // on the side away from the stock mark
		if x := f.ratioX(r.stock); r.stock >= least {
			f.writeRatio(words, least, min(left, x-baselineMark.Radius), y, true)
		} else {
			f.writeRatio(words, least, max(right, x+baselineMark.Radius), y, false)
		}
		return
	}
	if least < most || least < 1 {
		f.writeRatio(words, least, left, y, true)
	}
	if least < most || least >= 1 {
		f.writeRatio(words, most, right, y, false)
	}
}

func (f *field) drawNote(x vg.Length, i int, r row) {
	y := f.rowY(i)
	if r.failed {
		f.DrawGlyphNoClip(failureMark, vg.Point{X: x + 5, Y: y})
	}
	f.FillText(r.notePen(), vg.Point{X: x + keyIndent, Y: y}, r.note)
}
