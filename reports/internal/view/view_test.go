package view

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/sample"
	"github.com/clgap/clgap/suite/result"
)

func TestGeomeanWeighsKernelsEqually(t *testing.T) {
	b := sample.New()
	for i, ratio := range []float64{2, 8, 1} { // 4 in the mean, once the third has failed
		b.Baseline("swept", map[string]any{"WG": i}, 1000)
		b.Variant(ratio, []float64{0.06, 0.08, 0}[i])
	}
	sample.Fail(&b.Records[5], result.Wrong, "")
	b.Baseline("single", nil, 1000)
	b.Variant(9, 0.12)
	b.Baseline("failed", nil, 1000)
	sample.Fail(b.Variant(1, 0), result.Crashed, "")

	v := New(b.Run)
	m := v.Sets[0].Mean
	// The kernels' half-widths are 0.1/2 and 0.12, so the mean's is 0.13/2.
	for i, pair := range [][2]float64{{m.Ratio, 6}, {m.Low, 6 * math.Exp(-0.065)}, {m.High, 6 * math.Exp(0.065)}} {
		if math.Abs(pair[0]-pair[1]) > 1e-12 {
			t.Errorf("figure %d is %v, want %v", i, pair[0], pair[1])
		}
	}
	if got, want := v.Coverage(m), "2 of 3 kernels (1 variant left out)"; got != want {
		t.Errorf("coverage is %q, want %q", got, want)
	}
}

func TestGeomeanVerdict(t *testing.T) {
	for ratio, want := range map[float64]result.Verdict{
		0.9: result.Faster, 0.98: result.Inconclusive, 1: result.Same, 1.02: result.Inconclusive, 1.04: result.Slower,
	} {
		b := sample.New()
		b.Baseline("k", nil, 1000)
		b.Variant(ratio, 0.01)
		if got := New(b.Run).Sets[0].Mean.Verdict; got != want {
			t.Errorf("%v ±1%% is %s, want %s", ratio, got, want)
		}
	}
}

func TestNoSetWinsByFailing(t *testing.T) {
	b := sample.New()
	b.Baseline("easy", nil, 1000)
	b.Variant(0.5, 0.01, "-fragile")
	b.Variant(1, 0.01, "-sound")
	b.Baseline("hard", nil, 1000)
	sample.Fail(b.Variant(1, 0, "-fragile"), result.Timeout, "")
	b.Variant(4, 0.01, "-sound")
	if best, _ := New(b.Run).Best(); best[0].Label != "-sound" {
		t.Errorf("%s won", best[0].Label)
	}
}

func TestRatiosThatNoLogAxisHoldsAreDropped(t *testing.T) {
	for _, ratio := range []float64{0, -1, math.Inf(1), math.NaN()} {
		b := sample.New()
		b.Baseline("k", nil, 1000)
		b.Variant(1, 0.01).Comparison.High = ratio
		if v := New(b.Run); v.Rows[1].Comparison != nil || v.Sets[0].Mean != nil || b.Records[1].Comparison == nil {
			t.Errorf("an interval up to %v was kept, or the run was changed", ratio)
		}
	}
}

func TestAWrongOutputIsListedBeforeASweepsFailures(t *testing.T) {
	b := sample.New()
	b.Baseline("k", nil, 1000)
	for i := range maxFailures + 4 {
		rec := b.Variant(1, 0, fmt.Sprint(i))
		rec.Swept = true
		sample.Fail(rec, result.BuildFailed, fmt.Sprint("cause ", i))
	}
	sample.Fail(b.Variant(1, 0), result.Wrong, "")
	f := New(b.Run).Failures()
	if !strings.HasPrefix(f[0].Title, "wrong") || !strings.Contains(f[len(f)-1].Title, "5 build_failed") {
		t.Errorf("got %q", f)
	}
}
