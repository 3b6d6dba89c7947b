package corpus

import (
	"math"
	"slices"
	"testing"

	"github.com/clgap/clgap/internal/spec"
)

// bitsOf returns values in a 16-bit floating-point type.
func bitsOf(s spec.Scalar, values ...float64) (bits []uint16) {
	for _, value := range values {
		bits = append(bits, uint16(s.FloatBits(value)))
	}
	return bits
}

func halves(values ...float64) []uint16 { return bitsOf(spec.Half, values...) }

func wantEqual[T number](t *testing.T, got []T, want ...T) {
	if t.Helper(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAttentionSeesOnlyEarlierKeys(t *testing.T) {
	r := newTrial("attention").size("length", 2).size("dim", 1).out("out", "float", 2).
		in("queries", "half", halves(5, 1)).in("keys", "half", halves(0, 1)).in("values", "half", halves(2, 4))
	wantNear(t, answer[float32](t, r, "out"), 1e-6, 2, (2+4*math.E)/(1+math.E))
}

func TestQgemvUnpacksFromTheLowestBits(t *testing.T) {
	r := newTrial("qgemv").out("y", "float", 1).in("weights", "uint", []uint32{0x8888_88f0}).
		in("scales", "half", halves(0.5)).in("x", "half", halves(1, 10, 3, 3, 3, 3, 3, 3))
	wantNear(t, answer[float32](t, r, "y"), 0, 0.5*(-8+70))
}

func TestLayernormGivesUnitVariance(t *testing.T) {
	r := newTrial("layernorm").out("y", "bfloat16", 2).in("x", "bfloat16", bitsOf(spec.BFloat, 10, 30)).
		in("gain", "float", []float32{1, 2}).in("bias", "float", []float32{0, 1})
	wantEqual(t, answer[uint16](t, r, "y"), 0xbf80, 0x4040) // -1 and 3
}

func TestWarpscanStartsEachRowAnew(t *testing.T) {
	r := newTrial("warpscan").size("columns", 2).out("sums", "int", 4).in("x", "int", []int32{1, 2, 3, -4})
	wantEqual(t, answer[int32](t, r, "sums"), 1, 3, 3, -1)
}

func TestTensorGemmTakesRowsOfBoth(t *testing.T) {
	r := newTrial("tensor_gemm").size("n", 2).size("k", 2).out("c", "float", 2).
		in("a", "half", halves(1, 2)).in("b", "half", halves(3, 4, 5, 6))
	wantNear(t, answer[float32](t, r, "c"), 0, 11, 17)
}

func TestRopeTurnsByThePosition(t *testing.T) {
	r := newTrial("rope").size("pairs", 1).size("heads", 1).scalar("base", "float", float32(100)).
		given(spec.InOut, "x", "half", halves(1, 0, 1, 0))
	wantEqual(t, answer[uint16](t, r, "x"), halves(1, 0, math.Cos(1), math.Sin(1))...)
}

func TestTopkPrefersTheFirstOfEqualScores(t *testing.T) {
	r := newTrial("topk").size("k", 2).out("chosen", "int", 2).out("loads", "uint", 3).
		in("scores", "float", []float32{1, 1, 2})
	wantEqual(t, answer[int32](t, r, "chosen"), 2, 0)
	wantEqual(t, answer[uint32](t, r, "loads"), 1, 0, 1)
}

func TestFirGivesItsTapsForAnImpulse(t *testing.T) {
	r := newTrial("fir").out("y", "float", 3).in("x", "float", []float32{0, 0, 1, 0, 0}).in("taps", "float",
		[]float32{1, 2, 3})
	wantNear(t, answer[float32](t, r, "y"), 0, 1, 2, 3)
}
