// Package sample makes up runs for the tests of the reports. None of its
// figures is a measurement.
package sample

import (
	"fmt"
	"math"
	"strings"

	"github.com/clgap/clgap/suite/result"
)

// Hostile is text that would act on each kind of output if left unescaped.
const Hostile = "=a|b\\|`c` <script>&</pre></text>[d](e)\x1b[2J\u009b\u202e\x00\xff\uffff\r\n# f/g"

// A Builder adds records to a run.
type Builder struct {
	*result.Run
	base result.Record
}

// New starts a run of llvm against vendor.
func New() *Builder {
	return &Builder{Run: &result.Run{
		Version: "1.0.0",
		Device: result.Device{Name: "Example GPU", Kind: "gpu", Platform: "Example OpenCL",
			Driver: "580.1", Target: "sm_90"},
		Compilers: []result.Compiler{
			{Name: "vendor", Kind: "vendor", Version: "OpenCL C 1.2", Format: "PTX"},
			{Name: "llvm", Kind: "llvm", Version: "clang 22.1.8", Library: "libclc", Format: "PTX"},
		},
		Method:   result.Method{Seed: 1, LeastEffect: 0.02},
		Finished: true,
	}}
}

// add returns a pointer that is valid until the next record is added.
func (b *Builder) add(rec result.Record, ns float64) *result.Record {
	rec.ID = fmt.Sprintf("v%d", len(b.Records))
	rec.Key, rec.Status = rec.ID, result.OK
	n := int64(math.Round(ns))
	rec.Timing = &result.Timing{MedianNS: float64(n), RoundsNS: [][]int64{{n + 9, n - 1, n - 2}, {n, n + 2}}}
	b.Records, b.Plan = append(b.Records, rec), append(b.Plan, rec.Key)
	return &b.Records[len(b.Records)-1]
}

// Baseline adds the baseline of the variants that follow.
func (b *Builder) Baseline(kernel string, params map[string]any, ns float64) *result.Record {
	rec := b.add(result.Record{Kernel: kernel, Params: params, Compiler: b.Compilers[0].Name}, ns)
	rec.Baseline, rec.Check = rec.ID, &result.Check{Reference: "go"}
	rec.Build.Resources = &result.Resources{Registers: new(32), Spills: new(0)}
	b.base = *rec
	return rec
}

// Variant adds a variant whose interval is ratio times e to the ±half.
func (b *Builder) Variant(ratio, half float64, flags ...string) *result.Record {
	rec := b.add(result.Record{
		Kernel: b.base.Kernel, Params: b.base.Params, Compiler: b.Compilers[1].Name, Baseline: b.base.ID,
		Flags: append([]string{"-O3"}, flags...),
		Check: &result.Check{Reference: "go", MaxAbsError: 1e-6, MaxRelError: 2.4e-7, MaxULPError: 2},
		Build: result.Build{Resources: &result.Resources{Registers: new(40), Spills: new(2)}},
	}, b.base.Timing.MedianNS*ratio)
	c := &result.Comparison{Ratio: ratio, Low: ratio * math.Exp(-half), High: ratio * math.Exp(half),
		Baseline: *b.base.Timing}
	switch {
	case c.Low > 1.02:
		c.Verdict = result.Slower
	case c.High < 0.98:
		c.Verdict = result.Faster
	case c.Low >= 0.98 && c.High <= 1.02:
		c.Verdict = result.Same
	default:
		c.Verdict = result.Inconclusive
	}
	c.Identical = ratio == 1 && half == 0
	rec.Comparison = c
	return rec
}

// Fail turns rec into a failure.
func Fail(rec *result.Record, status result.Status, detail string) {
	rec.Status, rec.Detail = status, detail
	rec.Timing, rec.Comparison, rec.Check, rec.Build.Resources = nil, nil, nil, nil
}

