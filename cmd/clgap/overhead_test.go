package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/need"
)

// BenchmarkLaunchOverhead gives the nanoseconds that capture and apply add to a launch, and the ratio of a
// launch's time with them and without. The program alternates between the interposer and the driver itself.
func BenchmarkLaunchOverhead(b *testing.B) {
	b.Setenv("OCL_ICD_VENDORS", need.CPUDevice(b))
	program := filepath.Join(b.TempDir(), "launches")
	run := func(b *testing.B, command ...string) []byte {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir, cmd.Stderr = filepath.Dir(program), os.Stderr
		out, err := cmd.Output()
		if err != nil {
			b.Fatalf("%v: %v", command, err)
		}
		return out
	}
	source, _ := filepath.Abs("testdata/host/launches.c") // the working folder exists
	run(b, need.Program(b, "cc"), "-O2", "-o", program, source, "-l:libOpenCL.so.1")
	run(b, "clgap", "capture", "--", program)
	run(b, "clgap", "search", "clgap-capture/suite.toml", "--budget", "1")
	for name, command := range map[string][]string{
		"Alone":   {program},
		"Capture": {"clgap", "capture", "--", program},
		"Apply":   {"clgap", "apply", "clgap-results", "--all", "--", program},
	} {
		b.Run(name, func(b *testing.B) {
			var direct, added float64
			if _, err := fmt.Sscan(string(run(b, command...)), &direct, &added); err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(direct, "ns/op")
			b.ReportMetric(added, "ns-added")
			b.ReportMetric(1+added/direct, "ratio")
		})
	}
}
