package target_test

import (
	"bytes"
	"debug/elf"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/kernels"
	"github.com/clgap/clgap/runners/internal/binfmt/ptx"
	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/target"
	_ "github.com/clgap/clgap/runners/internal/target/amdgpu"
	_ "github.com/clgap/clgap/runners/internal/target/nvptx"
	_ "github.com/clgap/clgap/runners/internal/target/spir"
	"github.com/clgap/clgap/suite/result"
)

// toolchain returns a target's first recipe for a compiler table, after edits.
func toolchain(
	t testing.TB, processor *target.Target, want spec.CompilerTable, edits ...func(*llvm.Recipe),
) *llvm.Builder {
	t.Helper()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	supervisor, err := proc.NewSupervisor()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = supervisor.Close() })
	clang, err := llvm.Open(t.Context(), supervisor, need.Program(t, want.Clang))
	if err != nil {
		t.Fatal(err)
	}
	recipes, err := processor.Recipes(clang, &want)
	if err != nil {
		need.Missing(t, fmt.Sprintf("a library (%v)", err))
	}
	for _, edit := range edits {
		edit(&recipes[0])
	}
	tc, err := llvm.New(t.Context(), supervisor, cache.Open(""), recipes[0])
	if err != nil {
		t.Fatal(err)
	}
	return tc
}

func compile(t *testing.T, tc *llvm.Builder, fsys fs.FS, name string) ([]byte, error) {
	t.Helper()
	tree, err := source.Snapshot(fsys, "", []string{name}, []string{"-O3"})
	if err != nil {
		t.Fatal(err)
	}
	out, err := tc.Build(t.Context(), build.Request{Source: tree, Timeout: time.Minute})
	return out.Binary.Bytes, err
}

func kernelText(body string) fs.FS {
	return fstest.MapFS{"k.cl": {Data: []byte("float helper(float);\nkernel void k(global float *y) { " + body + " }")}}
}

func TestForPicksByWhatTheDeviceSays(t *testing.T) {
	for want, info := range map[string]device.Info{
		"sm_90":                  {Name: "NVIDIA H100", ComputeCapability: 90},
		"gfx90a:sramecc+:xnack-": {Name: "gfx90a:sramecc+:xnack-"},
		"spirv64":                {Name: "cpu", IL: "SPIR-V_1.2", Extensions: []string{"cl_khr_spir"}},
		"spir64":                 {Name: "cpu", Extensions: []string{"cl_khr_spir"}},
		"":                       {Name: "Mali-G76"},
	} {
		if got := target.For(&info).Name; got != want {
			t.Errorf("%s: got target %q, want %q", info.Name, got, want)
		}
	}
}

func TestAMDGPUCodeObjects(t *testing.T) {
	debian := filepath.Dir(need.File(t, "rocm-device-libs", "/usr/lib/*/amdgcn/bitcode/ocml.bc"))
	for _, c := range []struct {
		id           string
		want         spec.CompilerTable
		conda        bool
		flags        uint32 // e_flags: the processor, xnack and sramecc
		objectFormat int
	}{
		{id: "gfx90a:sramecc+:xnack-", want: spec.CompilerTable{Clang: "clang-19", LibraryPath: []string{debian}},
			flags: 0xe3f, objectFormat: 5},
		{id: "gfx803", want: spec.CompilerTable{Clang: "clang-15", LibraryPath: []string{debian}},
			flags: 0x2a, objectFormat: 4},
		{id: "gfx1030", want: spec.CompilerTable{Clang: "clang-22", LibraryPath: []string{debian}},
			flags: 0x36, objectFormat: 5},
		{id: "gfx942", want: spec.CompilerTable{Clang: "clang-22", Library: "libclc"}, flags: 0x54c, objectFormat: 4},
		{id: "gfx1201", want: spec.CompilerTable{Clang: "clang-22", CodeObject: 6}, conda: true,
			flags: 0x4e, objectFormat: 6},
	} {
		t.Run(c.id, func(t *testing.T) {
			if c.conda {
				need.Toolchain(t, "rocm-device-libs")
			}
			processor := named(t, c.id)
			binary, err := compile(t, toolchain(t, processor, c.want), kernels.Sources(), "blackscholes.cl")
			if err != nil {
				t.Fatal(err)
			}
			f, err := elf.NewFile(bytes.NewReader(binary))
			if err != nil {
				t.Fatal(err)
			}
			if flags := f.ByteOrder.Uint32(binary[48:]); f.Type != elf.ET_DYN || f.Machine != elf.EM_AMDGPU ||
				flags != c.flags || int(f.ABIVersion)+2 != c.objectFormat {
				t.Errorf("got %v for %v with flags %#x, version %d", f.Type, f.Machine, flags, f.ABIVersion+2)
			}
			symbols, _ := f.DynamicSymbols()
			for _, s := range symbols {
				if s.Section == elf.SHN_UNDEF {
					t.Errorf("%s is undefined", s.Name)
				}
			}
			r := processor.Resources(target.Evidence{Binary: binary}, "blackscholes")
			if r == nil || *r.Registers < 8 || *r.ScalarRegisters < 8 {
				t.Errorf("resources are %+v", r)
			}
		})
	}
}

