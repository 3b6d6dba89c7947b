package amdgpu

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/runners/internal/target"
)

// findDeviceLibs returns the ocml.bc of each copy of the ROCm device libraries, newer places first.
func findDeviceLibs(want *spec.CompilerTable) []string {
	const file = "amdgcn/bitcode/ocml.bc"
	rocmPath := os.Getenv("ROCM_PATH")
	return target.FindLibrary(want, "ocml.bc", host.Under(rocmPath, file), host.Under(rocmPath, "lib/llvm/"+file),
		host.Toolchains("lib/"+file), host.ROCm(file), host.ROCm("lib/llvm/"+file),
		host.ROCm("lib/llvm/lib/clang/*/lib/"+file), host.Under("/usr", "lib*/"+file),
		host.Under("/usr/lib", "*/"+file),
		host.Under("/usr/lib", "llvm-*/lib/clang/*/"+file), host.Under("/usr", "lib*/clang/*/"+file),
		host.Under("/usr", "lib*/rocm/llvm/lib/clang/*/"+file))
}

// deviceLibs is one copy of the ROCm device libraries, as one clang links it for one processor.
type deviceLibs struct {
	processor
	dir            string
	clang, version int // the major version of clang, and that of the code object
}

func (t processor) withDeviceLibs(r llvm.Recipe, dir string, version int) llvm.Recipe {
	libs := deviceLibs{t, dir, r.Clang.Major, version}
	r.Target, r.Inputs = append(r.Target, "--rocm-device-lib-path="+dir), host.Under(dir, "o*.bc")
	r.Extra, r.Renamed = libs.arguments, libs.renamed
	return r
}

// arguments returns what a build needs beyond the libraries that clang's driver links by itself.
func (l deviceLibs) arguments(q build.Request) (args []string) {
	// Older libraries read two switches that clang 22 no longer links, and newer ones lack the files.
	switches := slices.Concat(l.choose(q, "oclc_daz_opt", "-cl-denorms-are-zero", "-fgpu-flush-denormals-to-zero"),
		l.choose(q, "oclc_correctly_rounded_sqrt", spec.ExactDivideSqrt))
	var files []string
	switch renamed := l.renamed(q); {
	case renamed != nil:
		args, files = []string{"-nogpulib"}, slices.Concat([]string{renamed.Name}, l.all(q), switches)
	case l.clang >= 22:
		files = switches
	case len(switches) == 0: // an older clang's driver would refuse the folder
		args, files = []string{"-nogpulib"}, append(host.Under(l.dir, "opencl.bc"), l.all(q)...)
	}
	for _, file := range files {
		args = append(args, llvm.LinkBuiltins(file)...)
	}
	// LLVM adds its calls into the library while it optimises.
	if l.clang >= 19 && !q.Language().IsCPlusPlus && q.Mentions("printf") {
		args = append(args, "-Xclang", "-mlink-builtin-bitcode-postopt")
	}
	return args
}

// all returns the files that clang's driver would link after opencl.bc, less the two old switches.
func (l deviceLibs) all(q build.Request) []string {
	wave := "oclc_wavefrontsize64_on.bc"
	if WaveSize(l.id, q.Options()) == 32 {
		wave = "oclc_wavefrontsize64_off.bc"
	}
	return slices.Concat(host.Under(l.dir, "ocml.bc"), host.Under(l.dir, "ockl.bc"),
		l.choose(q, "oclc_unsafe_math", "-cl-unsafe-math-optimizations", "-cl-fast-relaxed-math", "-ffast-math"),
		l.choose(q, "oclc_finite_only", "-cl-finite-math-only", "-cl-fast-relaxed-math", "-ffast-math"),
		host.Under(l.dir, wave), host.Under(l.dir, "oclc_isa_version_"+strings.TrimPrefix(l.name(), "gfx")+".bc"),
		host.Under(l.dir, fmt.Sprintf("oclc_abi_version_%d00.bc", l.version)))
}

// WaveSize returns the work-items in a wave of a target id, in a build with some options.
func WaveSize(id string, options []string) int {
	if unit, _ := computeUnitOf(processor{id: id}.name()); (unit.generation == 0 || unit.generation >= 10) &&
		!slices.Contains(options, "-mwavefrontsize64") {
		return 32
	}
	return 64
}

// choose returns the file, if it is there, that turns a switch on or off as the build's options say.
func (l deviceLibs) choose(q build.Request, name string, options ...string) []string {
	isImplied := q.Language().IsCPlusPlus && slices.Contains(options, spec.ExactDivideSqrt)
	if isImplied || slices.ContainsFunc(q.Options(), func(o string) bool { return slices.Contains(options, o) }) {
		return host.Under(l.dir, name+"_on.bc")
	}
	return host.Under(l.dir, name+"_off.bc")
}

// renamed serves OpenCL C 2.0 and later with clang 22, which no longer writes the address space of a
// generic pointer into a builtin's mangled name. Libraries that an older clang built still have it.
func (l deviceLibs) renamed(q build.Request) *llvm.Renaming {
	if l.clang < 22 || q.Language() != spec.OpenCLC || strings.HasPrefix(q.Standard(), "CL1.") {
		return nil
	}
	return &llvm.Renaming{Name: "clgap-opencl.bc", Library: filepath.Join(l.dir, "opencl.bc"), Old: "PU3AS0", New: "P"}
}
