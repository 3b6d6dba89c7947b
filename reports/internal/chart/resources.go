package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
	"github.com/clgap/clgap/suite/result"
)

// A panel has an axis of panelWidth, and the figures in writing to its right.
const (
	panelWidth   vg.Length = 140
	figuresWidth vg.Length = 78
	leastWidth   vg.Length = 560 // of the chart, for its captions and key
)

var baselineMark = draw.GlyphStyle{Color: muted, Radius: 4.2, Shape: draw.RingGlyph{}}

// A resourceChart stands in for the gap chart of a run that only builds. It has
// a block of rows for each target, and a panel for each figure.
type resourceChart struct {
	frame
	view   *view.View
	rows   []resourceRow
	panels []panel

	labelWidth, noteWidth vg.Length
}

// A resourceRow shows one or more variants. A resourceRow without variants is a target's heading.
type resourceRow struct {
	label, note string
	variants    []*view.Row
}

// A panel plots one figure on an axis from 0.
type panel struct {
	view.Figure
	title string
	most  int
	left  vg.Length
}

func (p panel) x(n int) vg.Length { return p.left + panelWidth*vg.Length(max(n, 0))/vg.Length(p.most) }

func layOutResources(v *view.View) *resourceChart {
	ch := &resourceChart{view: v, rows: resourceRows(v), frame: titledFrame(v, strings.Join(v.Targets(), ", "), "")}
	ch.above = append(ch.above, caption{v.Tally() + " " + v.Untimed(), pen(10, ink)})
	for i := range ch.rows {
		r := &ch.rows[i]
		r.label, r.note = fit(bold(pen(9.5, ink)), r.label, maxLabel), fit(pen(9, alarm), r.note, maxNote)
		ch.labelWidth = max(ch.labelWidth, bold(pen(9.5, ink)).Width(r.label))
		if r.note != "" {
			ch.noteWidth = max(ch.noteWidth, keyIndent+pen(9, alarm).Width(r.note))
		}
	}
	right := margin + ch.labelWidth + 2*gutter
	for _, p := range []panel{
		{Figure: view.Registers, title: "registers per work-item"},
		{Figure: view.Occupancy, title: "occupancy (waves per SIMD)"},
		{Figure: view.Instructions, title: "instructions"},
	} {
		for _, r := range v.Rows {
			n, _ := p.Of(r)
			p.most = max(p.most, n)
		}
		if p.left = right; p.most > 0 {
			ch.panels = append(ch.panels, p)
			right += panelWidth + figuresWidth + gutter
		}
	}
	ch.width = max(right+ch.noteWidth+margin, leastWidth)
	ch.height = 2*margin + gutter + lineHeight*vg.Length(len(ch.above)+2) +
		rowHeight*vg.Length(len(ch.rows)) + axisHeight
	return ch
}

// resourceRows folds variants as the gap chart does.
func resourceRows(v *view.View) (rows []resourceRow) {
	several := len(v.Compared()) > 1
	for _, target := range view.GroupBy(v.Lines, func(r *view.Row) string { return r.Target }) {
		rows = append(rows, resourceRow{label: target.Key})
		for _, g := range view.GroupBy(target.Rows, kernelAndCompiler) {
			compiler := ""
			if several {
				compiler = g.Rows[0].Compiler
			}
			if n := len(g.Rows); folds(n, v) {
				failed := slices.DeleteFunc(slices.Clone(g.Rows), func(r *view.Row) bool { return !r.Failed() })
				label := fmt.Sprintf("%s (%d variants)", wording.Join(" · ", g.Rows[0].Kernel, compiler), n)
				note := view.CountStatuses(failed)
				for _, r := range g.Rows {
					note = cmp.Or(note, v.FailureNote(r)) // of a baseline, where no variant failed
				}
				rows = append(rows, resourceRow{label, note, g.Rows})
				continue
			}
			for _, r := range g.Rows {
				rows = append(rows, resourceRow{wording.Join(" · ", variantLabel(r, compiler), r.RelaxedLabel()),
					v.FailureNote(r), []*view.Row{r}})
			}
		}
	}
	return rows
}