func TestNVPTXNeedsOnlyTheDriver(t *testing.T) {
	tc := toolchain(t, named(t, "sm_90"), spec.CompilerTable{Clang: "clang-22", Library: "libclc"})
	text, err := compile(t, tc, kernelText(`
		size_t i = get_global_id(1) + get_global_offset(0) + get_work_dim() + get_num_groups(2);
		double x = y[i];
		y[i] = log(y[0]) + rsqrt(y[1]) + sinpi(y[2]) + isinf(y[3]) + length(vload4(1, y)) +
			log(x) + rsqrt(x) + sinpi(x) + sqrt(x);`), "k.cl")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		".target sm_90, texmode_independent", ".entry k(", "%envreg4", "%envreg3", "%envreg0", "%envreg9", "%envreg8",
	} {
		if !bytes.Contains(text, []byte(want)) {
			t.Errorf("the PTX lacks %q", want)
		}
	}
	if symbols := ptx.Undefined(text); len(symbols) > 0 {
		t.Errorf("%q are undefined", symbols)
	}
}

func TestUndefinedSymbolsAreNamed(t *testing.T) {
	withoutMath := func(r *llvm.Recipe) { r.Builtins = r.Builtins[:2] }
	asItIs := func(*llvm.Recipe) {}
	for _, c := range []struct {
		processor *target.Target
		edit      func(*llvm.Recipe)
		body      string
		status    result.Status
		detail    string
	}{
		{named(t, "sm_90"), withoutMath, "*y = rsqrt(*y);", result.BuildFailed,
			"__nv_rsqrtf is undefined. It is in CUDA's libdevice.10.bc"},
		{named(t, "sm_90"), asItIs, "*y = helper(*y);", result.BuildFailed,
			"helper is undefined. No source file defines it."},
		{named(t, "gfx942"), asItIs, "*y = helper(*y);", result.BuildFailed,
			"helper is undefined. No source file defines it."},
		{named(t, "gfx942"), asItIs, "*y = amd_bitalign(1u, (uint)*y, 3u);", result.Unsupported,
			"amd_bitalign is undefined: libclc lacks this builtin. The ROCm device libraries have it"},
	} {
		tc := toolchain(t, c.processor, spec.CompilerTable{Clang: "clang-22", Library: "libclc"}, c.edit)
		_, err := compile(t, tc, kernelText(c.body), "k.cl")
		if f := device.AsFault(err); f == nil || f.Status != c.status || !strings.Contains(f.Detail, c.detail) {
			t.Errorf("%s, %s: got %v, want %s: %s", c.processor.Name, c.body, err, c.status, c.detail)
		}
	}
}

func named(t testing.TB, name string) *target.Target {
	t.Helper()
	info, _, err := target.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return target.For(info)
}
