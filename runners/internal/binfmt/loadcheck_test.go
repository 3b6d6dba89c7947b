package binfmt

import (
	"bytes"
	"debug/elf"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners/internal/device"
)

func rocm(name, build string) device.Info {
	return device.Info{Name: name, Platform: "AMD Accelerated Parallel Processing",
		DriverVersion: build + " (HSA1.1,LC)"}
}

const pocl = "Portable Computing Language"

var devices = map[string]device.Info{
	"ROCm 4.5":    rocm("gfx90a:sramecc+:xnack+", "3361.0"),
	"ROCm 6.0":    rocm("gfx1100", "3602.0"),
	"ROCm source": rocm("gfx1100", "3581.0"),
	"ROCm 6.4":    rocm("gfx1100", "3649.0"),
	"emulator":    {Name: "gfx942", Platform: device.EmulatorPlatform},
	"legacy":      {Name: "Ellesmere", Platform: "AMD Accelerated Parallel Processing", DriverVersion: "3224.4"},
	"Mesa":        {Name: "AMD Radeon RX 580 (polaris10)", Platform: "Clover"},
	"NVIDIA":      {Name: "H100", ComputeCapability: 90},
	"PoCL 3": {Kind: spec.CPU, Platform: pocl, PlatformVersion: "OpenCL 3.0 PoCL 3.1, LLVM 15.0.6, SLEEF",
		Extensions: []string{"cl_khr_spir"}},
	"PoCL 7": {Kind: spec.CPU, Platform: pocl, IL: "SPIR-V_1.4 SPIR-V_1.0"},
	"PoCL on 14": {Kind: spec.CPU, Platform: pocl, PlatformVersion: "LLVM 14.0.6",
		Extensions: []string{"cl_khr_spir"}},
	"Oclgrind": {Platform: "Oclgrind"},
	"other":    {Platform: "Some OpenCL"},
}

// The targets import this package, so targets_test.go hands their loaders in.
var (
	LoaderOfDevice func(*device.Info) Loader
	LoaderOfTarget func(string) (*device.Info, Loader, error)
)