func (ch *resourceChart) draw(c draw.Canvas) {
	top := ch.drawFrame(c) - gutter - lineHeight
	bottom := top - rowHeight*vg.Length(len(ch.rows))
	rowY := func(i int) vg.Length { return top - rowHeight*(vg.Length(i)+0.5) }
	for i, r := range ch.rows {
		if r.variants == nil {
			fill(c, heading, rect(margin-4, rowY(i)-rowHeight/2, ch.width-margin+4, rowY(i)+rowHeight/2))
		}
	}
	for _, p := range ch.panels {
		p.drawAxis(c, bottom, top)
	}
	for i, r := range ch.rows {
		y := rowY(i)
		if r.variants == nil {
			c.FillText(bold(pen(9.5, ink)), vg.Point{X: margin, Y: y}, r.label)
			continue
		}
		c.FillText(pen(9.5, ink), vg.Point{X: margin + gutter, Y: y}, r.label)
		for _, p := range ch.panels {
			p.drawRow(c, y, r.variants)
		}
		if x := ch.width - margin - ch.noteWidth; r.note != "" {
			c.DrawGlyphNoClip(failureMark, vg.Point{X: x + 5, Y: y})
			c.FillText(pen(9, alarm), vg.Point{X: x + keyIndent, Y: y}, r.note)
		}
	}
	k := key{c, vg.Point{X: margin, Y: margin + lineHeight/2}}
	k.mark(baselineMark, fit(pen(8.5, muted), ch.view.Baseline, maxNote/2))
	k.mark(failureMark, "one side not built")
	if len(ch.view.Sets) > 0 { // the longest words come last, so that a viewer's wider font covers nothing
		k.mark(changeMark(view.Registers, -1), "better")
		k.mark(changeMark(view.Registers, +1), "worse")
		k.mark(changeMark(view.Registers, 0), "the same, or not compared")
	}
}

func (p panel) drawAxis(c draw.Canvas, bottom, top vg.Length) {
	c.FillText(bold(pen(9, ink)), vg.Point{X: p.left, Y: top + lineHeight/2}, p.title)
	for _, tick := range (plot.DefaultTicks{}).Ticks(0, float64(p.most)) {
		if n := int(tick.Value); !tick.IsMinor() && float64(n) == tick.Value {
			drawTick(c, p.x(n), bottom, top, strconv.Itoa(n))
		}
	}
	c.StrokeLine2(draw.LineStyle{Color: muted, Width: 0.8}, p.left, bottom, p.left+panelWidth, bottom)
}

func (p panel) drawRow(c draw.Canvas, y vg.Length, variants []*view.Row) {
	var figures []int
	for _, r := range variants {
		base, hasBase := p.Of(r.Base)
		if hasBase {
			c.DrawGlyphNoClip(baselineMark, vg.Point{X: p.x(base), Y: y})
		}
		own, hasOwn := p.Of(r)
		if !hasOwn {
			continue
		}
		if figures = append(figures, own); r.IsBaseline() {
			continue
		}
		change, _ := p.Change(r)
		mark := changeMark(p.Figure, change)
		if change != 0 {
			c.StrokeLine2(draw.LineStyle{Color: mark.Color, Width: 1.2}, p.x(base), y, p.x(own), y)
		}
		c.DrawGlyphNoClip(mark, vg.Point{X: p.x(own), Y: y})
	}
	text := p.Difference(variants[0])
	if len(variants) > 1 && len(figures) > 0 {
		text = strconv.Itoa(slices.Min(figures))
		if most := slices.Max(figures); most > slices.Min(figures) {
			text += fmt.Sprint(" to ", most)
		}
	}
	c.FillText(pen(9, ink), vg.Point{X: p.left + panelWidth + gutter, Y: y},
		fit(pen(9, ink), text, figuresWidth-gutter))
}

// changeMark tells better from worse by shape as well as by colour.
func changeMark(f view.Figure, change int) draw.GlyphStyle {
	switch {
	case change == 0:
		return draw.GlyphStyle{Color: marks[result.Same].Color, Radius: 2.2, Shape: draw.CircleGlyph{}}
	case change > 0 == f.MoreIsBetter:
		return draw.GlyphStyle{Color: marks[result.Faster].Color, Radius: 3.2, Shape: draw.BoxGlyph{}}
	}
	return draw.GlyphStyle{Color: marks[result.Slower].Color, Radius: 3.6, Shape: draw.PyramidGlyph{}}
}
