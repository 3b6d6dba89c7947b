package sampling

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestDrifts(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		trend, noise float64 // over all rounds, and of each
		least, most  int     // of 100
	}{{0, 0.01, 0, 0}, {0, 0.2, 0, 2}, {0.04, 0.001, 0, 0}, {0.3, 0.01, 100, 100}, {-0.3, 0.01, 100, 100}} {
		found := 0
		for range 100 {
			rounds := make([][]int64, 20)
			for i := range rounds {
				rounds[i] = []int64{int64(1e6 * math.Exp(c.trend*float64(i)/20+c.noise*rng.NormFloat64()))}
			}
			if timing := timingOf(rounds); Drifts(&timing) {
				found++
			}
		}
		if found < c.least || found > c.most {
			t.Errorf("%+v: %d timings drift", c, found)
		}
	}
}