func loader(t testing.TB, name string) Loader {
	t.Helper()
	if info, ok := devices[name]; ok {
		return LoaderOfDevice(&info)
	}
	_, l, err := LoaderOfTarget(name)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestCheckLoad(t *testing.T) {
	v5, v6, ptx := compile(t, v5Flags), compile(t, v6Flags), compile(t, ptxFlags+"sm_80")
	v7 := slices.Clone(v6)
	v7[elf.EI_ABIVERSION]++
	undefinedPTX := compile(t, ptxFlags+"sm_80 -DUNDEFINED")
	legacy, bundle := legacyELF(0x3ed, elf.ET_EXEC, ""), bundleOf(t, "gfx90a:xnack+", "gfx942")
	for i, c := range []struct {
		data     []byte
		on, want string // want is "yes", or how the refusal or the doubt begins
	}{
		{v5, "gfx90a:xnack+", "yes"},
		{v5, "gfx90a:sramecc-:xnack+", "yes"},
		{v5, "gfx90a:xnack-", "no: it is built for xnack+"},
		{v5, "gfx90a", "maybe: it needs xnack+"},
		{v5, "gfx942", "no: it is built for the processor gfx90a"},
		{v5, "ROCm 4.5", "no: it is code object v5"},
		{codeObject(t, "gfx942"), "gfx942:sramecc+:xnack-", "yes"},
		{compile(t, "clang-22"+amd+"-mcpu=gfx942"), "emulator", "yes"},
		{compile(t, v3Flags), "gfx906:sramecc-:xnack-", "no: it is built for sramecc+"},
		{compile(t, v2Flags), "gfx906:sramecc-:xnack+", "yes"},
		{v6, "ROCm 6.0", "no: it is code object v6"},
		{v6, "ROCm source", "maybe: it is code object v6"},
		{v6, "ROCm 6.4", "yes"},
		{v6, "gfx1030", "no: it is built for the processor gfx11-generic"},
		{v6, "gfx1170", "maybe: clgap does not know"},
		{v7, "gfx1100", "no: it is code object v7"},
		{v7, "ROCm 6.4", "maybe: it is code object v7"},
		{compile(t, v5Flags+" -c"), "gfx90a", "no: it is an unlinked object"},
		{compile(t, v4Flags+" -c -DUNDEFINED"), "gfx803", "no: it leaves missing undefined"},
		{compile(t, v4Flags+" -S"), "gfx803", "no: it is assembly text"},
		{compile(t, "clang-19 -target amdgcn-mesa-mesa3d -nogpulib -mcpu=gfx803 -c"), "gfx803",
			"no: it is built for the OS mesa3d"},
		{bytes.Replace(v5, []byte("AMDGPU\x00"), []byte("NOBODY\x00"), 1), "gfx90a",
			"no: it is an AMD code object with no metadata"},
		{v5, "legacy", "maybe: the legacy driver"},
		{v5, "Mesa", "no: it is an AMD code object"},
		{v5, "sm_90", "no: it is an AMD code object"},
		{v5, "PoCL 3", "no: it is an AMD code object"},
		{v5, "other", "maybe: clgap does not know"},
		{legacy, "legacy", "maybe: several machine codes"},
		{legacy, "gfx803", "no: it is an ELF of AMD's legacy driver"},
		{legacyELF(0x3fe, elf.ET_REL, ""), "ROCm 6.4", "maybe: it holds bitcode"},
		{bundle, "gfx942", "yes"},
		{bundle, "gfx90a:xnack-", "no: no member of the bundle"},
		{ptx, "NVIDIA", "yes"},
		{append(slices.Clone(ptx), 0), "sm_80", "yes"},
		{append(slices.Clone(ptx), ".extern .func unused();"...), "sm_80", "yes"},
		{ptx, "sm_75", "no: it is PTX for sm_80, which is newer"},
		{compile(t, ptxFlags+"sm_90a"), "NVIDIA", "yes"},
		{compile(t, ptxFlags+"sm_90a"), "sm_100", "no: it is PTX for sm_90a, whose"},
		{undefinedPTX, "sm_90", "no: it leaves missing undefined"},
		{bytes.Replace(undefinedPTX, []byte("LLVM NVPTX Back-End"), []byte("NVIDIA NVVM Compiler"), 1), "NVIDIA",
			"maybe: NVIDIA's compiler"},
		{ptx, "gfx942", "no: it is PTX"},
		{compile(t, spir15), "PoCL 3", "yes"},
		{compile(t, spir15), "PoCL on 14", "maybe: it is bitcode of LLVM 15"},
		{compile(t, spir22), "PoCL 3", "no: it is bitcode of LLVM 22"},
		{compile(t, v4Flags+" -c -emit-llvm"), "PoCL 3", "no: it is bitcode for amdgcn"},
		{compile(t, spir15), "PoCL 7", "maybe: the device does not list"},
		{compile(t, spir15), "Oclgrind", "maybe: a driver reads no bitcode"},
		{compile(t, spir15), "spirv64", "no: it is LLVM bitcode"},
		{compile(t, spirv), "PoCL 7", "yes"},
		{compile(t, spirv), "PoCL 3", "no: it is a SPIR-V module"},
		{poclBinary(), "PoCL 7", "maybe: PoCL takes only"},
		{poclBinary(), "Oclgrind", "no: it is a PoCL binary"},
	} {
		got := "yes"
		if v := identify(t, c.data).CheckLoad(loader(t, c.on)); v.Refusal != nil {
			got = "no: " + v.Refusal.Reason
		} else if v.Doubt != "" {
			got = "maybe: " + v.Doubt
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("case %d, on %s: got %q, want %q", i, c.on, got, c.want)
		}
	}
}

func TestForPicksTheMemberOfABundle(t *testing.T) {
	d := identify(t, bundleOf(t, "gfx90a:xnack+", "gfx90a", "gfx942"))
	for on, want := range map[string]string{
		"gfx942": "gfx942", "gfx90a:xnack-": "gfx90a", "gfx90a": "gfx90a", "gfx90a:xnack+": "gfx90a:xnack+",
	} {
		if got, ok := d.For(loader(t, on)); !ok || !bytes.Equal(got, codeObject(t, want)) {
			t.Errorf("%s is not given the member for %s", on, want)
		}
	}
	if _, ok := d.For(loader(t, "gfx803")); ok {
		t.Error("gfx803 is given a member")
	}
}

// applyRemedy runs the remedy for a file in a shell, and checks whether the file that it writes will load.
func applyRemedy(t *testing.T, data []byte, l Loader) LoadCheck {
	t.Helper()
	dir, d := t.TempDir(), identify(t, data)
	d.Path = "it's mine.co"
	write(t, filepath.Join(dir, d.Path), data)
	write(t, filepath.Join(dir, "SOURCE.cl"), []byte(source))
	refusal := d.CheckLoad(l).Refusal
	if refusal == nil {
		t.Fatal("it is not refused")
	}
	cmd := exec.Command("sh", "-c", refusal.Remedy)
	cmd.Dir = dir
	if log, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", refusal.Remedy, err, log)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	files = slices.DeleteFunc(files, func(path string) bool {
		return slices.Contains([]string{d.Path, "SOURCE.cl"}, filepath.Base(path))
	})
	if len(files) != 1 {
		t.Fatalf("%s wrote %q", refusal.Remedy, files)
	}
	return identify(t, read(t, files[0])).CheckLoad(l)
}

func TestRemediesWork(t *testing.T) {
	for _, c := range []struct{ flags, on string }{
		{v5Flags + " -c", "gfx90a:xnack+"},
		{v2Flags + " -c", "gfx906:sramecc-:xnack+"},
		{v2Flags + " -S", "gfx906:sramecc-:xnack+"},
		{v3Flags + " -S", "gfx906:sramecc+:xnack-"},
		{v4Flags + " -S", "gfx803"},
		{v5Flags + " -S", "gfx90a:sramecc+:xnack+"},
		{v6Flags + " -S", "ROCm 6.4"},
		{spir22, "PoCL 3"},
		{spir15, "spirv64"},
	} {
		t.Run(c.flags, func(t *testing.T) {
			if v := applyRemedy(t, compile(t, c.flags), loader(t, c.on)); v != (LoadCheck{}) {
				t.Errorf("what the remedy wrote does not pass the load check: %+v", v)
			}
		})
	}
}

func TestRealBundler(t *testing.T) {
	bundler, dir := need.Program(t, "clang-offload-bundler-19"), t.TempDir()
	write(t, filepath.Join(dir, "k.co"), codeObject(t, "gfx942"))
	bundle := func(args ...string) []byte {
		cmd := exec.Command(bundler, append(args, "--type=o", "--input=/dev/null", "--input=k.co", "--output=bundle",
			"--targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx942")...)
		cmd.Dir = dir
		if log, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, log)
		}
		return read(t, filepath.Join(dir, "bundle"))
	}
	l := loader(t, "gfx942:sramecc+:xnack-")
	if got, ok := identify(t, bundle()).For(l); !ok || !bytes.Equal(got, codeObject(t, "gfx942")) {
		t.Error("the member is not what went in")
	}
	if v := applyRemedy(t, bundle("--compress"), l); v != (LoadCheck{}) {
		t.Errorf("what the remedy wrote does not pass the load check: %+v", v)
	}
}
