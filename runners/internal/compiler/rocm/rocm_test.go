package rocm

import (
	"bytes"
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	_ "github.com/clgap/clgap/runners/internal/runtime/opencl" // which sets the variables of comgr
	"github.com/clgap/clgap/runners/internal/worker"
	"github.com/clgap/clgap/suite/result"
)

const kernel = `#include "step.h"
kernel void walk(global float *x, int n) {
  float v = x[get_global_id(0)];
  for (int i = 0; i < 200; i++) v = STEP(v) + x[i];
  barrier(CLK_GLOBAL_MEM_FENCE);
  x[get_global_id(0)] = exp(v) / n + FLT_EPSILON;
}`

func conda(t *testing.T) string {
	return filepath.Join(need.Toolchain(t, "comgr"), "lib", "libamd_comgr.so.2")
}

func debian(t *testing.T) string {
	return need.File(t, "libamd-comgr2", "/usr/lib/*/libamd_comgr.so.2")
}

func newTestSupervisor(t *testing.T) *proc.Supervisor {
	supervisor, err := proc.NewSupervisor()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = supervisor.Close() })
	return supervisor
}

func open(t *testing.T, library, targetID string) *Builder {
	t.Helper()
	c, err := New(t.Context(), newTestSupervisor(t), library, targetID, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func request(t *testing.T, text string, options ...string) build.Request {
	t.Helper()
	files := fstest.MapFS{"walk.cl": {Data: []byte(text)},
		"inc/step.h": {Data: []byte("#define STEP(v) (v * SCALE)\n")}}
	tree, err := source.Snapshot(files, "", []string{"walk.cl"},
		append([]string{"-Iinc", "-DSCALE=(1 + 2)"}, options...))
	if err != nil {
		t.Fatal(err)
	}
	return build.Request{Source: tree, Timeout: time.Minute}
}

func mustBuild(t *testing.T, c *Builder, r build.Request) build.Output {
	t.Helper()
	out, err := c.Build(t.Context(), r)
	if err != nil {
		t.Fatalf("%v\n%s", err, out.Log)
	}
	return out
}

func wantFault(t *testing.T, err error, status result.Status, words string) {
	t.Helper()
	f := device.AsFault(err)
	if f == nil || f.Status != status || !strings.Contains(strings.SplitN(f.Detail, "\n", 2)[0], words) {
		t.Errorf("got %#v, want %s with %q in its first line", err, status, words)
	}
}

func TestBuildsAnExecutableWithListings(t *testing.T) {
	for _, c := range []struct {
		library  func(*testing.T) string
		targetID string
	}{{conda, "gfx942:sramecc+:xnack-"}, {conda, "gfx1201"}, {debian, "gfx803"}, {debian, "gfx1030"}} {
		t.Run(c.targetID, func(t *testing.T) {
			compiler := open(t, c.library(t), c.targetID)
			r := request(t, kernel)
			plain := mustBuild(t, compiler, r)
			file, err := elf.NewFile(bytes.NewReader(plain.Binary.Bytes))
			if err != nil || file.Type != elf.ET_DYN || file.Machine != elf.EM_AMDGPU {
				t.Fatalf("not an executable: %+v, %v", file, err)
			}
			info := compiler.Info()
			if want := "code object v" + string('2'+rune(file.ABIVersion)); info.Format != want {
				t.Errorf("format %q, but the binary is a %s", info.Format, want)
			}
			if !strings.HasSuffix(info.Version, ", upstream)") || plain.Log != "" || plain.Listings != nil {
				t.Errorf("version %q, log %q, %d listings", info.Version, plain.Log, len(plain.Listings))
			}
			r.Listings = true
			listed := mustBuild(t, compiler, r)
			if !bytes.Equal(listed.Binary.Bytes, plain.Binary.Bytes) {
				t.Error("listings changed the binary")
			}
			listings := map[string]string{"kernel.s": "amdhsa--" + c.targetID, "kernel.ll": "amdgpu_kernel void @walk"}
			for name, want := range listings {
				if !bytes.Contains(listed.Listings[name], []byte(want)) {
					t.Errorf("%s lacks %q:\n%.500s", name, want, listed.Listings[name])
				}
			}
		})
	}
}

func TestOptionsAndFaults(t *testing.T) {
	c := open(t, conda(t), "gfx942")
	if got := c.Info().Version; got != "comgr 2.8 (LLVM 19.1.7, upstream)" {
		t.Errorf("version %q", got)
	}
	plain := mustBuild(t, c, request(t, kernel)).Binary.Bytes
	for _, option := range []string{
		"-Wb,-unroll-threshold=1", "-Wb,-enable-misched=0", "-Wf,-fno-unroll-loops", "-cl-fast-relaxed-math", "-O0",
	} {
		if bytes.Equal(mustBuild(t, c, request(t, kernel, option)).Binary.Bytes, plain) {
			t.Errorf("%s changed nothing", option)
		}
	}
	mustBuild(t, c, request(t, "kernel void k(global int *x) { *x = work_group_reduce_add(1); }", "-cl-std=CL2.0"))
	for _, bad := range []struct{ text, option, words string }{
		{kernel, "-Wb,-no-such-flag", "-no-such-flag"},
		{kernel, "-Wf,-no-such-flag", "-no-such-flag"},
		{kernel, "-funroll-loops", "-Wf,OPTION"},
		{kernel, "-cl-std=CL3.0", "use -cl-std=CL1.2"},
		{"\nkernel void k() { nothing; }", "-O3", "walk.cl:"},
		{"void missing(void); kernel void k() { missing(); }", "-O3", "missing"},
	} {
		_, err := c.Build(t.Context(), request(t, bad.text, bad.option))
		wantFault(t, err, result.BuildFailed, bad.words)
	}
	late := request(t, kernel)
	late.Timeout = time.Nanosecond
	_, err := c.Build(t.Context(), late)
	wantFault(t, err, result.Timeout, "timeout.build")

	c.Close()
	if !bytes.Equal(mustBuild(t, c, request(t, kernel)).Binary.Bytes, plain) {
		t.Error("earlier builds changed a later one")
	}
}

// No comgr 3 is packaged for CI, so a shim takes its numbers to a real comgr 2.
func TestVersion3Numbering(t *testing.T) {
	two, shim := conda(t), filepath.Join(t.TempDir(), "libamd_comgr.so.3")
	out, err := exec.Command(need.Program(t, "gcc"), "-shared", "-fPIC", "-o", shim, "testdata/comgr3.c",
		`-DREAL="`+two+`"`, "-I"+filepath.Join(filepath.Dir(two), "..", "include"),
		"-Wl,--no-as-needed,-rpath,"+filepath.Dir(two), two).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	r := request(t, kernel)
	r.Listings = true
	three := open(t, shim, "gfx90a")
	if got := three.Info().Version; !strings.HasPrefix(got, "comgr 3.0 ") {
		t.Errorf("version %q", got)
	}
	got, want := mustBuild(t, three, r), mustBuild(t, open(t, two, "gfx90a"), r)
	if !bytes.Equal(got.Binary.Bytes, want.Binary.Bytes) ||
		!bytes.Equal(got.Listings["kernel.s"], want.Listings["kernel.s"]) {
		t.Error("the two numberings give different code")
	}
}

func TestUnusableLibraries(t *testing.T) {
	supervisor := newTestSupervisor(t)
	for _, c := range []struct {
		library, targetID string
		codeObject        int
		words             string
	}{
		{"testdata/comgr3.c", "gfx803", 0, "does not load"},
		{need.File(t, "libm", "/usr/lib/*/libm.so.6"), "gfx803", 0, "no comgr"},
		{conda(t), "gfx999", 0, "does not know gfx999"},
		{conda(t), "gfx803", 2, "-mcode-object-version=2"},
	} {
		_, err := New(t.Context(), supervisor, c.library, c.targetID, c.codeObject)
		wantFault(t, err, result.Unsupported, c.words)
	}
}

func TestDescribeLLVM(t *testing.T) {
	const amdRevision = "(https://github.com/RadeonOpenCompute/llvm-project roc-6.4.0 25133)"
	for text, want := range map[string]string{
		`"Debian Clang 15.0.6"`:                                      "LLVM 15.0.6, upstream",
		`"AMD Clang 19.0.0git ` + amdRevision + `"`:                  "LLVM 19.0.0git, AMD's fork",
		`"Clang 17.0.0 (https://github.com/ROCm/llvm-project 1234)"`: "LLVM 17.0.0, AMD's fork",
	} {
		if got, _ := describeLLVM(text); got != want {
			t.Errorf("%s: %q, want %q", text, got, want)
		}
	}
}

func TestLibraries(t *testing.T) {
	root := t.TempDir()
	library := filepath.Join(root, "lib", "libamd_comgr.so.3")
	if err := os.CopyFS(root, fstest.MapFS{"lib/libamd_comgr.so.3": {}, "ocml.bc": {}}); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{root, filepath.Dir(library), library} {
		if got := Libraries([]string{filepath.Join(root, "ocml.bc"), path}); !slices.Equal(got, []string{library}) {
			t.Errorf("%s gives %q", path, got)
		}
	}
	if got := Libraries([]string{t.TempDir()}); len(got) != 0 {
		t.Errorf("an empty folder gives %q", got)
	}
	t.Setenv("ROCM_PATH", root)
	if got := Libraries(nil); len(got) == 0 || got[0] != library {
		t.Errorf("ROCM_PATH is not first in %q", got)
	}
}

// comgr 2.4 hands the compiler's log on to the action that adds the libraries.
func TestLogHasAWarningOnce(t *testing.T) {
	t.Setenv("AMD_COMGR_REDIRECT_LOGS", "stderr")
	t.Setenv("AMD_COMGR_EMIT_VERBOSE_LOGS", "1")
	log := mustBuild(t, open(t, debian(t), "gfx803"), request(t, "#warning heed\nkernel void k() {}")).Log
	if strings.Count(log, "warning: heed") != 1 || strings.Contains(log, "amd_comgr_do_action") {
		t.Errorf("the log is:\n%s", log)
	}
}

func init() { worker.Serve() }
