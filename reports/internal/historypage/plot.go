package historypage

import (
	"fmt"
	"math"
	"strconv"

	"github.com/clgap/clgap/internal/trend"
)

// The plot's area within the viewBox of history.html.
const left, right, top, bottom = 70, 610, 10, 120

// maxDots is the largest number of runs for which a plot marks every run with a dot.
const maxDots = 100

// A plot holds a trend's labels and its SVG paths.
type plot struct {
	Low, High, First, Last      string
	Line, Dots, Changes, Faults string
	Values                      []value
}

// A value is the area that shows a run's figure when the pointer is over it.
type value struct{ X, Width, Text string }

// maxValues is how many of the latest runs have one.
const maxValues = 60

// newPlot returns nil for a series with no point.
func newPlot(s trend.Series) *plot {
	n := len(s.Points)
	if n == 0 {
		return nil
	}
	p := &plot{First: day(s.Points[0]), Last: day(s.Points[n-1])}
	x := func(i int) float64 {
		if n == 1 {
			return (left + right) / 2
		}
		return left + (right-left)*float64(i)/float64(n-1)
	}
	low, high := extent(s)
	if low <= high {
		p.Low, p.High = s.ValueText(low), s.ValueText(high)
	}
	var line, dots, faults, changes []byte
	has := func(i int) bool { return i >= 0 && i < n && s.HasValue(s.Points[i]) }
	for i, point := range s.Points {
		if width := (right - left) / float64(n); i >= n-maxValues {
			text, _ := s.PointText(point)
			p.Values = append(p.Values, value{fmt.Sprintf("%.1f", x(i)-width/2), fmt.Sprintf("%.1f", width),
				fmt.Sprintf("%s, run %d: %s", day(point), point.Run, text)})
		}
		if trend.Fails(point.Status) {
			faults = append(move(faults, 'M', x(i), bottom+5), "v7"...)
		}
		if !has(i) {
			continue
		}
		y := bottom - (bottom-top)*(point.Value-low)/(high-low)
		if has(i - 1) {
			line = move(line, 'L', x(i), y)
		} else {
			line = move(line, 'M', x(i), y)
		}
		if n <= maxDots || !has(i-1) && !has(i+1) {
			dots = append(move(dots, 'M', x(i), y), "h0"...)
		}
	}
	for _, c := range s.Changes {
		changes = fmt.Appendf(move(changes, 'M', x(c.At), top), "V%d", bottom)
	}
	p.Line, p.Dots, p.Faults, p.Changes = string(line), string(dots), string(faults), string(changes)
	return p
}

// extent returns the ends of the axis, or low > high if there is no value.
func extent(s trend.Series) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, p := range s.Points {
		if s.HasValue(p) {
			low, high = min(low, p.Value), max(high, p.Value)
		}
	}
	switch {
	case low > high:
		return low, high
	case s.Metric != trend.Time:
		return max(0, low-1), high + 1
	}
	// At least ±5%, so that noise does not look like a step.
	middle := (low + high) / 2
	return min(low, 0.95*middle), max(high, 1.05*middle)
}

func move(path []byte, command byte, x, y float64) []byte {
	path = strconv.AppendFloat(append(path, command), math.Round(10*x)/10, 'f', -1, 64)
	return strconv.AppendInt(append(path, ' '), int64(math.Round(y)), 10)
}
