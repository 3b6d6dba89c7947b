package kernels

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/clgap/clgap/internal/spec"
)

var (
	exact     = spec.Tolerance{}
	byDefault = spec.Tolerance{Default: true}
	nan, inf  = math.NaN(), math.Inf(1)
)

func compareFloats(typeName string, check spec.Tolerance, got, want []float64) spec.Mismatch {
	d := spec.Data{Name: "y", Type: typeNamed(typeName), Check: check}
	d.Count = len(want) / len(d.Type.Components)
	encode := func(values []float64) []byte {
		b := make([]byte, d.Size())
		for i, x := range values {
			s, at := d.Type.At(i)
			s.Store(b[at:], s.FloatBits(x))
		}
		return b
	}
	d.Want = encode(want)
	return Compare(&d, encode(got))
}

func TestSpecialValues(t *testing.T) {
	lax := spec.Tolerance{Abs: math.MaxFloat64, Rel: 1, ULP: math.MaxUint64}
	for _, typeName := range []string{"half", "float", "double"} {
		same := compareFloats(typeName, exact, []float64{-nan, inf, math.Copysign(0, -1)}, []float64{nan, inf, 0})
		if same != (spec.Mismatch{}) {
			t.Errorf("%s: equal values gave %+v", typeName, same)
		}
		different := compareFloats(typeName, lax,
			[]float64{nan, 1, inf, 1, -inf, nan}, []float64{1, nan, 1, inf, inf, inf})
		if different.Count != 6 || different.MaxAbs != 0 || different.MaxULP != 0 {
			t.Errorf("%s: six different values gave %+v", typeName, different)
		}
	}
}

func TestTolerances(t *testing.T) {
	for _, test := range []struct {
		typeName             string
		check                spec.Tolerance
		want, passes, beyond float64
	}{
		{"float", spec.Tolerance{Rel: 0.25}, -8, -10, -10.001},
		{"float", spec.Tolerance{Rel: 0.25, Abs: 1}, 8, 5, 4.999},
		{"float", spec.Tolerance{ULP: 2}, 1, 1 + 0x2p-23, 1 + 0x3p-23},
		{"float", spec.Tolerance{ULP: 2}, 0x1p-149, -0x1p-149, -0x2p-149},
		{"half", spec.Tolerance{ULP: 1}, -1, -1 + 0x1p-11, -1 + 0x2p-11},
		{"double", exact, 1, 1, 1 + 0x1p-52},
		{"half", byDefault, 100, 101.9, 102.1},
		{"float", byDefault, 100, 100.019, 100.021},
		{"double", byDefault, 100, 100 + 1.9e-8, 100 + 2.1e-8},
	} {
		for wrong, got := range []float64{test.passes, test.beyond} {
			if m := compareFloats(test.typeName, test.check, []float64{got}, []float64{test.want}); m.Count != wrong {
				t.Errorf("%+v: %v gave %+v", test, got, m)
			}
		}
	}
}

func TestDefaultToleranceFollowsTheMedian(t *testing.T) {
	few := []float64{0, 0, 0, nan, inf, 1e30, -10, 10}
	for name, want := range map[string][]float64{
		"small":  few,
		"large":  slices.Repeat(few, 10_000),
		"sparse": append(make([]float64, 100_000), few...),
	} {
		got := slices.Clone(want)
		got[0], got[1] = 0.9e-3, 1.1e-3
		if m := compareFloats("float", byDefault, got, want); m.Count != 1 {
			t.Errorf("%s: got %+v, want only y[1] wrong", name, m)
		}
	}
}

func TestDetailShowsTheFirstThree(t *testing.T) {
	for _, typeName := range []string{"float3", "double3"} {
		m := compareFloats(typeName, exact, []float64{1, nan, 3, 0, 0, 0}, []float64{1, 1.5, 3, 4, 5, 6})
		if want := "y: 4 of 6 values are wrong: y[0].s1 = NaN, want 1.5; " +
			"y[1].s0 = 0, want 4; y[1].s1 = 0, want 5"; m.Detail != want {
			t.Errorf("got %q, want %q", m.Detail, want)
		}
	}
}

func TestLargestErrorsAreKeptAndFinite(t *testing.T) {
	m := compareFloats("float", spec.Tolerance{Rel: 1}, []float64{1.5, 66}, []float64{1, 64})
	if want := (spec.Mismatch{MaxAbs: 2, MaxRel: 0.5, MaxULP: 1 << 22}); m != want {
		t.Errorf("got %+v, want %+v", m, want)
	}
	m = compareFloats("double", byDefault, []float64{math.MaxFloat64, 1e300, 1}, []float64{-math.MaxFloat64, 1e-300, 0})
	if _, err := json.Marshal(m); err != nil || m.Count != 3 {
		t.Errorf("got %+v, %v", m, err)
	}
}

func TestIntegersAreExactAndPaddingIsIgnored(t *testing.T) {
	d := &spec.Data{Name: "y", Type: typeNamed("char3"), Count: 1,
		Check: spec.Tolerance{Abs: 9, ULP: 9}, Want: []byte{1, 2, 0, 0}}
	for got, want := range map[string]string{
		"\x01\x02\x00\x55": "",
		"\x01\x02\xff\x00": "y: 1 of 3 values is wrong: y[0].s2 = -1, want 0",
		"\x01\x02":         "y: got 2 bytes and want 4, where 1 of char3 take 4",
	} {
		if m := Compare(d, []byte(got)); m.Detail != want || (m.Count == 0) != (want == "") {
			t.Errorf("%q: got %+v, want %q", got, m, want)
		}
	}
}

func TestWrongValuesFarApartAreCountedAndNamedInOrder(t *testing.T) {
	uchar, _ := spec.ParseType("uchar")
	d := &spec.Data{Name: "y", Type: uchar, Count: 300_000, Want: make([]byte, 300_000)}
	got := make([]byte, d.Count)
	for _, i := range []int{65_535, 65_536, 200_000, 299_999} {
		got[i] = 1
	}
	const want = "y: 4 of 300000 values are wrong: y[65535] = 1, want 0; y[65536] = 1, want 0; y[200000] = 1, want 0"
	if m := Compare(d, got); m.Detail != want {
		t.Errorf("got %q, want %q", m.Detail, want)
	}
}
