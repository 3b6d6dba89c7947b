package chart

import (
	"image/color"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
	"github.com/clgap/clgap/suite/result"
)

// A frame is what every chart has: a size, and captions above and below.
type frame struct {
	width, height vg.Length
	above, below  []caption
}

// A caption is a line of text above or below the rows.
type caption struct {
	text  string
	style text.Style
}

// titleCaptions returns a chart's title and the lines of small print below it.
func titleCaptions(title string, subtitles ...string) []caption {
	captions := []caption{{title, bold(pen(13, ink))}}
	for _, line := range subtitles {
		captions = append(captions, caption{line, pen(9, muted)})
	}
	return captions
}

// titledFrame returns a frame whose captions say what was compared, and on what.
func titledFrame(v *view.View, on, plotted string) frame {
	title := v.Baseline
	if names := v.Compared(); len(names) > 0 {
		against := " against "
		if v.Searched() {
			against = ", stock and tuned, against "
		}
		title = strings.Join(names, ", ") + against + title
	}
	subtitle := plotted
	for _, tool := range v.Tools(func(c result.Compiler) string { return c.Version }) {
		subtitle = wording.Join("  ·  ", subtitle, wording.Join(": ", tool.Name, tool.Text))
	}
	f := frame{above: titleCaptions(wording.Join(" on ", title, on), subtitle)}
	if !v.Finished() {
		f.above = append(f.above, caption{v.Progress(), bold(pen(10, alarm))})
	}
	return f
}

func (f *frame) size() (width, height vg.Length) { return f.width, f.height }

// drawFrame draws the background and the captions, and returns where the upper ones end.
func (f *frame) drawFrame(c draw.Canvas) vg.Length {
	fill(c, color.White, c.Rectangle)
	f.drawCaptions(c, f.below, margin+lineHeight*vg.Length(len(f.below)))
	return f.drawCaptions(c, f.above, f.height-margin)
}

// drawCaptions writes downwards from top, and returns where it ended.
func (f *frame) drawCaptions(c draw.Canvas, captions []caption, top vg.Length) vg.Length {
	for _, line := range captions {
		c.FillText(line.style, vg.Point{X: margin, Y: top - lineHeight/2}, fit(line.style, line.text, f.width-2*margin))
		top -= lineHeight
	}
	return top
}

// keyIndent is the room for a symbol before its words.
const keyIndent vg.Length = 13

// A key is a chart's legend. Its entries are drawn from left to right.
type key struct {
	draw.Canvas
	at vg.Point // of the next symbol
}

func (k *key) mark(style draw.GlyphStyle, meaning string) {
	k.DrawGlyphNoClip(style, vg.Point{X: k.at.X + 5, Y: k.at.Y})
	k.explain(meaning)
}

func (k *key) line(style draw.LineStyle, meaning string) {
	k.StrokeLine2(style, k.at.X, k.at.Y, k.at.X+10, k.at.Y)
	k.explain(meaning)
}

// explain writes the meaning of the symbol just drawn, and moves on.
func (k *key) explain(meaning string) {
	words := pen(8.5, muted)
	k.FillText(words, vg.Point{X: k.at.X + keyIndent, Y: k.at.Y}, meaning)
	k.at.X += keyIndent + words.Width(meaning) + gutter
}
