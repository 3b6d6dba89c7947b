package kernels

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/spec"
)

// floats returns an output of n floats, whose right answer is want and whose first content, if any, is initial.
func floats(typeName string, n int, want, initial func(i int) float64) *spec.Data {
	d := &spec.Data{Name: "y", Type: typeNamed(typeName), Access: spec.Out, Check: byDefault, Want: encoded(n, want)}
	if d.Count = n / len(d.Type.Components); initial != nil {
		d.Access, d.Initial = spec.InOut, encoded(n, initial)
	}
	return d
}

func encoded(n int, value func(i int) float64) (b []byte) {
	for i := range n {
		b = binary.LittleEndian.AppendUint32(b, math.Float32bits(float32(value(i))))
	}
	return b
}

// uniform returns a fixed random value from 0 to 1 for each index.
func uniform(i int) float64 { return rand.New(rand.NewPCG(uint64(i), 7)).Float64() }

func TestSentinelsAndMasksHideNoError(t *testing.T) {
	for name, sentinel := range map[string]func(i int) float64{
		"FLT_MAX":     func(int) float64 { return math.MaxFloat32 },
		"a mask":      func(int) float64 { return -1e4 },
		"added, 1e4":  func(i int) float64 { return uniform(i) - 1e4 },
		"added, 1e9":  func(i int) float64 { return 1000*uniform(i) - 1e9 },
		"scaled, 1e7": func(i int) float64 { return 1e7 * (1 + uniform(i)) },
		"scaled":      func(i int) float64 { return 1e30 * uniform(i) },
	} {
		for _, n := range []int{64, 100_000} {
			output := func(offset float64) func(int) float64 {
				return func(i int) float64 {
					if i%8 > 0 {
						return sentinel(i)
					}
					return uniform(i) + offset
				}
			}
			d := floats("float", n, output(0), nil)
			wrong, rounded := Compare(d, encoded(n, output(0.01))), Compare(d, encoded(n, output(1e-6)))
			if wrong.Count != n/8 || rounded.Count != 0 {
				t.Errorf("%s among %d: %d errors are found, and %d roundings", name, n, wrong.Count, rounded.Count)
			}
		}
	}
	mask := func(zero float64) func(int) float64 { return func(i int) float64 { return zero - 1e9*float64(i%2) } }
	if m := Compare(floats("float", 64, mask(0), nil), encoded(64, mask(0.5))); m.Count != 32 {
		t.Errorf("in a mask of 0 and -1e9: %+v", m)
	}
}

func TestEachLaneHasItsOwnScale(t *testing.T) {
	for _, small := range []float64{1e-5, 1e-12} {
		output := func(sign float64) func(int) float64 {
			return func(i int) float64 { return uniform(i) * []float64{1, 1, 1, sign * small}[i%4] }
		}
		if m := Compare(floats("float4", 256, output(1), nil), encoded(256, output(-1))); m.Count != 64 {
			t.Errorf("a lane of %g with its sign flipped: %+v", small, m)
		}
	}
}

func TestAnInoutBufferIsJudgedByItsChange(t *testing.T) {
	const n = 4096
	step := func(dt float64) func(int) float64 { return func(i int) float64 { return uniform(i) + dt*uniform(n+i) } }
	d := floats("float", n, step(1e-5), uniform)
	for dt, passes := range map[float64]bool{0: false, -1e-5: false, 2e-5: false, 1.001e-5: true} {
		if m := Compare(d, encoded(n, step(dt))); (m.Count == 0) != passes {
			t.Errorf("a step of %g: %+v", dt, m)
		}
	}
}

func TestALongSumIntoAnInoutBufferPassesAndHalfOfItDoesNot(t *testing.T) {
	const n, terms = 256, 1024
	first := func(i int) float64 { return float64(float32(1 + uniform(i))) }
	sum := func(i int, from float32) float64 {
		for j := range terms {
			from += float32(4e-6 * (uniform(n+i*terms+j) - 0.5))
		}
		return float64(from)
	}
	d := floats("float", n, func(i int) float64 { return sum(i, float32(first(i))) }, first)
	if m := Compare(d, encoded(n, func(i int) float64 { return first(i) + sum(i, 0) })); m.Count != 0 {
		t.Errorf("the same terms, summed first: %+v", m)
	}
	m := Compare(d, encoded(n, func(i int) float64 { return first(i) + sum(i, 0)/2 }))
	if m.Count < n/4 || !strings.Contains(m.Detail, "beside their change") {
		t.Errorf("half the update: %+v", m)
	}
}

func TestReassociatedSumsPass(t *testing.T) {
	const n = 2000
	for _, terms := range []int{2, 64, 2048} {
		for _, mean := range []float64{0, 0.5} {
			for _, size := range []float64{1, 1e-3} {
				sum := func(lanes int) func(int) float64 {
					return func(i int) float64 {
						random, partial := rand.New(rand.NewPCG(uint64(i), 1)), make([]float32, lanes)
						partial[0] = float32(uniform(i))
						for k := range terms {
							partial[k%lanes] += float32(size * (random.Float64() - mean))
						}
						for _, p := range partial[1:] {
							partial[0] += p
						}
						return float64(partial[0])
					}
				}
				if m := Compare(floats("float", n, sum(1), uniform), encoded(n, sum(8))); m.Count > 0 {
					t.Errorf("%d terms of size %g less %g: %s", terms, size, mean, m.Detail)
				}
			}
		}
	}
}

func TestAWeakCheckIsNamed(t *testing.T) {
	except := func(usual float64, every int) func(int) float64 {
		return func(i int) float64 {
			if i%every == every-1 {
				return uniform(i)
			}
			return usual
		}
	}
	lax := floats("float", 256, uniform, nil)
	lax.Check = spec.Tolerance{Abs: 10}
	for want, data := range map[string][]*spec.Data{
		"left as it was": {floats("float", 100_000, uniform, uniform), floats("float", 1, uniform, uniform)},
		"NaN":            {floats("float", 256, except(nan, 256), nil), floats("float", 4, except(inf, 9), nil)},
		"the same value": {floats("float", 256, except(3, 64), nil), floats("float", 1, except(0, 9), nil), lax},
		"": {floats("float", 256, uniform, nil), floats("float", 1, uniform, nil),
			floats("float", 256, except(0, 4), nil),
			floats("float", 256, except(nan, 2), nil)},
	} {
		for i, d := range data {
			if got := Weakness(d); !strings.Contains(got, want) || (got == "") != (want == "") {
				t.Errorf("output %d of %q: got %q", i, want, got)
			}
		}
	}
}
