package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/clgap/clgap/internal/testsupport/need"
)

const scaleKernel = `[kernel.k]
global = [1]
args = [{ buffer = "int", count = 1, access = "out" }, { scalar = "int", value = %s }]
`

// BenchmarkScale gives the time of 10,000 variants over that of 1,000, and the
// main process's peak memory. Those of Params load one ready-made binary, each
// with another argument, so that what is measured is clgap and not a compiler.
// Those of Flags are one case, each built by clang to a binary of its own.
func BenchmarkScale(b *testing.B) {
	for name, suite := range map[string]func(hundreds int) string{
		"Params": func(hundreds int) string {
			return fmt.Sprintf(scaleKernel+"params = { A = [%s], B = [%s] }\n[compiler.binary]\nfiles = %q",
				`"100 * A + B"`, upTo("%d", hundreds), upTo("%d", 100), "first/builds/k/*/kernel.bin")
		},
		"Flags": func(hundreds int) string {
			return fmt.Sprintf(scaleKernel+"source = \"k.cl\"\n[compiler.llvm.sweep]\na = [%s]\nb = [%s]",
				"0", upTo(`"-DA=%d"`, hundreds), upTo(`"-DB=%d"`, 100))
		},
	} {
		b.Run(name, func(b *testing.B) {
			dir := b.TempDir()
			b.Setenv("OCL_ICD_VENDORS", need.CPUDevice(b))
			run := func(name, suite string, command ...string) (time.Duration, float64) {
				b.Setenv("XDG_CACHE_HOME", b.TempDir())
				const source = "#ifndef B\n#define A 0\n#define B 0\n#endif\n" +
					"kernel void k(global int *y, int a) { y[0] = a == -1 - 100 * A - B; }"
				for file, text := range map[string]string{"k.cl": source, name + ".toml": suite} {
					if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666); err != nil {
						b.Fatal(err)
					}
				}
				return runToEnd(b, dir, append(command, name+".toml", "--out", name))
			}
			command := []string{"run", "--check-only"}
			// With an option, PoCL's binary is an executable, which loads faster than an object.
			run("first", fmt.Sprintf(scaleKernel+"source = \"k.cl\"\n[compiler.vendor]\nflags = [\"-w\"]", "0"),
				command...)
			if name == "Flags" { // PoCL would take an hour to generate their code
				command = []string{"build", "--target", "spir64"}
			}
			small, _ := run("small", suite(10), command...)
			large, peak := run("large", suite(100), command...)
			b.ReportMetric(large.Seconds()/small.Seconds(), "ratio")
			b.ReportMetric(large.Seconds(), "s/10000")
			b.ReportMetric(peak, "peak-MB")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func upTo(format string, n int) string {
	var numbers []string
	for i := range n {
		numbers = append(numbers, fmt.Sprintf(format, i))
	}
	return strings.Join(numbers, ", ")
}

var highWater = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// runToEnd returns the time of a run and its main process's peak memory, which rusage would mix with its children's.
func runToEnd(b *testing.B, dir string, args []string) (took time.Duration, peakMB float64) {
	cmd := exec.Command("clgap", args...)
	cmd.Dir = dir
	start := time.Now()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case err := <-ended:
			if err != nil {
				b.Fatal(args, err)
			}
			return time.Since(start), peakMB
		case <-time.After(20 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			if m := highWater.FindSubmatch(status); m != nil {
				kB, _ := strconv.ParseFloat(string(m[1]), 64)
				peakMB = kB * 1024 / 1e6
			}
		}
	}
}
