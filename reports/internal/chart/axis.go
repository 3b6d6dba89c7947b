package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
)

// These are fractions of the axis's length.
const (
	labelRoom = 0.10 // beyond the outermost intervals, for their ratios
	sideRoom  = 0.28 // on each side of 1, for the words that say which side is faster
)

// reach returns the size of the largest log ratio that is no outlier. Outliers are up to a
// quarter of the rows, if they lie over twice as far from 1 as all others, and as 1.5 does.
func reach(rows []row) float64 {
	var sizes []float64
	for _, r := range rows {
		size := math.Abs(math.Log(cmp.Or(r.stock, 1)))
		for _, p := range r.points {
			size = max(size, math.Abs(math.Log(p.ratio)))
		}
		if r.plotted() {
			sizes = append(sizes, size)
		}
	}
	slices.Sort(sizes)
	for i := len(sizes) - len(sizes)/4; i < len(sizes); i++ {
		if rest := max(sizes[i-1], math.Log(1.5)); sizes[i] > 2*rest {
			return rest
		}
	}
	return math.Inf(1)
}

// limits returns the ends of a log axis that holds the band, and every interval but those of outliers.
// Both are positive, and they lie on either side of 1.
func limits(rows []row, bandHigh float64) (low, high float64) {
	hi := max(2*math.Log(bandHigh), math.Log(1.04))
	lo, most := -hi, reach(rows)
	for _, r := range rows {
		for _, p := range append(slices.Clone(r.points), point{ratio: r.stock, low: r.stock, high: r.stock}) {
			if p.ratio > 0 && math.Abs(math.Log(p.ratio)) <= most {
				lo, hi = min(lo, math.Log(p.low)), max(hi, math.Log(p.high))
			}
		}
	}
	pad := (hi - lo) * labelRoom / (1 - 2*labelRoom)
	lo, hi = lo-pad, hi+pad
	const odds = sideRoom / (1 - sideRoom)
	lo, hi = min(lo, -hi*odds), max(hi, -lo*odds)
	return math.Exp(max(lo, -700)), math.Exp(min(hi, 700))
}

// ratioTicks marks round ratios, always with 1 among them.
func ratioTicks(low, high float64) []plot.Tick {
	const most = 11
	var ticks []plot.Tick
	add := func(x float64) {
		if x >= low && x <= high {
			ticks = append(ticks, plot.Tick{Value: x, Label: strconv.FormatFloat(x, 'g', 4, 64)})
		}
	}
	if high/low < 4 {
		for _, step := range []float64{0.02, 0.05, 0.1, 0.2} {
			if (high-low)/step < most || step == 0.2 {
				for k := -most; k <= most; k++ {
					add(1 + float64(k)*step)
				}
				return ticks
			}
		}
	}
	decades := math.Log10(high) - math.Log10(low)
	multiples := []float64{1}
	switch {
	case decades < 1.5:
		multiples = []float64{1, 1.5, 2, 3, 5, 7}
	case decades < 4.5:
		multiples = []float64{1, 2, 5}
	}
	stride := int(math.Ceil(decades / most))
	for k := -most; k <= most; k++ {
		for _, m := range multiples {
			add(m * math.Pow10(k*stride))
		}
	}
	return ticks
}
