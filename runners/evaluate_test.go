package runners_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite"
	"github.com/clgap/clgap/suite/result"
)

// toySuite loads a suite whose only source is k.cl, and returns options that keep its run to itself.
func toySuite(t *testing.T, text, kernel string) (*configs.Suite, suite.Options) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", dir)
	t.Setenv("CLGAP_LOCK_DIR", dir)
	t.Setenv("TOY_LOG", filepath.Join(dir, "launches"))
	path := filepath.Join(dir, "suite.toml")
	err := errors.Join(os.WriteFile(path, []byte(text), 0o666),
		os.WriteFile(filepath.Join(dir, "k.cl"), []byte(kernel), 0o666))
	if err != nil {
		t.Fatal(err)
	}
	s, err := configs.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	method := suite.DefaultMethod()
	method.Warmup, method.MaxTime = 0, 20*time.Millisecond
	return s, suite.Options{Out: filepath.Join(dir, "results"), Method: method, Jobs: 1}
}

// onToy returns a suite for the toy device: a baseline with flags, and a compiler that sweeps the choices.
func onToy(t *testing.T, baseline string, choices ...string) (*configs.Suite, suite.Options) {
	t.Helper()
	s, o := toySuite(t, fmt.Sprintf(`
		[compiler.vendor]
		flags = "%s -DBASELINE"
		[compiler.other]
		kind = "vendor"
		sweep.does = ["%s"]
		[kernel.k]
		source = "k.cl"
		global = [1]
		args = [{ name = "y", buffer = "uchar", count = 1, access = "out" }]`,
		baseline, strings.Join(choices, `", "`)), "kernel void k(global uchar *y) {}")
	o.Device = "toy"
	return s, o
}

func TestAVariantGetsOneSecondTry(t *testing.T) {
	cases := []struct {
		flags   string
		status  result.Status
		retried bool
	}{
		{"-DNS=2000", result.OK, false},
		{"-DWRONG", result.Wrong, false},
		{"-DCRASH=1", result.OK, true},           // in its check
		{"-DCRASH=1,2", result.Crashed, false},   // in both checks
		{"-DCRASH=12", result.OK, true},          // in the rounds
		{"-DCRASH=12,24", result.Crashed, false}, // in the rounds, and when they start again
	}
	for _, c := range cases {
		t.Run(c.flags, func(t *testing.T) {
			s, o := onToy(t, "", c.flags, "-DNS=3000")
			run, err := suite.Run(t.Context(), s, o)
			if err != nil {
				t.Fatal(err)
			}
			got, neighbour := run.Records[1], run.Records[2]
			retried := strings.Contains(strings.Join(got.Warnings, " "), "passed in a fresh worker")
			if got.Status != c.status || retried != c.retried || (got.Timing != nil) != (c.status == result.OK) {
				t.Errorf("got %s (%s) with the warnings %q and the timing %v",
					got.Status, got.Detail, got.Warnings, got.Timing)
			}
			if neighbour.Status != result.OK || math.Abs(neighbour.Comparison.Ratio-3) > 1e-9 {
				t.Errorf("the variant beside it is %s, with %+v", neighbour.Status, neighbour.Comparison)
			}
		})
	}
}

func TestWithoutTheBaselinesAnswerNothingIsOK(t *testing.T) {
	s, o := onToy(t, "-DCRASH=1,2", "-DNS=2000")
	run, err := suite.Run(t.Context(), s, o)
	if err != nil {
		t.Fatal(err)
	}
	baseline, other := run.Records[0], run.Records[1]
	if baseline.Status != result.Crashed || other.Status != result.Unsupported || other.Timing != nil {
		t.Errorf("the baseline is %s, and the other %s with the timing %v", baseline.Status, other.Status, other.Timing)
	}
	if n := runners.ToyLaunches("-DBASELINE"); n != 2 {
		t.Errorf("the baseline was launched %d times, want twice", n)
	}
}

