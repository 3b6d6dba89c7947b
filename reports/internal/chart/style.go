package chart

import (
	"image/color"
	"unicode/utf8"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

var (
	ink     = color.Gray{0x20}
	muted   = color.Gray{0x60}
	faint   = color.Gray{0xa8}
	rule    = color.Gray{0xdd}
	stripe  = color.Gray{0xf6}
	heading = color.Gray{0xee}
	shade   = color.NRGBA{0x70, 0x80, 0x90, 0x30}
	alarm   = color.RGBA{0xa0, 0x1a, 0x58, 0xff}
)

var verdicts = []result.Verdict{result.Faster, result.Same, result.Inconclusive, result.Slower}

// marks tell the verdicts apart by shape as well as by colour. Blue and
// vermilion stay distinct under the common kinds of colour blindness.
var marks = map[result.Verdict]draw.GlyphStyle{
	result.Faster:       {Color: color.RGBA{0x00, 0x72, 0xb2, 0xff}, Radius: 4, Shape: arrowhead(-1)},
	result.Slower:       {Color: color.RGBA{0xd5, 0x5e, 0x00, 0xff}, Radius: 4, Shape: arrowhead(+1)},
	result.Same:         {Color: color.Gray{0x40}, Radius: 3, Shape: draw.CircleGlyph{}},
	result.Inconclusive: {Color: color.Gray{0x70}, Radius: 3.3, Shape: draw.SquareGlyph{}},
}

func markOf(v result.Verdict) draw.GlyphStyle {
	if mark, ok := marks[v]; ok {
		return mark
	}
	return marks[result.Inconclusive]
}

var failureMark = draw.GlyphStyle{Color: alarm, Radius: 3, Shape: cross{}}

// A cross is an X-shaped glyph with thicker lines than gonum's.
type cross struct{}

func (cross) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	line, r := draw.LineStyle{Color: style.Color, Width: 1.3}, style.Radius
	c.StrokeLine2(line, at.X-r, at.Y-r, at.X+r, at.Y+r)
	c.StrokeLine2(line, at.X-r, at.Y+r, at.X+r, at.Y-r)
}

// An arrowhead points left (-1) or right (+1).
type arrowhead vg.Length

func (a arrowhead) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r, dx := style.Radius, style.Radius*vg.Length(a)
	c.FillPolygon(style.Color, []vg.Point{
		{X: at.X + dx, Y: at.Y}, {X: at.X - dx*0.7, Y: at.Y + r}, {X: at.X - dx*0.7, Y: at.Y - r},
	})
}

// pen returns a style whose text starts at its point and is centred on its height.
func pen(size vg.Length, c color.Color) text.Style {
	return text.Style{
		Color:   c,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		YAlign:  -0.42, // the middle of the lower-case letters, not of the line
		Handler: plot.DefaultTextHandler,
	}
}

func bold(s text.Style) text.Style {
	s.Font.Weight = xfont.WeightBold
	return s
}

// alignRight returns s with its text aligned right.
func alignRight(s text.Style) text.Style {
	s.XAlign = draw.XRight
	return s
}

// fit makes s printable, and short enough to be at most width wide.
func fit(style text.Style, s string, width vg.Length) string {
	const longest = 300 // more characters than any width here holds
	whole := wording.Line(s)
	s = wording.Shorten(whole, longest)
	for n := utf8.RuneCountInString(s); n > 1 && style.Width(s) > width; n-- {
		s = wording.Shorten(whole, n-1)
	}
	return s
}
