// Package chart draws the gap chart: each ratio with its interval, on a log
// axis around 1. For a run that only builds it draws resources instead. A search
// has two more charts: its progress, and the effect of each setting.
package chart

import (
	"bytes"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/clgap/clgap/reports/internal/view"
)

// The layout, in points.
const (
	margin     vg.Length = 16
	gutter     vg.Length = 10
	lineHeight vg.Length = 15
	rowHeight  vg.Length = 19
	axisHeight vg.Length = 18
	fieldWidth vg.Length = 430
	maxLabel   vg.Length = 280
	maxNote    vg.Length = 230
)

// A Drawing is a chart that has been laid out.
type Drawing interface {
	size() (width, height vg.Length)
	draw(draw.Canvas)
}

// Gap lays out the chart that every run has.
func Gap(v *view.View) Drawing {
	if v.BuildOnly {
		return layOutResources(v)
	}
	return layOut(v)
}

// SVG writes a chart.
func SVG(b *bytes.Buffer, ch Drawing) error {
	canvas := vgsvg.New(ch.size())
	ch.draw(draw.New(canvas))
	var svg strings.Builder
	if _, err := canvas.WriteTo(&svg); err != nil {
		return err
	}
	// A viewer without the font falls back on others with the same metrics.
	const family = `style="font-family:Liberation Sans`
	b.WriteString(strings.ReplaceAll(svg.String(), family, family+",Arial,Helvetica,sans-serif"))
	return nil
}

// PNG writes a chart, at a lower resolution if it is very tall.
func PNG(b *bytes.Buffer, ch Drawing) error {
	const dpi, maxPixels = 144, 16000
	width, height := ch.size()
	fitting := int(maxPixels * vg.Inch / height)
	canvas := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(max(1, min(dpi, fitting))))
	ch.draw(draw.New(canvas))
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(b)
	return err
}

// A chart has, from the top: captions; rows with labels to the left of the
// field and notes to its right; and, if any row has a point, an axis and a key.
type chart struct {
	frame
	rows      []row
	whole     []row // before their texts were shortened
	sides     sides
	band      tolerance
	hasPoints bool

	labelWidth, noteWidth vg.Length
}

// sides are the words for below and above 1, and the name of what is at 1.
type sides struct{ below, above, one string }

// A tolerance is the shaded band around ratio 1. A chart of exact figures uses the zero value, and then
// has no legend.
type tolerance struct {
	name  string
	width float64 // on each side, as a fraction
}

// leastEffect returns the band of a run's verdicts.
func leastEffect(v *view.View) tolerance {
	if v.BuildOnly {
		return tolerance{}
	}
	return tolerance{"least effect", v.Run.Method.LeastEffect}
}

func layOut(v *view.View) *chart {
	ch := &chart{rows: rowsOf(v), band: leastEffect(v), sides: sides{"faster", "slower", v.Baseline}}
	ch.addCaptions(v)
	ch.measure()
	return ch
}

func (r row) plotted() bool { return len(r.points) > 0 || r.stock > 0 }

// measure shortens labels and notes to the room available, and computes the chart's size.
func (ch *chart) measure() {
	ch.hasPoints, ch.whole = slices.ContainsFunc(ch.rows, row.plotted), slices.Clone(ch.rows)
	if !math.IsInf(reach(ch.rows), 1) {
		ch.below = append(ch.below, caption{"A mark behind // lies beyond the axis.", pen(9, muted)})
	}
	for i := range ch.rows {
		r := &ch.rows[i]
		r.label = ch.shortLabel(*r)
		ch.labelWidth = max(ch.labelWidth, r.labelPen().Width(r.label))
		if !ch.hasPoints { // the note takes the points' place
			r.note = fit(r.notePen(), r.note, fieldWidth-3*gutter)
		} else if r.note != "" {
			r.note = fit(r.notePen(), r.note, maxNote)
			ch.noteWidth = max(ch.noteWidth, gutter+keyIndent+r.notePen().Width(r.note))
		}
	}
	ch.width = 2*margin + ch.labelWidth + gutter + fieldWidth + ch.noteWidth
	ch.height = 2*margin + gutter + lineHeight*vg.Length(len(ch.above)+len(ch.below)) +
		rowHeight*vg.Length(len(ch.rows))
	if ch.hasPoints {
		ch.height += axisHeight + 2*lineHeight + gutter
	}
}

// shortLabel fits a row's label into its room. If it would then look like another's, it starts where the two differ.
func (ch *chart) shortLabel(r row) string {
	label := fit(r.labelPen(), r.label, maxLabel)
	head, tail, isCut := strings.Cut(label, "…")
	if !isCut {
		return label
	}
	for _, other := range ch.whole {
		if other.label != r.label && strings.HasPrefix(other.label, head) && strings.HasSuffix(other.label, tail) {
			shared := []rune(r.label)
			for len(shared) > 0 && !strings.HasPrefix(other.label, string(shared)) {
				shared = shared[:len(shared)-1]
			}
			return fit(r.labelPen(), "…"+strings.TrimPrefix(r.label, string(shared)), maxLabel)
		}
	}
	return label
}

func (ch *chart) addCaptions(v *view.View) {
	plotted, hasPoints := "", slices.ContainsFunc(ch.rows, row.plotted)
	if hasPoints {
		plotted = "time over " + v.Baseline + "'s, log scale"
	}
	ch.frame = titledFrame(v, v.Run.Device.Name, plotted)
	if !v.Timed {
		ch.above = append(ch.above, caption{v.Tally() + " " + v.Untimed(), pen(10, ink)})
	} else if !hasPoints {
		ch.above = append(ch.above, caption{v.Tally() + " There is no ratio to show.", pen(10, ink)})
	}
	_, caveats := v.Best()
	for _, caveat := range caveats {
		ch.below = append(ch.below, caption{caveat, pen(9, muted)})
	}
}

func (ch *chart) draw(c draw.Canvas) {
	top := ch.drawFrame(c) - gutter
	left := margin + ch.labelWidth + gutter
	area := vg.Rectangle{
		Min: vg.Point{X: left, Y: top - rowHeight*vg.Length(len(ch.rows))},
		Max: vg.Point{X: left + fieldWidth, Y: top},
	}
	f := newField(c, area, ch.rows, ch.band)
	f.drawStripes(len(ch.rows))
	noteLeft := area.Min.X
	if ch.hasPoints {
		noteLeft = area.Max.X + gutter // within the field, its place would be read as a ratio
		f.drawAxis(ch.sides)
		if ch.band != (tolerance{}) {
			f.drawKey(area.Min.Y-axisHeight-1.5*lineHeight-gutter/2,
				slices.ContainsFunc(ch.rows, func(r row) bool { return r.stock > 0 }))
		}
	}
	for i, r := range ch.rows {
		if r.mean && !ch.rows[i-1].mean {
			y := f.rowY(i) + rowHeight/2
			c.StrokeLine2(draw.LineStyle{Color: muted, Width: 0.6}, margin, y, ch.width-margin, y)
		}
		f.drawRow(i, r)
		f.drawNote(noteLeft, i, r)
	}
}

func fill(c draw.Canvas, with color.Color, r vg.Rectangle) {
	c.SetColor(with)
	c.Fill(r.Path())
}