// slower returns choices that take 1 µs, 2 µs and so on.
func slower(n int) (choices []string) {
	for i := range n {
		choices = append(choices, fmt.Sprintf("-DNS=%d000", i+1))
	}
	return choices
}

// interrupt runs work with a context that ends at the first report of progress for which stop is true.
func interrupt(
	t *testing.T, o suite.Options, stop func(suite.Progress) bool, work func(context.Context, suite.Options) error,
) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o.Progress = func(p suite.Progress) {
		if stop(p) {
			cancel()
		}
	}
	if err := work(ctx, o); !errors.Is(err, context.Canceled) {
		t.Fatalf("the interrupted work gave %v", err)
	}
}

func TestAResumedRunRepeatsNothingThatIsOnRecord(t *testing.T) {
	s, o := onToy(t, "", slower(40)...) // which is more than one part
	afterFive := func(p suite.Progress) bool { return p.Done >= 5 }
	interrupt(t, o, afterFive, func(ctx context.Context, o suite.Options) error {
		_, err := suite.Run(ctx, s, o)
		return err
	})
	before := runners.ToyLaunches("-DNS=2000")
	if before == 0 || runners.ToyLaunches("-DNS=40000") != 0 {
		t.Fatal("the run was not interrupted half way")
	}
	run, err := suite.Run(t.Context(), s, o)
	if err != nil || len(run.Records) != 41 || runners.ToyLaunches("-DNS=2000") != before {
		t.Fatalf("a variant had %d launches, and now has %d; error: %v", before, runners.ToyLaunches("-DNS=2000"), err)
	}
	for i, rec := range run.Records[1:] {
		if rec.Status != result.OK || math.Abs(rec.Comparison.Ratio-float64(i+1)) > 1e-9 {
			t.Errorf("%q is %s, with %+v", rec.Flags, rec.Status, rec.Comparison)
		}
	}
}

func TestAResumedSearchRepeatsNoTrialAndPassesOverFailures(t *testing.T) {
	s, o := onToy(t, "", append(slower(5), "-DNS=50000", "-DNS=1 -DWRONG", "-DNS=1 -DCRASH=1,2", "-DNS=500")...)
	so := suite.SearchOptions{Strategy: "exhaustive"}
	confirming := func(p suite.Progress) bool { return strings.HasSuffix(p.Doing, "confirming") }
	interrupt(t, o, confirming, func(ctx context.Context, o suite.Options) error {
		_, err := suite.Search(ctx, s, o, so)
		return err
	})
	before := runners.ToyLaunches("-DNS=50000")
	run, err := suite.Search(t.Context(), s, o, so)
	if err != nil {
		t.Fatal(err)
	}
	winner := run.Records[len(run.Records)-1]
	if !slices.Equal(winner.Flags, []string{"-DNS=500"}) || math.Abs(winner.Comparison.Ratio-0.5) > 1e-9 {
		t.Errorf("the winner is %q, with %+v", winner.Flags, winner.Comparison)
	}
	after := runners.ToyLaunches("-DNS=50000")
	if before == 0 || after != before || runners.ToyLaunches("-DCRASH=1,2") != 2 {
		t.Errorf("a slow trial had %d launches, and now has %d", before, after)
	}
}

func TestABaselineThatDiffersFromItselfIsARace(t *testing.T) {
	for _, from := range []string{"2", "5", "13"} { // the last shows only after its answer has been taken
		s, o := onToy(t, "-DRACE="+from, "-DNS=2000", "-DWRONG")
		run, err := suite.Run(t.Context(), s, o)
		if err != nil {
			t.Fatal(err)
		}
		for _, rec := range run.Records {
			if rec.Status != result.Unsupported || !strings.Contains(rec.Detail, "race") || rec.Timing != nil {
				t.Errorf("with a race from launch %s, %q is %s: %s", from, rec.Flags, rec.Status, rec.Detail)
			}
		}
	}
}