// Runs returns runs of every shape that a report has to cope with, by name.
func Runs() map[string]*result.Run {
	checkOnly, emulator, unfinished, empty := mixed(), mixed(), mixed(), mixed()
	checkOnly.Method.CheckOnly = true
	emulator.Device = result.Device{Name: "emu:gfx942", Kind: "emulator"}
	unfinished.Records, unfinished.Finished = unfinished.Records[:3], false
	empty.Records, empty.Finished = nil, false
	forty := make([]float64, 40)
	for i := range forty {
		forty[i] = math.Exp(0.3*math.Sin(float64(i*i)) + 0.1)
	}
	failures := ratios("kernel", 1, 1, 1)
	for i, status := range []result.Status{result.BuildFailed, result.Wrong, result.Timeout} {
		Fail(&failures.Records[2*i+1], status, "it went badly")
	}
	return map[string]*result.Run{
		"mixed": mixed(), "check-only": checkOnly, "emulator": emulator, "unfinished": unfinished, "empty": empty,
		"failures": failures, "hostile": hostile(), "sweep": sweep(2, 5), "wide-sweep": sweep(5, 120),
		"builds": builds(1, "saxpy", "nbody", "sgemm"), "built-sweep": builds(12, "saxpy", "nbody"),
		"built-nothing": builds(1), "built-hostile": builds(2, Hostile), "built-alone": builds(0, "saxpy", "nbody"),
		"searched": searched("nbody", 1, false), "searched-many": searched("kernel", 24, false),
		"searched-builds": searchedBuilds(), "searched-vendor": searched("kernel", 2, true),
		"searched-hostile": searched(Hostile, 1, false),
		"one":              ratios("saxpy", 1.08),
		"forty":            ratios("kernel", forty...),
		"identical":        ratios("kernel", 1, 1, 1),
		"extremes":         ratios(strings.Repeat("a_very_long_name_", 6), 0.05, 0.7, 1.01, 3, 50),
	}
}

func ratios(name string, list ...float64) *result.Run {
	b := New()
	for i, ratio := range list {
		b.Baseline(fmt.Sprint(name, i), nil, 1e5)
		b.Variant(ratio, min(0.01, math.Abs(ratio-1)))
	}
	return b.Run
}

func mixed() *result.Run {
	const coarse = "the time is near the timer's resolution; give the kernel more work"
	b := New()
	b.Warnings = []string{"another process is using the device", "another process is using the device"}
	b.Baseline("saxpy", map[string]any{"WG": 64}, 55200)
	b.Variant(1.08, 0.009)
	b.Baseline("saxpy", map[string]any{"WG": 128}, 870).Warnings = []string{coarse}
	b.Variant(1.01, 0.04).Warnings = []string{coarse}
	b.Baseline("nbody", nil, 2.5e6).Relaxed = []string{"-cl-fast-relaxed-math"}
	b.Variant(0.82, 0.004).Relaxed = []string{"-cl-fast-relaxed-math"}
	b.Baseline("copy", nil, 1.2e9).Check.Reference = "expect"
	b.Variant(1, 0).Check = &result.Check{Reference: "expect"}
	b.Baseline("sgemm", nil, 4.1e5)
	b.Variant(2.07, 0.003)
	for _, kernel := range []string{"fft", "blur"} {
		b.Baseline(kernel, nil, 1e4)
		Fail(b.Variant(1, 0), result.BuildFailed, "__nv_rsqrtf is undefined.\n  Install libdevice.\n\n3\n4\n5\n6")
	}
	Fail(b.Baseline("scan", nil, 1e4), result.Crashed, "the worker died of SIGSEGV")
	b.Variant(1, 0).Comparison = nil
	b.Baseline("alone", nil, 3e4)
	return b.Run
}

func sweep(kernels, sets int) *result.Run {
	b := New()
	for k := range kernels {
		b.Baseline(fmt.Sprint("kernel", k), nil, 1e5)
		for i := range sets {
			ratio := math.Exp(0.15*math.Sin(float64(i*i+k)) + 0.1*float64(k))
			rec := b.Variant(ratio, 0.006, "-mllvm", fmt.Sprint("-unroll-threshold=", 100*i))
			rec.Swept = true
			if k == 1 && i%50 == 4 {
				Fail(rec, result.Timeout, "the build took more than 2m")
			}
		}
	}
	return b.Run
}

func hostile() *result.Run {
	b := New()
	b.Version, b.Warnings = Hostile, []string{Hostile}
	b.Device = result.Device{Name: Hostile, Kind: "gpu", Driver: Hostile}
	b.Compilers = []result.Compiler{{Name: Hostile + "0", Version: Hostile}, {Name: Hostile + "1", Library: Hostile}}
	b.Baseline(Hostile, map[string]any{Hostile: Hostile}, 1e5)
	b.Variant(1.5, 0.01, Hostile).Warnings = []string{"- " + Hostile}
	Fail(b.Variant(1, 0, "@x"), result.Wrong, Hostile)
	return b.Run
}
