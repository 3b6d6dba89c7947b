package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
	"github.com/clgap/clgap/suite/result"
)

// Strips is a chart of ratios for a page to lay out at any width. Places are percentages along the axis.
type Strips struct {
	Title, Below, Above string
	Captions            []string
	One, Band, BandSize float64
	Ticks               []Mark
	Rows                []Strip
}

// A Strip is one row.
type Strip struct {
	Label, Note, Values string
	Failed, Mean        bool
	Marks               []Mark
}

// A Mark is a ratio with its interval. Its Class is its verdict, or "stock".
type Mark struct {
	At, Low, High float64
	Class, Text   string
	// Break is the place of the sign that it lies beyond the axis, or 0.
	Break float64
}

// AsStrips returns a drawing as strips, or nil if it is no chart of ratios.
func AsStrips(d Drawing) *Strips {
	ch, ok := d.(*chart)
	if !ok || !ch.hasPoints {
		return nil
	}
	bandLow, bandHigh := view.Band(ch.band.width)
	low, high := limits(ch.whole, bandHigh)
	at := func(ratio float64) float64 { return float64(int(1000*along(ratio, low, high))) / 10 }
	s := &Strips{Title: ch.above[0].text, One: at(1), Band: at(bandLow), BandSize: at(bandHigh) - at(bandLow),
		Below: ch.sides.below, Above: ch.sides.above + " than " + ch.sides.one}
	for _, c := range slices.Concat(ch.above[1:], ch.below) {
		s.Captions = append(s.Captions, c.text)
	}
	if slices.ContainsFunc(ch.whole, func(r row) bool { return r.stock > 0 }) {
		s.Captions = append(s.Captions, "A grey ring is the stock variant.")
	}
	for _, tick := range ratioTicks(low, high) { // a phone has room for few
		x := at(tick.Value)
		isNear := func(m Mark) bool { return x-m.At < 16 }
		if tick.Value == 1 || (x < s.One-16 || x > s.One+16) && !slices.ContainsFunc(s.Ticks, isNear) {
			s.Ticks = append(s.Ticks, Mark{At: x, Text: tick.Label + "×"})
		}
	}
	mark := func(p point, class, text string) Mark {
		m := Mark{At: at(p.ratio), Low: at(p.low), High: at(p.high), Class: class, Text: text}
		if p.ratio > high || p.ratio < low {
			m.Break = min(max(m.At, 5), 95)
		}
		return m
	}
	for _, r := range ch.whole {
		strip := Strip{Label: r.label, Note: r.note, Failed: r.failed, Mean: r.mean, Values: r.values()}
		if strings.HasSuffix(strip.Values, " "+r.note) { // a comparison notes its verdict
			strip.Note = ""
		}
		if r.stock > 0 {
			strip.Marks = []Mark{mark(point{r.stock, r.stock, r.stock, ""}, "stock", "stock "+wording.Ratio(r.stock))}
		}
		for _, p := range r.points {
			verdict := string(cmp.Or(p.verdict, result.Inconclusive))
			strip.Marks = append(strip.Marks,
				mark(p, verdict, fmt.Sprintf("%s %s %s", wording.Ratio(p.ratio), wording.Interval(p.low, p.high),
					verdict)))
		}
		s.Rows = append(s.Rows, strip)
	}
	return s
}

// values writes a row's ratio with its verdict, or the extremes of several.
func (r row) values() string {
	switch len(r.points) {
	case 0:
		return ""
	case 1:
		return wording.Join(" ", wording.Ratio(r.points[0].ratio)+"×", string(r.points[0].verdict))
	}
	return wording.Ratio(slices.MinFunc(r.points, byRatio).ratio) + " to " +
		wording.Ratio(slices.MaxFunc(r.points, byRatio).ratio)
}
