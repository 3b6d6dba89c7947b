package opencl_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/kernels"
	"github.com/clgap/clgap/internal/need"
	"github.com/clgap/clgap/internal/runners/bench"
	"github.com/clgap/clgap/internal/runners/device"
	"github.com/clgap/clgap/internal/runners/opencl"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// BenchmarkSweep gives clgap's time for a sweep on PoCL over that of a serial
// loop that builds, checks and launches each variant 7 times. Both start with
// empty caches, so run it with -benchtime 1x.
func BenchmarkSweep(b *testing.B) {
	icd := need.CPUDevice(b)
	b.Setenv("OCL_ICD_VENDORS", icd)
	b.Setenv("POCL_CACHE_DIR", b.TempDir())
	b.Setenv("XDG_CACHE_HOME", b.TempDir())
	s := must(configs.Load("testdata/sgemm-sweep/suite.toml"))

	start := time.Now()
	run := must(suite.Run(b.Context(), s, suite.Options{Out: b.TempDir(), Device: "cpu"}))
	ours := time.Since(start)

	start = time.Now()
	driver := device.Driver{Library: strings.TrimSpace(string(must(os.ReadFile(icd))))}
	dev, k := must(opencl.Open(must(opencl.List(driver, false))[0])), spec.Unseal(s).Kernels[0]
	source := string(must(os.ReadFile(k.Sources[0])))
	var buffers *bench.Bench
	for _, rec := range run.Records {
		if rec.Timing == nil {
			b.Fatalf("%v: %s", rec.Params, rec.Detail)
		}
		var values []any
		for _, p := range k.Params {
			values = append(values, must(rec.Params[p.Name].(interface{ Int64() (int64, error) }).Int64()))
		}
		c := must(k.Bind(spec.CPU, values))
		program := must(dev.BuildDirectly(source, c.Defines))
		launch := func(buffers []device.Buffer) error {
			_, err := program.Launch(&c.Steps[0], buffers)
			return err
		}
		if buffers == nil {
			data := must(kernels.Prepare(c, 1))
			buffers = must(bench.New(dev, data))
			data[0].Want = must(buffers.Learn(launch))[0]
		}
		must(buffers.Check(launch))
		for range 7 {
			must(buffers.Time(program, c.Steps, false, func(*spec.Step) {}))
		}
		program.Free()
	}
	serial := time.Since(start)
	b.ReportMetric(ours.Seconds(), "clgap-s")
	b.ReportMetric(serial.Seconds(), "serial-s")
	b.ReportMetric(ours.Seconds()/serial.Seconds(), "ratio")
	b.ReportMetric(0, "ns/op")
}
