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
	meanVariance = 1.0  // the variance of the scores' unknown mean
	jitter       = 1e-4 // the least noise, which keeps a covariance matrix well conditioned
)

func (k kernel) signal() float64 { return k[len(k)-2] }
func (k kernel) noise() float64  { return k[len(k)-1] }

func (k kernel) between(a, b []float64) float64 {
	var distance float64
	for i, w := range k[:len(a)] {
		distance += w * featureDistance(a[i], b[i])
	}
	return meanVariance + k.signal()*math.Exp(-distance)
}

// A logPrior is a normal prior on the logarithm of one of a kernel's hyperparameters.
type logPrior struct{ mean, deviation float64 }

func kernelOf(logs []float64) kernel {
	k := make(kernel, len(logs))
	for i, l := range logs {
		k[i] = math.Exp(l)
	}
	return k
}

// fit returns the kernel that is most probable given the scores y at x. It
// takes a fixed number of Adam steps from the prior's mode.
func fit(prior []logPrior, x [][]float64, y []float64) kernel {
	const rate, beta1, beta2, steps = 0.3, 0.7, 0.95, 20
	logs := make([]float64, len(prior))
	for i, b := range prior {
		logs[i] = b.mean
	}
	moment1, moment2 := make([]float64, len(logs)), make([]float64, len(logs))
	for step := 1.0; step <= steps; step++ {
		for i, g := range kernelOf(logs).gradient(x, y) {
			g -= (logs[i] - prior[i].mean) / (prior[i].deviation * prior[i].deviation)
			moment1[i] += (1 - beta1) * (g - moment1[i])
			moment2[i] += (1 - beta2) * (g*g - moment2[i])
			scale := math.Sqrt(moment2[i]/(1-math.Pow(beta2, step))) + 0.01
			logs[i] = roundOff(logs[i] + rate*moment1[i]/(1-math.Pow(beta1, step))/scale)
		}
	}
	return kernelOf(logs)
}

// gradient returns the derivatives of the log marginal likelihood by the
// logarithms of k's hyperparameters, or zeros if rounding leaves them undefined.
func (k kernel) gradient(x [][]float64, y []float64) []float64 {
	n := len(x)
	gradient := make([]float64, len(k))
	covariance := mat.NewSymDense(n, nil)
	for i := range n {
		covariance.SetSym(i, i, meanVariance+k.signal()+k.noise()+jitter)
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
			pair := (alpha.AtVec(i)*alpha.AtVec(j) - inverse.At(i, j)) * (covariance.At(i, j) - meanVariance)
			gradient[signal] += pair
			for f, a := range x[i] {
				gradient[f] -= pair * k[f] * featureDistance(a, x[j][f])
			}
		}
	}
	return gradient
}

// roundOff drops the last bits of x, which differ between processors, so that
// every machine makes the same proposals.
func roundOff(x float64) float64 { return math.Round(x*(1<<16)) / (1 << 16) }
