package main

import (
	"flag"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/suite/result"
)

var kernelFolder = flag.String("kernels", "../../kernels/internal/corpus", "the `folder` that BuildFiles builds")

// BenchmarkBuildFiles gives the time of a cold `clgap build` over that of a parallel loop, in which
// clang makes a code object of each file. The two take turns.
func BenchmarkBuildFiles(b *testing.B) {
	clang := need.Program(b, "clang-22")
	var ours, loop time.Duration
	timed := func(sum *time.Duration, cmd *exec.Cmd) {
		start := time.Now()
		_ = cmd.Run() // some files may not build
		*sum += time.Since(start)
	}
	for b.Loop() {
		out := b.TempDir()
		b.Setenv("XDG_CACHE_HOME", b.TempDir())
		b.Setenv("XDG_STATE_HOME", b.TempDir())
		timed(&ours, exec.Command("clgap", "build", *kernelFolder, "--target=gfx942", "--clang", clang, "--out", out))
		run, err := result.Read(out)
		if err != nil || !run.Finished {
			b.Fatal("the build did not finish: ", err)
		}
		var files []string
		for _, rec := range run.Records {
			files = append(files, rec.File)
		}
		args := []string{"-0", "-n1", "-P" + strconv.Itoa(runtime.GOMAXPROCS(0)), clang,
			"-O3", "-cl-std=CL1.2", "-o", filepath.Join(out, "kernel.co")}
		command := run.Records[0].Build.Commands[0]
		target := slices.Index(command, "-target")
		library := slices.IndexFunc(command, func(arg string) bool { return strings.HasPrefix(arg, "--rocm-device") })
		xargs := exec.Command("xargs", append(args, command[target:library+1]...)...)
		xargs.Stdin = strings.NewReader(strings.Join(slices.Compact(files), "\x00"))
		timed(&loop, xargs)
		if _, err := exec.LookPath(filepath.Join(out, "kernel.co")); err != nil {
			b.Fatal("the loop made no code object: ", err)
		}
	}
	b.ReportMetric(ours.Seconds()/float64(b.N), "clgap-s")
	b.ReportMetric(loop.Seconds()/float64(b.N), "loop-s")
	b.ReportMetric(ours.Seconds()/loop.Seconds(), "ratio")
	b.ReportMetric(0, "ns/op")
}
