//go:build linux && amd64

package accuracy

import (
	"fmt"
	"math"
	"testing"

	"github.com/clgap/clgap/internal/spec"
)

// broken is the error of a result that breaks a rule for special values.
var broken = math.Inf(1)

// ulps returns how far got is from want. An infinity counts as the first power of two beyond the range.
func ulps(s spec.Scalar, got float64, want exact, anyZero bool) float64 {
	digits, lowest, beyond := 23, -126, 128
	if s == spec.Double {
		digits, lowest, beyond = 52, -1022, 1024
	}
	head := want.head
	switch {
	case math.IsNaN(head) && math.IsNaN(got), got == 0 && head == 0 && anyZero:
		return 0
	case math.IsNaN(head), math.IsNaN(got), math.Signbit(got) != math.Signbit(head):
		return broken
	case head == 0, math.IsInf(head, 0):
		if got != head {
			return broken
		}
		return 0
	case math.IsInf(got, 0) && want.exponent >= beyond:
		return 0
	}
	scaled := math.Ldexp(got, -want.exponent)
	if math.IsInf(got, 0) {
		scaled = math.Ldexp(math.Copysign(1, got), beyond-want.exponent)
	}
	return math.Ldexp(math.Abs(scaled-head-want.tail), want.exponent-max(want.exponent, lowest)+digits)
}

// mustBeExact reports whether the specification fixes the result, as it does for exp(0) and pow(1, y).
func (f *function) mustBeExact(x float64, want exact) bool {
	return math.Abs(want.head) == 1 && want.tail == 0 && want.exponent == 0 && f.within == nil &&
		(x == 0 || math.IsInf(x, 0) || x == 1 && f.limit == 16 && f.name[0] == 'p')
}

// A worst is the largest error of one run of a function.
type worst struct {
	ulp         float64
	at, refused int
}

func (f *function) exactAt(in *inputs, i int) exact {
	arg := func(k int) float64 { return f.of.Float(in.bits(in.columns[k], i)) }
	return f.want(arg(0), arg(1), arg(2), in.n(i))
}

// errorsAt returns a function that gives the error of a result for input i, or nil if any will do.
func (f *function) errorsAt(in *inputs, i int) func(got uint64) float64 {
	x, y := in.bits(in.columns[0], i), in.bits(in.columns[1], i)
	if f.wantBits != nil {
		want := f.wantBits(x, y, in.bits(in.columns[2], i))
		return func(got uint64) float64 {
			if (got^want)<<(64-8*f.of.Size()) != 0 {
				return broken
			}
			return 0
		}
	}
	if f.within != nil && !f.within(f.of.Float(x), f.of.Float(y)) {
		return nil
	}
	want := f.exactAt(in, i)
	return func(got uint64) float64 {
		e := ulps(f.of, f.of.Float(got), want, f.anyZero)
		if e > 0 && f.mustBeExact(f.of.Float(x), want) {
			return broken
		}
		return e
	}
}

// judge logs a line for each run of f, and fails the test for those beyond the limit.
func (f *function) judge(t *testing.T, in *inputs, runs []run) {
	worsts := make([]worst, len(runs))
	for i := range in.count {
		errorOf := f.errorsAt(in, i)
		if errorOf == nil {
			continue
		}
		for k, r := range runs {
			w := &worsts[k]
			for _, output := range r.outputs {
				e := errorOf(in.bits(output, i))
				if e > f.limit {
					w.refused++
				}
				if e > w.ulp {
					w.ulp, w.at = e, i
				}
			}
		}
	}
	for k, w := range worsts {
		show := func(column []byte) string { return f.of.Format(in.bits(column, w.at)) }
		line := fmt.Sprintf("%-16s %-6s %-19s %8.3f of %-4g", runs[k].library, f.of, f.name, w.ulp, f.limit)
		if w.ulp > 0 {
			line += fmt.Sprintf(" x=%s y=%s", show(in.columns[0]), show(in.columns[1]))
		}
		if w.refused == 0 {
			fmt.Println("ok  ", line)
			continue
		}
		line += fmt.Sprintf(" z=%s n=%d: %d results are wrong; got", show(in.columns[2]), in.n(w.at), w.refused)
		for _, output := range runs[k].outputs {
			line += " " + show(output)
		}
		if f.want != nil {
			line += fmt.Sprint(", want ", f.exactAt(in, w.at).float())
		}
		fmt.Println("FAIL", line)
		t.Fail()
	}
}

func TestULPs(t *testing.T) {
	for _, c := range []struct {
		of   spec.Scalar
		got  float64
		want exact
		ulp  float64
	}{
		{spec.Float, 1 + 0x1p-22, exactly(1), 2},
		{spec.Float, 0, exactly(0x1p-150), 0.5},
		{spec.Float, math.Inf(1), exactly(math.MaxFloat32), 1},
		{spec.Float, math.Inf(1), exactly(1e60), 0},
		{spec.Float, math.Copysign(0, -1), exactly(0), broken},
		{spec.Double, 1, exactly(math.NaN()), broken},
		{spec.Double, 3, sum(3, 0x1p-53), 0.25},
		{spec.Double, math.Sqrt2, pow(2, 0.5), 892.0 / 2048},
	} {
		if got := ulps(c.of, c.got, c.want, false); got != c.ulp {
			t.Errorf("%s %g against %v: got %g ulp, want %g", c.of, c.got, c.want, got, c.ulp)
		}
	}
}
