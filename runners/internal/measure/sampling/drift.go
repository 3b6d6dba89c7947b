package sampling

import (
	"math"

	"github.com/clgap/clgap/internal/stats"
	"github.com/clgap/clgap/suite/result"
)

const (
	leastDrift  = 0.05
	driftRounds = 10 // the fewest that can show it
)

// Drifts reports whether the later half of a timing's rounds is surely more
// than leastDrift slower or faster than the earlier half.
func Drifts(t *result.Timing) bool {
	n := len(t.RoundsNS)
	if n < driftRounds {
		return false
	}
	logs := make([]float64, n)
	for i, round := range t.RoundsNS {
		logs[i] = math.Log(stats.Median(round))
	}
	early, late := estimateOf(logs[:n/2]), estimateOf(logs[n/2:])
	doubt := max(math.Hypot(early.halfWidth, late.halfWidth), math.Log1p(tick(t.RoundsNS)/t.MedianNS))
	return math.Abs(late.centre-early.centre)-doubt > math.Log1p(leastDrift)
}
