package chart

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/clgap/clgap/reports/internal/view"
)

// Plots is a progress chart in pieces, for a page to arrange at any width.
type Plots struct {
	Title    string
	Captions []string
	Cells    []Plot
}

// A Plot is the Drawing of one search. It has no title, so that the page can show all of the label.
type Plot struct {
	Label string
	view  *view.View
	row   *view.Row
}

// AsPlots returns a drawing as plots, or nil if it is no progress chart.
func AsPlots(d Drawing) *Plots {
	whole, ok := d.(*progressChart)
	if !ok {
		return nil
	}
	p := &Plots{Title: whole.above[0].text}
	for _, c := range whole.above[1:] {
		p.Captions = append(p.Captions, c.text)
	}
	p.Captions = append(p.Captions, "A dot is a trial, a cross a bad trial, and the solid line the best so far. "+
		"The dashed lines are tuned (blue) and stock (orange), and the dotted line is "+whole.view.Baseline+".")
	for _, r := range whole.view.Tuned {
		p.Cells = append(p.Cells, Plot{searchLabel(whole.view, r), whole.view, r})
	}
	return p
}

func (p Plot) size() (width, height vg.Length) { return cellWidth, cellHeight }

func (p Plot) draw(c draw.Canvas) {
	fill(c, color.White, c.Rectangle)
	area := rect(valueWidth, axisHeight+gutter/2, cellWidth-gutter, cellHeight-gutter/2)
	drawSearch(c, area, p.view, p.row)
}
