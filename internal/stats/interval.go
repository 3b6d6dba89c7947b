package stats

import (
	"math"

	"github.com/clgap/clgap/suite/result"
)

// Verdict places a ratio's interval against the least effect. A difference must also be twice the interval's
// half-width, on a log scale, since an interval much wider than the least effect misses that one time in twenty.
func Verdict(low, high, leastEffect float64) result.Verdict {
	switch standsOut := math.Abs(math.Log(low*high)) > 2*math.Log(high/low); {
	case standsOut && low > 1+leastEffect:
		return result.Slower
	case standsOut && high < 1-leastEffect:
		return result.Faster
	case low >= 1-leastEffect && high <= 1+leastEffect:
		return result.Same
	}
	return result.Inconclusive
}
