// Package selftest proves the whole route on a new device, and gathers what it saw into one report.
package selftest

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/version"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite"
	"github.com/clgap/clgap/suite/result"
)

// A Report is what each part of the self-test found.
type Report struct {
	Version string `json:"version"`
	Parts   []Part `json:"rows"`
}

// A Part is one stage of the self-test.
type Part struct {
	Name    string  `json:"name"`
	Passed  bool    `json:"passed"`
	Summary string  `json:"summary"`
	Seconds float64 `json:"seconds"`
	// Evidence is the JSON answer of the command that does the same.
	Evidence any `json:"evidence,omitempty"`
}

// Passed reports whether every part did.
func (r *Report) Passed() bool {
	return !slices.ContainsFunc(r.Parts, func(p Part) bool { return !p.Passed })
}

func (r *Report) String() string {
	var b strings.Builder
	for _, p := range r.Parts {
		outcome := map[bool]string{true: "passed", false: "FAILED"}[p.Passed]
		fmt.Fprintf(&b, "%-7s %s %4.0f s  %s\n", p.Name, outcome, p.Seconds,
			strings.Join(wording.Lines(p.Summary), " "))
	}
	return b.String()
}

// A test holds what the parts share.
type test struct {
	device      string
	comparisons int
	progress    func(suite.Progress)
	dir         string
	timed       bool // the device has given times
}

// Run does every part, even after one has failed. The noise test makes so many comparisons.
func Run(ctx context.Context, device string, comparisons int, progress func(suite.Progress)) (*Report, error) {
	dir, err := os.MkdirTemp("", "clgap-self-test-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	t := &test{device: device, comparisons: comparisons, progress: progress, dir: dir, timed: true}
	report := &Report{Version: version.String()}
	for _, stage := range []struct {
		name string
		do   func(context.Context) (Part, error)
	}{{"canary", t.canary}, {"faults", t.faults}, {"corpus", t.corpus}, {"noise", t.noise}} {
		progress(suite.Progress{Note: "Testing the " + stage.name + "."})
		start := time.Now()
		p, err := stage.do(ctx)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			p = Part{Summary: err.Error()}
		}
		p.Name, p.Seconds = stage.name, time.Since(start).Round(100*time.Millisecond).Seconds()
		report.Parts = append(report.Parts, p)
		if err != nil && len(report.Parts) == 1 {
			break // there is no device to test
		}
	}
	return report, nil
}

func (t *test) note(text string) { t.progress(suite.Progress{Note: text}) }

func (t *test) canary(ctx context.Context) (Part, error) {
	found, err := runners.Diagnose(ctx, t.device, t.note)
	if err != nil {
		return Part{}, err
	}
	p := Part{Summary: strings.Join(found.Problems, "; "), Evidence: found}
	for _, d := range found.Devices {
		if d.Default || t.device != "" {
			p.Passed = d.Vendor.Works && d.Remedy == ""
			p.Summary = d.Name + ": " + cmp.Or(d.Vendor.Detail, d.Remedy, "both compilers work")
		}
	}
	return p, nil
}

//go:embed faults.cl
var faultyKernels []byte

// faults are the kernels with a planted fault, each with the status that it must get.
var faults = []struct {
	name, settings string
	status         result.Status
}{
	{"build_error", `entry = "right"` + "\n" + `options = "-DBROKEN"`, result.BuildFailed},
	{"uneven_group", `entry = "right"` + "\n" + `local = [3]`, result.LaunchFailed},
	{"other_value", "", result.Wrong},
	{"unwritten", "", result.Wrong},
	{"changed_input", "", result.Wrong},
	{"past_the_end", "", result.Wrong},
	{"right", "", result.OK}, // which shows that the device has come through
}

func (t *test) faults(ctx context.Context) (Part, error) {
	var text strings.Builder
	want := map[string]result.Status{}
	for _, f := range faults {
		want[f.name] = f.status
		fmt.Fprintf(&text, `[kernel.%s]
			%s
			source = "faults.cl"
			global = [4]
			args = [{ buffer = "int", access = "out", expect = [1, 2, 3, 4] },
				{ buffer = "int", values = [1, 2, 3, 4] }]
			`, f.name, f.settings)
	}
	path := filepath.Join(t.dir, "faults.toml")
	err := errors.Join(os.WriteFile(path, []byte(text.String()), 0o666),
		os.WriteFile(filepath.Join(t.dir, "faults.cl"), faultyKernels, 0o666))
	if err != nil {
		return Part{}, err
	}
	load := func() (*configs.Suite, error) { return configs.Load(path) }
	return t.run(ctx, "faults", load, func(kernel string) result.Status { return want[kernel] })
}

func (t *test) corpus(ctx context.Context) (Part, error) {
	return t.run(ctx, "corpus", configs.Embedded, func(string) result.Status { return result.OK })
}

// run runs a suite, and passes if each variant has the status that is wanted of its kernel.
// A feature that the device lacks is no failure, so long as some variant shows what it should.
func (t *test) run(
	ctx context.Context, name string, load func() (*configs.Suite, error), want func(kernel string) result.Status,
) (Part, error) {
	s, err := load()
	if err != nil {
		return Part{}, err
	}
	options := suite.Options{Device: t.device, Out: filepath.Join(t.dir, name), Progress: t.progress}
	run, err := suite.Run(ctx, s, options)
	if err != nil {
		return Part{}, err
	}
	var evidence bytes.Buffer
	if err := reports.Write(&evidence, run, reports.JSON); err != nil {
		return Part{}, err
	}
	p, right := Part{Passed: true, Evidence: json.RawMessage(evidence.Bytes())}, 0
	for _, rec := range run.Records {
		if rec.Status == want(rec.Kernel) {
			right++
			continue
		}
		p.Passed = p.Passed && rec.Status == result.Unsupported
		p.Summary += fmt.Sprintf("; %s under %s is %s", rec.Kernel, rec.Compiler, rec.Status)
	}
	t.timed, p.Passed = run.Device.Kind != string(spec.Emulator), p.Passed && right > 0
	p.Summary = fmt.Sprintf("%d of %d variants have the status that they should%s", right, len(run.Records), p.Summary)
	return p, nil
}

func (t *test) noise(ctx context.Context) (Part, error) {
	if !t.timed {
		return Part{Passed: true, Summary: "left out, since this device gives no times"}, nil
	}
	noise, err := runners.MeasureNoise(ctx, t.device, t.comparisons, suite.DefaultMethod(),
		func(done, total int) { t.progress(suite.Progress{Done: done, Total: total, Doing: "comparing"}) }, t.note)
	if err != nil {
		return Part{}, err
	}
	return Part{Passed: noise.Holds(), Evidence: noise, Summary: fmt.Sprintf(
		"%d of %d comparisons of a kernel with itself were called faster or slower; a difference of %.1f%% is found",
		noise.Faster+noise.Slower, noise.Comparisons, 100*noise.Resolves)}, nil
}
