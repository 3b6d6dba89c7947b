// Package target holds what differs between vendors: the triple, the builtin
// libraries, the binary format and what the driver says of a kernel. Each
// target is one file, and For is the only list of them.
package target

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/suite/result"
)

// A Target is a processor, or an intermediate form, that LLVM can build for.
type Target interface {
	// Name is what LLVM calls it, such as "sm_90" or "gfx90a:xnack-".
	Name() string
	// Recipes returns the ways in which clang might serve this target within
	// what a compiler table asks for, best first. The error says why there is none.
	Recipes(clang *llvm.Clang, want *spec.CompilerTable) ([]llvm.Recipe, error)
	// Install says what to install where no recipe works.
	Install() string
	// Driver returns what the target's driver needs and gives.
	Driver() Driver
	// Resources returns a kernel's figures, or nil if the evidence has none.
	Resources(e Evidence, entry string) *result.Resources
}

// Evidence is what there is to know of a binary. All but Binary may be empty.
type Evidence struct {
	Binary      []byte
	Disassembly string // llvm-objdump's
	LoadLog     string // the driver's
}

// irListing selects the optimised IR as text.
var irListing = []string{"-S", "-emit-llvm"}

// Driver describes a target's driver.
type Driver struct {
	FileName    string   // for its own compiler's binaries
	LoadOptions []string // added to every load
	// CompilesAtLoad says that a load is slow the first time, and quick in any worker afterwards.
	CompilesAtLoad bool
}

// For returns the target of a device.
func For(dev *device.Info) Target {
	_, notAMD := codeobject.ParseTargetID(dev.Name) // ROCm names a device by its target id
	switch {
	case dev.ComputeCapability > 0:
		return nvptx{dev.ComputeCapability}
	case dev.Family() == device.LegacyAMD && codeobject.LegacyProcessor(dev.Name) != "":
		return amdgpu{id: codeobject.LegacyProcessor(dev.Name), needsWrap: dev.Kind != spec.None}
	case notAMD == nil:
		return amdgpu{id: dev.Name}
	default:
		return spir{dev}
	}
}

// Named describes the absent device that a target's name stands for.
func Named(name string) (*device.Info, error) {
	dev := &device.Info{Name: name, Kind: spec.None, Version: "OpenCL 3.0"}
	switch {
	case name == "spir64":
		dev.Extensions = []string{"cl_khr_spir"}
	case name == "spirv64":
		dev.IL = "SPIR-V"
	case strings.HasPrefix(name, "gfx"):
		dev.Version = "OpenCL 2.0" // as ROCm's devices say
		if _, err := codeobject.ParseTargetID(name); err != nil {
			return nil, fmt.Errorf("--target: %w", err)
		}
	default:
		var known []string
		for _, p := range slices.Backward(nvptxProcessors) {
			if known = append(known, nvptx{p.capability}.Name()); known[len(known)-1] == name {
				dev.ComputeCapability = p.capability
				return dev, nil
			}
		}
		return nil, fmt.Errorf("--target %q is no target; give an AMD one such as gfx942 or gfx90a:xnack+, "+
			"one of NVIDIA's (%s), spir64, spirv64 or offline", name, strings.Join(known, ", "))
	}
	return dev, nil
}

// IsAMDGPU reports whether t's binaries are AMD code objects.
func IsAMDGPU(t Target) bool {
	_, is := t.(amdgpu)
	return is
}

// Predefined returns the arguments that give clang's preprocessor what the
// device's own compiler would define.
func Predefined(dev *device.Info) []string {
	var major, minor int
	if _, err := fmt.Sscanf(dev.Version, "OpenCL %d.%d", &major, &minor); err != nil {
		return withoutMissing(dev)
	}
	return append(withoutMissing(dev), fmt.Sprintf("-D__OPENCL_VERSION__=%d%d0", major, minor))
}

// inLibraryPath returns the files called name that a compiler table points to.
func inLibraryPath(want *spec.CompilerTable, name string) []string {
	var found []string
	for _, path := range want.LibraryPath {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			found = append(found, host.Under(path, name)...)
		} else if matches, _ := filepath.Match(name, filepath.Base(path)); matches {
			found = append(found, path)
		}
	}
	return found
}

// findLibrary returns the copies of a library file. One that the compiler table
// points to stands alone, so that no other silently takes its place.
func findLibrary(want *spec.CompilerTable, name string, usual ...[]string) []string {
	if chosen := host.Distinct(inLibraryPath(want, name)); len(chosen) > 0 {
		return chosen
	}
	return host.Distinct(usual...)
}

// findLibclc returns the installed copies of one of libclc's files.
func findLibclc(clang *llvm.Clang, want *spec.CompilerTable, name string) []string {
	return findLibrary(want, name, clang.Under("lib*/clc/"+name), clang.Under("share/clc/"+name),
		host.Under("/usr", "lib*/clc/"+name), host.Under("/usr", "share/clc/"+name),
		host.Toolchains("share/clc/"+name), host.Toolchains("lib/clc/"+name))
}

var mangled = regexp.MustCompile(`^_Z(\d+)`)

// plainName returns a symbol's name in OpenCL C, and whether it is overloaded, as the builtins are.
func plainName(symbol string) (name string, overloaded bool) {
	if m := mangled.FindStringSubmatch(symbol); m != nil {
		var length int
		if _, err := fmt.Sscan(m[1], &length); err == nil && length <= len(symbol)-len(m[0]) {
			return symbol[len(m[0]):][:length], true
		}
	}
	name, _, overloaded = strings.Cut(symbol, "(")
	return name, overloaded
}

// undefined is the fault of a build that lacks symbols. elsewhere says who has
// the OpenCL builtins that its library lacks.
func undefined(symbols []string, library, elsewhere string) error {
	if len(symbols) == 0 {
		return nil
	}
	f := &device.Fault{Status: result.Unsupported, Cause: device.BadSource}
	var lines []string
	for _, symbol := range symbols {
		name, builtin := plainName(symbol)
		where := "No source file defines it. If it is declared inline, make it static inline."
		switch {
		case strings.HasPrefix(name, "__nv_"):
			where = "It is in CUDA's libdevice.10.bc, which was not linked. Install it or set library_path."
		case strings.HasPrefix(name, "__ocml_"), strings.HasPrefix(name, "__ockl_"), strings.HasPrefix(name, "__oclc_"):
			where = "It is in the ROCm device libraries. Install ones that match this clang, or set library_path."
		case name == "__printf_alloc" && library != "libclc":
			lines = append(lines, name+" is undefined: LLVM adds this call for printf after it has linked the library. "+
				`Remove the printf, or with clang 19 or later add "-Xclang -mlink-builtin-bitcode-postopt" to the flags.`)
			continue
		case builtin || name == "printf" || name == "__printf_alloc":
			lines = append(lines, fmt.Sprintf("%s is undefined: %s lacks this builtin. %s", name, library, elsewhere))
			continue
		}
		f.Status = result.BuildFailed
		lines = append(lines, fmt.Sprintf("%s is undefined. %s", name, where))
	}
	f.Detail = strings.Join(slices.Compact(lines), "\n")
	return f
}
