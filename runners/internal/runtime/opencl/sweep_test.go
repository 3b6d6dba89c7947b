package opencl_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/kernels"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/measure/bench"
	"github.com/clgap/clgap/runners/internal/runtime/opencl"
	"github.com/clgap/clgap/suite"
	"github.com/clgap/clgap/suite/result"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The benchmarks here give clgap's time for a sweep over that of a serial loop
// that builds, checks and launches each variant 7 times. Both start with empty
// caches, so run them one at a time with -benchtime 1x.

func BenchmarkParameterSweep(b *testing.B) {
	icd := need.CPUDevice(b)
	b.Setenv("OCL_ICD_VENDORS", icd)
	driver := device.Driver{Library: strings.TrimSpace(string(must(os.ReadFile(icd))))}
	build := func(dev *opencl.Context, _ string, _ *result.Record, c *spec.Case) (device.Program, error) {
		return dev.BuildDirectly(string(must(os.ReadFile(c.Kernel.Sources[0]))), c.Defines)
	}
	compareWithSerial(b, "sgemm-sweep", "cpu", driver, build)
}

func BenchmarkFlagSweep(b *testing.B) {
	drivers := opencl.Drivers()
	i := slices.IndexFunc(drivers, func(d device.Driver) bool { return strings.Contains(d.Library, "nvidia") })
	if _, err := exec.LookPath("nvidia-smi"); err != nil || i < 0 {
		b.Skip("this host has no NVIDIA GPU with an OpenCL driver")
	}
	var compile []string // the first variant's command, which shares no front end
	var first []string   // its flags
	build := func(dev *opencl.Context, out string, rec *result.Record, _ *spec.Case) (device.Program, error) {
		dir, commands := filepath.Join(out, rec.Build.Sources), rec.Build.Commands
		if compile == nil { // the commands before it make clgap's own builtins
			compile, first = commands[len(commands)-1], rec.Flags
		} else {
			at := slices.Index(compile, first[0])
			commands = [][]string{slices.Concat(compile[:at], rec.Flags, compile[at+len(first):])}
		}
		for _, command := range commands {
			cmd := exec.Command(command[0], command[1:]...)
			cmd.Dir = dir
			must(cmd.CombinedOutput())
		}
		ptx := must(os.ReadFile(filepath.Join(dir, "kernel.ptx")))
		if digest.Bytes(ptx) != rec.Build.SHA256 {
			b.Fatalf("%v: one command gives another binary than the run's", rec.Flags)
		}
		program, _, err := dev.Load(device.Binary{Bytes: ptx})
		return program, err
	}
	compareWithSerial(b, "flag-sweep", "NVIDIA", drivers[i], build)
}

// A serialBuild builds a variant that the run in out has recorded.
type serialBuild func(dev *opencl.Context, out string, rec *result.Record, c *spec.Case) (device.Program, error)

func compareWithSerial(b *testing.B, name, selector string, driver device.Driver, build serialBuild) {
	for _, variable := range []string{"POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME"} {
		b.Setenv(variable, b.TempDir())
	}
	s, out := must(configs.Load(filepath.Join("testdata", name, "suite.toml"))), b.TempDir()

	phases, phase := map[string]time.Duration{}, "starting"
	start, since := time.Now(), time.Now()
	progress := func(p suite.Progress) {
		phases[phase], since = phases[phase]+time.Since(since), time.Now()
		if p.Doing != "" {
			phase, _, _ = strings.Cut(p.Doing, " ")
		}
	}
	run := must(suite.Run(b.Context(), s, suite.Options{Out: out, Device: selector, Progress: progress}))
	ours := time.Since(start)
	progress(suite.Progress{})
	binaries := map[string]bool{}
	for _, rec := range run.Records {
		if binaries[rec.Build.SHA256] = true; rec.Timing == nil {
			b.Fatalf("%v %v: %s", rec.Params, rec.Flags, rec.Detail)
		}
	}
	b.Logf("%s: %d variants, %d binaries, %v in %v", run.Device.Name, len(run.Records), len(binaries), ours, phases)

	start = time.Now()
	serialLoop(s.Spec.Kernels[0], run.Records, must(opencl.Open(must(opencl.List(driver, false))[0])), out, build)
	serial := time.Since(start)
	b.ReportMetric(ours.Seconds(), "clgap-s")
	b.ReportMetric(serial.Seconds(), "serial-s")
	b.ReportMetric(ours.Seconds()/serial.Seconds(), "ratio")
	b.ReportMetric(0, "ns/op")
}

func serialLoop(k *spec.Kernel, records []result.Record, dev *opencl.Context, out string, build serialBuild) {
	var buffers *bench.Bench
	for _, rec := range records {
		var values []any
		for _, p := range k.Params {
			values = append(values, must(rec.Params[p.Name].(interface{ Int64() (int64, error) }).Int64()))
		}
		c := must(configs.Case(k, dev.Info().Kind, values))
		program := must(build(dev, out, &rec, c))
		launch := func(buffers []device.Buffer) error {
			_, err := program.Launch(&c.Steps[0], buffers)
			return err
		}
		if buffers == nil {
			data := must(kernels.Prepare(c, 1))
			buffers = must(bench.New(dev, data))
			data[0].Want = must(buffers.CaptureReference(launch))[0]
		}
		must(buffers.Check(launch))
		for range 7 {
			must(buffers.Time(program, c.Steps, false, func(*spec.Step) {}))
		}
		program.Free()
	}
}
