package sampling

import (
	"math"

	"github.com/clgap/clgap/suite/result"
)

// maxRounds bounds the samples of a kernel so short that MaxTime is never reached.
const maxRounds = 1000

// A stopRule decides when one variant has been timed enough. It looks at the
// width of the interval and at the time spent, never at where the interval lies.
//
// Stopping at the first narrow interval would pick the moments when the spread happens to look
// small, and the interval would cover the true value too seldom. So the rule checks only each
// time the number of rounds has doubled, and stops one check after the precision is reached.
type stopRule struct {
	method    *result.Method
	tooSlow   bool // so slow that a search needs no more than a rough time
	behind    bool // so far behind another in the warm-up that the fewest rounds are enough
	nextCheck int
	precise   bool // the precision was reached at the last check
}

// done is called after each round. logs returns one value for each round so far.
func (r *stopRule) done(s *series, logs func() []float64) bool {
	n := len(s.rounds)
	switch {
	case r.tooSlow:
		return n >= 2
	case r.behind && r.method.BehindRounds > 0 && n >= r.method.BehindRounds && s.spent >= r.method.MaxTime/10:
		return true
	case n < r.method.MinRounds:
		return false
	case r.behind || s.spent >= r.method.MaxTime || n >= maxRounds:
		return true
	case n < r.nextCheck:
		return false
	case r.precise:
		return true
	}
	r.nextCheck = 2 * n
	r.precise = estimateOf(logs()).halfWidth <= math.Log1p(r.method.Precision)
	return false
}
