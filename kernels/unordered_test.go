package kernels_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels"
)

// The first components nearly tie, so rounding sorts the two sides differently.
func TestUnorderedForgivesOrderAndRoundingButNoLostElement(t *testing.T) {
	const n = 100
	random := rand.New(rand.NewPCG(1, 2))
	pairs := func(order []int) (b []byte) {
		for _, i := range order {
			b = binary.LittleEndian.AppendUint32(b, math.Float32bits(float32(i%3+1))+random.Uint32N(3))
			b = binary.LittleEndian.AppendUint32(b, math.Float32bits(float32(i+1)))
		}
		return b
	}
	float2, _ := spec.ParseType("float2")
	d := spec.Data{Name: "y", Type: float2, Count: n, Want: pairs(random.Perm(n)),
		Check: spec.Tolerance{ULP: 2, Unordered: true}}
	order := random.Perm(n)
	if m := kernels.Compare(&d, pairs(order)); m.Count != 0 {
		t.Errorf("a permutation fails: %s", m.Detail)
	}
	order[0] = order[1]
	if m := kernels.Compare(&d, pairs(order)); m.Count == 0 {
		t.Error("one element stands in for another, and passes")
	}
}
