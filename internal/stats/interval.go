package stats

import "math"

// StandsOut reports whether a ratio lies over twice its interval's half-width from 1, on a log scale. A verdict
// needs that, since an interval much wider than the least effect would miss it by chance one time in twenty.
func StandsOut(low, high float64) bool { return math.Abs(math.Log(low*high)) > 2*math.Log(high/low) }
