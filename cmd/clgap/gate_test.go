package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/clgap/clgap/internal/stats"
)

const gateKernels = `
kernel void spin(global float *y, int steps, int unused) {
  float v = y[get_global_id(0)];
  for (int i = 0; i < steps; i++) v = v * 0.5f + 1;
  y[get_global_id(0)] = v;
}
kernel void stream(global float *y, int steps, int unused) { y[get_global_id(0)] += steps; }`

// gateSuite has 20 variants. With an edit of 1 in place of 0, each has another launch, and the first spins 3% longer.
func gateSuite(edit int) string {
	suite := "[compiler.vendor]\n"
	for i := range 20 {
		entry, items, steps := "spin", 1<<16, 40_000+4000*i
		if i == 0 {
			steps += steps * 3 * edit / 100
		} else if i%5 == 0 {
			entry, items = "stream", 1<<20
		}
		suite += fmt.Sprintf(`[kernel.k%d]
source = "gate.cl"
entry = %q
global = [%d]
args = [{ buffer = "float", count = %[3]d, access = "inout" }, { scalar = "int", value = %d },
  { scalar = "int", value = %d }]
`, i, entry, items, steps, edit)
	}
	return suite
}

// BenchmarkGate runs compare --remeasure on a GPU, once for each iteration, with 20 changed variants of which one
// is 3% slower. It gives how many comparisons find that one, and how many raise a false alarm about any other.
func BenchmarkGate(b *testing.B) {
	dir := b.TempDir()
	clgap := func(args ...string) *exec.Cmd {
		cmd := exec.Command("clgap", args...)
		cmd.Dir = dir
		return cmd
	}
	for edit, name := range []string{"old", "new"} {
		for file, text := range map[string]string{"gate.cl": gateKernels, "suite.toml": gateSuite(edit)} {
			if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666); err != nil {
				b.Fatal(err)
			}
		}
		if out, err := clgap("run", "suite.toml", "--device", "gpu", "--out", name).CombinedOutput(); err != nil {
			b.Skipf("the suite does not run on a GPU: %s", out)
		}
	}
	var mu sync.Mutex
	var found, alarms float64
	var ratios []float64
	var comparisons errgroup.Group
	comparisons.SetLimit(3) // they take turns on the card, and start their workers meanwhile
	start := time.Now()
	for b.Loop() {
		comparisons.Go(func() error {
			out, _ := clgap("compare", "old", "new", "--remeasure", "--threshold", "2%", "--format", "json").Output()
			var answer struct {
				Rows []struct {
					Kernel, Verdict string
					Ratio           float64
				}
			}
			if err := json.Unmarshal(out, &answer); err != nil { // the exit code is 1 for a regression
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			isAlarm := false
			for _, row := range answer.Rows {
				if row.Kernel != "k0" {
					isAlarm = isAlarm || row.Verdict != "same" && row.Verdict != "inconclusive"
				} else if ratios = append(ratios, row.Ratio); row.Verdict == "slower" {
					found++
				}
			}
			if isAlarm {
				alarms++
			}
			// With -v, a run that is cut short still has figures.
			b.Logf("%d comparisons in %v: %v found, %v false alarms",
				len(ratios), time.Since(start).Round(time.Second), found, alarms)
			return nil
		})
	}
	if err := comparisons.Wait(); err != nil {
		b.Fatal(err)
	}
	// The loop's own timer stops while the last comparisons are still running.
	b.ReportMetric(float64(time.Since(start))/float64(b.N), "ns/op")
	b.ReportMetric(found, "found")
	b.ReportMetric(alarms, "false-alarms")
	b.ReportMetric(stats.Median(ratios), "ratio")
}
