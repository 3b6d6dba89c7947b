package strategy

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// A process is a Gaussian process whose Cholesky factor grows by a row with
// each point, so that a forecast is brought up to date in linear time.
type process struct {
	kernel   kernel
	x        [][]float64
	factor   [][]float64 // lower triangular, by row
	whitened []float64   // the factor's inverse times the scores
	best     float64     // the least score
}

// A site is a place where a process makes forecasts.
type site struct {
	x         []float64
	solved    []float64 // the factor's inverse times the covariances with the points so far
	explained float64   // the squared length of solved
}

// forecast returns the mean and variance of the score at s, without noise.
func (g *process) forecast(s *site) (mean, variance float64) {
	for i := len(s.solved); i < len(g.x); i++ {
		v := (g.kernel.between(s.x, g.x[i]) - floats.Dot(g.factor[i][:i], s.solved)) / g.factor[i][i]
		s.solved = append(s.solved, v)
		s.explained += v * v
	}
	return floats.Dot(s.solved, g.whitened), max(meanVariance+g.kernel.signal()-s.explained, 1e-9)
}

// add adds a point, and uses the forecast as its score until the real one is known.
// That lowers the variance nearby, which spreads the points of a batch.
func (g *process) add(x []float64) {
	s := site{x: x}
	mean, variance := g.forecast(&s)
	g.x = append(g.x, x)
	g.factor = append(g.factor, append(s.solved, math.Sqrt(variance+g.kernel.noise()+jitter)))
	g.whitened = append(g.whitened, 0)
	g.best = min(g.best, mean)
}

// observe sets the score of every point, NaN where it is not yet known.
func (g *process) observe(scores []float64) {
	g.best = math.Inf(1)
	for i, y := range scores {
		mean := floats.Dot(g.factor[i][:i], g.whitened[:i])
		if math.IsNaN(y) {
			y = mean
		}
		g.whitened[i] = (y - mean) / g.factor[i][i]
		g.best = min(g.best, y)
	}
}

// acquisition returns the logarithm of the expected improvement at s.
func (g *process) acquisition(s *site) float64 {
	mean, variance := g.forecast(s)
	deviation := math.Sqrt(variance)
	z := (g.best - mean) / deviation
	if z < -6 { // the asymptote, as the exact form cancels
		return roundOff(math.Log(deviation/(z*z+3)) + distuv.UnitNormal.LogProb(z))
	}
	return roundOff(math.Log(deviation * (z*distuv.UnitNormal.CDF(z) + distuv.UnitNormal.Prob(z))))
}
