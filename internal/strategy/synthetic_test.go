package strategy

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// A problem is a space whose costs are known.
type problem struct {
	Space
	cost  func(Point) float64 // without noise; equal for the same binary
	noise float64             // relative
}

// flagProblem imitates a compiler's options. A few help, two pairs help only
// together, some harm, one breaks the build, some change the binary but hardly
// its speed, and the rest change nothing. Likely is right half of the time.
func flagProblem(seed uint64, noise float64) problem {
	rng := rand.New(rand.NewPCG(seed, 1))
	dims := make([]Dim, 15+rng.IntN(16))
	effects := make([][]float64, len(dims))
	roles := rng.Perm(len(dims))
	for role, d := range roles {
		dim := Dim{Size: []int{2, 2, 2, 3, 4, 5, 6}[rng.IntN(7)], Flag: true}
		if dim.Size > 3 {
			dim.Values = []float64{0, 1, 2, 4, 8, 16}[:dim.Size]
		}
		effects[d] = make([]float64, dim.Size)
		peak, strength := 1+rng.IntN(dim.Size-1), 0.03+0.25*rng.Float64()*rng.Float64()
		for c := 1; c < dim.Size; c++ {
			switch {
			case role < 4:
				effects[d][c] = strength * (0.6*math.Abs(float64(c-peak)) - 1)
			case role < 8:
				effects[d][c] = 3 * strength * rng.Float64()
			case role < 11:
				effects[d][c] = 0.004 * rng.NormFloat64()
			}
		}
		if role < 4 && rng.IntN(2) == 0 || role >= 4 && rng.IntN(8) == 0 {
			dim.Likely = peak
		}
		dims[d] = dim
	}
	gains := []float64{0.03 + 0.1*rng.Float64(), 0.03 + 0.1*rng.Float64()}
	cost := func(p Point) float64 {
		if p[roles[7]] == 1 && p[roles[8]] == 1 {
			return math.Inf(1)
		}
		var sum float64
		for d, c := range p {
			sum += effects[d][c]
		}
		for i, gain := range gains {
			if p[roles[11+2*i]] == 1 && p[roles[12+2*i]] > 0 {
				sum -= gain
			}
		}
		return math.Exp(sum)
	}
	return problem{Space{Dims: dims, Start: []Point{make(Point, len(dims))}}, cost, noise}
}

// tileProblem imitates block sizes: a rough bowl with interactions, a liking
// for powers of two, a constraint, and a region that fails.
func tileProblem(seed uint64, noise float64) problem {
	rng := rand.New(rand.NewPCG(seed, 2))
	dims := make([]Dim, 6+rng.IntN(5))
	var centre, weight, twist []float64
	for d := range dims {
		size := 2 + rng.IntN(7)
		dims[d] = Dim{Size: size, Values: []float64{1, 2, 3, 4, 6, 8, 12, 16}[:size]}
		centre, weight = append(centre, rng.Float64()), append(weight, 2*rng.Float64()*rng.Float64())
		twist = append(twist, 0.5*rng.NormFloat64())
	}
	cost := func(p Point) float64 {
		at := func(d int) float64 { return float64(p[d])/float64(dims[d].Size-1) - centre[d] }
		if at(2)+at(3) > 0.8 {
			return math.Inf(1)
		}
		sum, hash := 0.0, seed
		for d, c := range p {
			sum += weight[d] * math.Abs(at(d)+twist[d]*at((d+1)%len(p)))
			if d < 3 && int(dims[d].Values[c])%3 == 0 {
				sum += 0.2
			}
			hash = hash*31 + uint64(c)
		}
		return math.Exp(sum + 0.03*rand.New(rand.NewPCG(hash, hash)).NormFloat64())
	}
	return problem{Space{Dims: dims, Valid: func(p Point) bool { return p[0]+p[1] < 10 }}, cost, noise}
}

// solve returns the true cost of the best point among the first evaluations, and
// every proposal. It asks in batches of 8, and repeats of a binary are free.
func (pr problem) solve(t *testing.T, name string, seed uint64, evaluations int) (float64, []Point) {
	t.Helper()
	s := mustNew(t, name, pr.Space, seed)
	rng := rand.New(rand.NewPCG(seed, 3))
	measured := map[float64]float64{}
	best, spent := math.Inf(1), 0
	var proposals []Point
	for spent < evaluations && len(proposals) < 3*evaluations {
		for _, p := range s.Ask(8) {
			cost := pr.cost(p)
			if _, ok := measured[cost]; !ok || math.IsInf(cost, 1) {
				measured[cost] = cost * math.Exp(pr.noise*rng.NormFloat64())
				spent++
			}
			if spent <= evaluations {
				best = min(best, cost)
			}
			s.Tell(p, measured[cost])
			proposals = append(proposals, p)
		}
	}
	return best, proposals
}

func mustNew(t *testing.T, name string, space Space, seed uint64) Strategy {
	t.Helper()
	s, err := New(name, space, seed)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestModelReachesIn50WhatRandomDoesIn100(t *testing.T) {
	for _, c := range []struct {
		name    string
		problem func(uint64, float64) problem
		noise   float64
	}{
		{"flags on a GPU", flagProblem, 0.005},
		{"flags on a CPU", flagProblem, 0.03},
		{"tiles", tileProblem, 0.005},
	} {
		t.Run(c.name, func(t *testing.T) {
			const spaces uint64 = 6
			var wins, logRatio float64
			for seed := range spaces {
				pr := c.problem(seed, c.noise)
				model, _ := pr.solve(t, Model, seed, 50)
				var random []float64
				for i := range uint64(9) {
					best, _ := pr.solve(t, Random, 9*seed+i, 100)
					random = append(random, best)
				}
				slices.Sort(random)
				wins += indicator(model <= random[4]) / float64(spaces)
				logRatio += math.Log(model/random[4]) / float64(spaces)
			}
			t.Logf("the model does as well in %.2f of the spaces, with %.3f of the time", wins, math.Exp(logRatio))
			if wins < 0.7 || logRatio > 0 {
				t.Error("it should in 0.7, with less time")
			}
		})
	}
}
