package strategy

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// A kernel gives the covariance of two points' scores: the signal's variance
// times exp(-weighted sum of their distances). It holds a weight for each
// feature, then the variances of signal and noise.
type kernel []float64

const (
	level  = 1.0  // the variance of the scores' unknown mean
	jitter = 1e-4 // the least noise, which keeps a covariance matrix well conditioned
)

func (k kernel) signal() float64 { return k[len(k)-2] }
func (k kernel) noise() float64  { return k[len(k)-1] }

func (k kernel) between(a, b []float64) float64 {
	var distance float64
	for i, w := range k[:len(a)] {
		distance += w * apart(a[i], b[i])
	}
	return level + k.signal()*math.Exp(-distance)
}

// A belief is a normal prior on the logarithm of one of a kernel's numbers.
type belief struct{ mean, deviation float64 }

func kernelOf(logs []float64) kernel {
	k := make(kernel, len(logs))
	for i, l := range logs {
		k[i] = math.Exp(l)
	}
	return k
}

// fit returns the kernel that is most probable given the scores y at x. It
// takes a fixed number of Adam's steps from the prior's mode.
func fit(prior []belief, x [][]float64, y []float64) kernel {
	const rate, memory, longMemory, steps = 0.3, 0.7, 0.95, 20
	logs := make([]float64, len(prior))
	for i, b := range prior {
		logs[i] = b.mean
	}
	drift, spread := make([]float64, len(logs)), make([]float64, len(logs))
	for step := 1.0; step <= steps; step++ {
		for i, g := range kernelOf(logs).gradient(x, y) {
			g -= (logs[i] - prior[i].mean) / (prior[i].deviation * prior[i].deviation)
			drift[i] += (1 - memory) * (g - drift[i])
			spread[i] += (1 - longMemory) * (g*g - spread[i])
			scale := math.Sqrt(spread[i]/(1-math.Pow(longMemory, step))) + 0.01
			logs[i] = coarse(logs[i] + rate*drift[i]/(1-math.Pow(memory, step))/scale)
		}
	}
	return kernelOf(logs)
}

// gradient returns the derivatives of the log marginal likelihood by the
// logarithms of k's numbers, or zeros if rounding leaves them undefined.
func (k kernel) gradient(x [][]float64, y []float64) []float64 {
	n := len(x)
	gradient := make([]float64, len(k))
	covariance := mat.NewSymDense(n, nil)
	for i := range n {
		covariance.SetSym(i, i, level+k.signal()+k.noise()+jitter)
		for j := range i {
			covariance.SetSym(i, j, k.between(x[i], x[j]))
		}
	}
	var (
		factor  mat.Cholesky
		inverse mat.SymDense
		alpha   mat.VecDense
	)
	if !factor.Factorize(covariance) || factor.InverseTo(&inverse) != nil {
		return gradient
	}
	alpha.MulVec(&inverse, mat.NewVecDense(n, slices.Clone(y)))
	signal, noise := len(k)-2, len(k)-1
	for i := range n {
		own := (alpha.AtVec(i)*alpha.AtVec(i) - inverse.At(i, i)) / 2
		gradient[signal] += own * k.signal()
		gradient[noise] += own * k.noise()
		for j := range i {
			pair := (alpha.AtVec(i)*alpha.AtVec(j) - inverse.At(i, j)) * (covariance.At(i, j) - level)
			gradient[signal] += pair
			for f, a := range x[i] {
				gradient[f] -= pair * k[f] * apart(a, x[j][f])
			}
		}
	}
	return gradient
}

// coarse drops the last bits of x, in which processors differ, so that they
// decide nothing.
func coarse(x float64) float64 { return math.Round(x*(1<<16)) / (1 << 16) }
