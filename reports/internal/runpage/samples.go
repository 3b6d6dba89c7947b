package runpage

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
	"github.com/clgap/clgap/suite/result"
)

// A strip's size within the viewBox of run.html.
const (
	bins      = 80
	binWidth  = 5
	barHeight = 28
)

// A distribution has a histogram for each timed row of a case, on one log axis.
type distribution struct {
	Title, Words, Low, High string
	Strips                  []strip
}

type strip struct {
	Name, Note   string
	Baseline     bool
	Bars, Median string // SVG paths

	median float64
	times  []int64 // sorted, and not empty
}

func newDistribution(rows []*view.Row) distribution {
	d := distribution{Title: rows[0].CaseName(), Words: caseWords(rows), Strips: stripsOf(rows)}
	if len(d.Strips) == 0 {
		return d
	}
	// Leave out the extremes, so that one slow launch does not squeeze all other times into a single bar.
	low, high := math.Inf(1), 0.0
	for _, s := range d.Strips {
		tail := len(s.times) / 100
		low = min(low, s.median, float64(s.times[tail]))
		high = max(high, s.median, float64(s.times[len(s.times)-1-tail]))
	}
	pad := max(1.01, math.Pow(high/low, 0.03))
	low, high = low/pad, high*pad
	d.Low, d.High = wording.Time(low), wording.Time(high)
	for i := range d.Strips {
		d.Strips[i].draw(func(ns float64) float64 { return bins * math.Log(ns/low) / math.Log(high/low) })
	}
	return d
}

// stripsOf puts above each variant its baseline's times in the same rounds, as the table does.
func stripsOf(rows []*view.Row) (strips []strip) {
	add := func(name string, baseline bool, t *result.Timing) {
		times := slices.DeleteFunc(slices.Concat(t.RoundsNS...), func(ns int64) bool { return ns <= 0 })
		if slices.Sort(times); len(times) > 0 && t.MedianNS > 0 {
			strips = append(strips, strip{Name: name, Baseline: baseline, median: t.MedianNS, times: times})
		}
	}
	compared := slices.ContainsFunc(rows, func(r *view.Row) bool { return r.Comparison != nil })
	var last [][]int64
	for _, r := range rows {
		if c := r.Comparison; c != nil && r.Base != nil && !slices.EqualFunc(last, c.Baseline.RoundsNS, slices.Equal) {
			add(r.Base.Compiler, true, &c.Baseline)
			last = c.Baseline.RoundsNS
		}
		if r.Timing != nil && (!r.IsBaseline() || !compared) {
			add(sideName(r), r.IsBaseline(), r.Timing)
		}
	}
	return strips
}

// draw builds the histogram. Its argument maps a time to a position among the bins.
func (s *strip) draw(place func(ns float64) float64) {
	var counts [bins]int
	outside := 0
	for _, ns := range s.times {
		if at := place(float64(ns)); at >= 0 && at < bins {
			counts[int(at)]++
		} else {
			outside++
		}
	}
	var bars strings.Builder
	most := slices.Max(counts[:])
	for i, n := range counts {
		if n > 0 {
			fmt.Fprintf(&bars, "M%g %dv-%d", (float64(i)+0.5)*binWidth, barHeight, max(1, barHeight*n/most))
		}
	}
	s.Bars, s.Median = bars.String(), fmt.Sprintf("M%.1f %dv6", place(s.median)*binWidth, barHeight)
	s.Note = fmt.Sprintf("median %s, %s", wording.Time(s.median), wording.Count(len(s.times), "sample"))
	if outside > 0 {
		s.Note += fmt.Sprintf(", %d off the axis", outside)
	}
}
