package trend

import "math"

// over returns a point's time over an earlier one's, if it was paired with that or both were with a third.
func (p Point) over(was Point) (_ Pair, known bool) {
	switch since := p.Pair.Since; {
	case since.IsZero():
		return Pair{}, false
	case since.Equal(was.Pair.Since):
		return p.Pair.then(Pair{Ratio: 1 / was.Pair.Ratio, High: was.Pair.High / was.Pair.Ratio / was.Pair.Ratio}), true
	default:
		return p.Pair, since.Equal(was.Time)
	}
}

// isStep reports whether the whole interval lies beyond the least step.
func (p Pair) isStep() bool { return math.Abs(math.Log(p.Ratio))-math.Log(p.High/p.Ratio) > leastStep }

// then returns the pair that spans two in a row.
func (p Pair) then(next Pair) Pair {
	ratio := p.Ratio * next.Ratio
	return Pair{Ratio: ratio, High: ratio * math.Exp(math.Hypot(math.Log(p.High/p.Ratio),
		math.Log(next.High/next.Ratio)))}
}

// detectPairs reports each night whose pair is a step, alone or with the smaller ones since the last step.
func (s *Series) detectPairs(valued []int) {
	none := Pair{Ratio: 1, High: 1}
	sum := none
	for n := 1; n < len(valued); n++ {
		was, now := s.Points[valued[n-1]], s.Points[valued[n]]
		pair, known := now.over(was)
		if !known {
			sum = none
			continue
		}
		if sum = sum.then(pair); pair.isStep() {
			sum = pair
		}
		if sum.isStep() {
			s.Changes = append(s.Changes, Change{
				At: valued[n], Found: valued[n], Before: now.Value / sum.Ratio, After: now.Value, Ratio: sum.Ratio,
				Regression: sum.Ratio > 1, Causes: causes(was, now),
			})
			sum = none
		}
	}
}
