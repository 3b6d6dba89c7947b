package main

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/testsupport/need"
)

const greedSuite = `
timeout = { launch = "5s" }
[kernel.k]
source = "k.cl"
global = [2]
args = [{ name = "y", buffer = "int", count = 2, access = "out", expect = [7, 7] }]
[compiler.vendor]
kind = "vendor"
[compiler.greedy]
kind = "vendor"
flags = ["-DGREEDY"]
`

func greedyKernel(statement string) string {
	return "#define TWICE(x) x x\nkernel void k(global int *y) {\ny[get_global_id(0)] = 7;\n" +
		"#ifdef GREEDY\n" + statement + "\n#endif\n}\n"
}

// peak returns the most resident memory that clgap, or any one process that it waited for, had.
func (r *siteRun) peak() limit.Bytes {
	usage, _ := r.cmd.ProcessState.SysUsage().(*syscall.Rusage)
	return limit.Bytes(usage.Maxrss) << 10
}

func TestAKernelThatPrintsWithoutEndCostsOneVariant(t *testing.T) {
	s := newSite(t, greedSuite,
		greedyKernel(`while (*(volatile global int *)y) printf("%d `+strings.Repeat("x", 4000)+`\n", y[0]);`))
	r := s.start("run", "--check-only", "--jobs", "1")
	var disk limit.Bytes
	for running := true; running; {
		select {
		case <-r.ended:
			running = false
		case <-time.After(200 * time.Millisecond):
		}
		disk = max(disk, sizeOf(s.dir))
	}
	r.expect(map[string]string{"vendor": "ok", "greedy -DGREEDY": "timeout: the launch of k"})
	if r.peak() > 500<<20 || disk > 8<<20 || r.output.Len() > 64<<10 {
		t.Errorf("it took %v of memory and %v of disk, and printed %d bytes", r.peak(), disk, r.output.Len())
	}
}

func sizeOf(dir string) (total limit.Bytes) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error { // files come and go
		if err == nil {
			total += limit.Bytes(info.Size())
		}
		return nil
	})
	return total
}

func TestACompilerThatEatsMemoryCostsOneVariant(t *testing.T) {
	// The preprocessor needs some GiB for this, so the machine survives if the memory limit fails.
	kernel := greedyKernel(strings.Repeat("TWICE(", 26) + ";" + strings.Repeat(")", 26))
	const llvm = "[compiler.llvm]\nkind = 'llvm'\nflags = []\nsweep = { greed = ['-DGREEDY', '-O1'] }\n"
	const excess = ` took too much memory: .* may take 300 MiB`
	check := func(t *testing.T, suite, kernel string, want map[string]string, args ...string) {
		s := newSite(t, suite, kernel)
		s.env = append(s.env, "CLGAP_BUILD_MIB=300")
		r := s.start(args...)
		if r.expect(want); r.peak() > 1<<30 {
			t.Errorf("a process grew to %v", r.peak())
		}
	}
	t.Run("clang and the driver", func(t *testing.T) {
		check(t, strings.Replace(greedSuite, `"5s"`, `"1m"`, 1)+llvm, kernel, map[string]string{
			"vendor": "ok", "greedy -DGREEDY": "build_failed: the driver's build" + excess,
			"llvm -O1": "ok", "llvm -DGREEDY": `build_failed: clang\S*` + excess,
		}, "run", "--check-only")
	})
	t.Run("the first launch", func(t *testing.T) {
		// Only then does PoCL inline all that leads to a barrier.
		const function = "__attribute__((noinline)) void f%d(void) { %s }\n"
		calls := fmt.Sprintf(function, 0, "barrier(CLK_GLOBAL_MEM_FENCE);")
		for i := range 6 {
			calls += fmt.Sprintf(function, i+1, strings.Repeat(fmt.Sprintf("f%d();", i), 16))
		}
		check(t, strings.Replace(greedSuite, `"5s"`, `"1m"`, 1),
			"#ifdef GREEDY\n"+calls+"#endif\n"+greedyKernel("f6();"),
			map[string]string{"vendor": "ok", "greedy -DGREEDY": "build_failed: the launch of k" + excess},
			"run", "--check-only")
	})
	t.Run("comgr", func(t *testing.T) {
		need.Toolchain(t, "comgr")
		check(t, greedSuite, kernel,
			map[string]string{"vendor": "ok", "greedy -DGREEDY": "build_failed: comgr's build" + excess},
			"build", "--target", "gfx900")
	})
}
