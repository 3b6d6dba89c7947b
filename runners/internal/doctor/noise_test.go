package doctor

import (
	"math"
	"slices"
	"testing"

	"github.com/clgap/clgap/suite/result"
)

func TestNoise(t *testing.T) {
	quiet := &result.Comparison{Ratio: 1, Low: 1 / 1.01, High: 1.01, Verdict: result.Same}
	slower := &result.Comparison{Ratio: 1.03, Low: 1.025, High: 1.035, Verdict: result.Slower}
	faster := &result.Comparison{Ratio: 0.9, Low: 0.89, High: 0.91, Verdict: result.Faster}
	same := append(slices.Repeat([]*result.Comparison{quiet}, 198), slower, faster)
	n := NoiseOf(same, []*result.Comparison{slower, faster, slower}, 0.02)
	if !n.Holds() || n.Faster != 1 || n.Slower != 1 || n.Same != 198 || n.PlantedFound != 2 || n.PlantedRatio != 1.03 ||
		math.Abs(n.TypicalInterval-0.01) > 1e-9 || math.Abs(n.Resolves-0.0302) > 1e-9 {
		t.Errorf("got %+v", *n)
	}
	if same[0] = slower; NoiseOf(same, same, 0.02).Holds() {
		t.Error("3 false verdicts in 200 hold")
	}
}
