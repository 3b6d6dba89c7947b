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

	"github.com/clgap/clgap/internal/need"
)

// BenchmarkScale gives the time of 10,000 variants over that of 1,000, and the
// main process's peak memory. The variants load one ready-made binary, each with
// another argument, so that what is measured is clgap and not a compiler.
func BenchmarkScale(b *testing.B) {
	dir := b.TempDir()
	b.Setenv("OCL_ICD_VENDORS", need.CPUDevice(b))
	b.Setenv("XDG_CACHE_HOME", b.TempDir())
	const kernel = `[kernel.k]
source = "k.cl"
params = { A = [%s], B = [%s] }
global = [1]
args = [{ buffer = "int", count = 1, access = "out" }, { scalar = "int", value = "100 * A + B" }]
`
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	write("k.cl", "kernel void k(global int *y, int a) { y[0] = a < 0; }")
	write("first.toml", fmt.Sprintf(kernel, "0", "0")+"[compiler.vendor]")
	runToEnd(b, dir, "first")
	var took [2]time.Duration
	var peak float64
	for i, n := range []int{10, 100} {
		name := fmt.Sprint("sweep", n)
		table := strings.Replace(fmt.Sprintf(kernel, upTo(n), upTo(100)), `source = "k.cl"`, "", 1)
		write(name+".toml", table+`[compiler.binary]`+"\n"+`files = "first/builds/k/*/kernel.bin"`)
		took[i], peak = runToEnd(b, dir, name)
	}
	b.ReportMetric(took[1].Seconds()/took[0].Seconds(), "ratio")
	b.ReportMetric(took[1].Seconds(), "s/10000")
	b.ReportMetric(peak, "peak-MB")
	b.ReportMetric(0, "ns/op")
}

func upTo(n int) string {
	var numbers []string
	for i := range n {
		numbers = append(numbers, strconv.Itoa(i))
	}
	return strings.Join(numbers, ", ")
}

var highWater = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// runToEnd returns the time of a run and its main process's peak memory, which rusage would mix with its children's.
func runToEnd(b *testing.B, dir, name string) (took time.Duration, peakMB float64) {
	cmd := exec.Command("clgap", "run", name+".toml", "--check-only", "--out", name)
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
				b.Fatal(name, err)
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
