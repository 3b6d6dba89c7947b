package replay

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/clgap/clgap/internal/strategy"
)

// The spaces in testdata are exhaustive searches of three corpus kernels, over
// seven of clang 22's options, on an NVIDIA H200.
func TestTheModelNeedsHalfOfRandomsEvaluationsOnRealFlags(t *testing.T) {
	const seeds = 20
	paths, _ := filepath.Glob("testdata/*.csv.gz")
	if len(paths) == 0 {
		t.Fatal("no recorded space")
	}
	mean := func(name string, budget int) (mean float64) {
		for _, path := range paths {
			space, err := Read(path)
			if err != nil {
				t.Fatal(err)
			}
			for seed := range uint64(seeds) {
				trace, err := space.Search(t.Context(), name, budget, seed)
				if err != nil {
					t.Fatal(err)
				}
				mean += reached(space, trace) / float64(seeds*len(paths))
			}
		}
		return mean
	}
	model, random := mean(strategy.Model, 50), mean(strategy.Random, 100)
	t.Logf("of the optimum: the model reaches %.4f in 50 evaluations, random search %.4f in 100", model, random)
	if model < random {
		t.Error("the model is behind")
	}
}

// reached returns the optimum over the best time in a trace.
func reached(space *Space, trace []int) (best float64) {
	for _, row := range trace {
		best = max(best, 1/space.Times[row])
	}
	return best * slices.Min(space.Times)
}
