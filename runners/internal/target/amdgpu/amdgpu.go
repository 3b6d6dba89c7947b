// Package amdgpu is the target of AMD's GPUs, whose binaries are code objects.
package amdgpu

import (
	"cmp"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/compiler/catalogue"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

const (
	triple   = "amdgcn-amd-amdhsa"
	fileName = "kernel.co"
)

//go:embed amdgpu.toml
var options []byte

var _ = target.Register(target.Backend{
	Examples:    []string{"gfx803", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"},
	Hint:        "an AMD one such as gfx942 or gfx90a:xnack+",
	Named:       named,
	ForDevice:   forDevice,
	LoaderRules: loaderRules,

	FileName:      fileName,
	OfflineVendor: spec.Comgr,

	Resources: func(e target.Evidence, entry string) *result.Resources {
		return resources(e.Binary, e.Disassembly, entry)
	},
	Split:      split,
	Owns:       owns,
	Operations: operations,
	LoadBytes:  loadBytes,

	Catalogue: catalogue.File{Name: "amdgpu.toml", Text: options},
	CheckFlag: checkFlag,
	Relaxing:  map[string][]string{"-cl-unsafe-math-optimizations": {"-amdgpu-use-native", "-fuse-native"}},
})

// A processor is one of AMD's.
type processor struct {
	id        string
	needsWrap bool // its driver is the legacy one
}

func named(name string) (*device.Info, binfmt.Loader, error) {
	if !strings.HasPrefix(name, "gfx") {
		return nil, binfmt.Loader{}, nil
	}
	id, err := codeobject.ParseTargetID(name)
	return &device.Info{Version: id.OpenCLVersion()}, binfmt.Loader{
		Family: device.ROCm, Formats: []binfmt.Format{binfmt.CodeObject},
		AMD: id, KnownVersion: 5, NewestVersion: codeobject.NewestVersion,
	}, err
}

func forDevice(dev *device.Info) *target.Target {
	p, legacy := processor{id: dev.Name}, dev.Family() == device.LegacyAMD
	if id := codeobject.LegacyProcessor(dev.Name); legacy && id != "" {
		p = processor{id: id, needsWrap: dev.Kind != spec.None}
	} else if _, err := codeobject.ParseTargetID(dev.Name); err != nil { // ROCm names a device by its target id
		return nil
	}
	return &target.Target{
		Name: p.id, Recipes: p.recipes, Install: p.install(), ForLLC: p.forLLC, Finish: p.finish, OtherVendor: legacy,
		FrontEnd: []string{"-target", triple, "-mcpu=" + p.id, "-nogpulib",
			"-Xclang", "-finclude-default-header", "-Xclang", "-fdeclare-opencl-builtins"},
	}
}

// finish assembles and links assembly text, and links an unlinked object.
func (t processor) finish(clang *llvm.Clang, file *binfmt.Description) (input string, commands [][]string, _ error) {
	switch {
	case file.Format != binfmt.Assembly && file.Format != binfmt.Unlinked:
		return "", nil, nil
	case clang == nil:
		return "", nil, device.Faultf(result.BuildFailed, "it must be assembled or linked first; install clang and lld")
	}
	link := []string{clang.Tool("ld.lld"), "-shared", "--no-undefined", "kernel.o", "-o", fileName}
	if file.Format == binfmt.Unlinked {
		return "kernel.o", [][]string{link}, nil
	}
	// The assembler insists on the target and the version that the text names.
	return "kernel.s", [][]string{{clang.Path, "-target", triple,
		"-mcpu=" + cmp.Or(file.Target, t.id), "-mcode-object-version=" + cmp.Or(file.Version, "5"),
		"-I", filepath.Dir(file.Path), "-c", "kernel.s", "-o", "kernel.o"}, link}, nil
}

func owns(binary []byte) bool {
	_, err := codeobject.Kernels(binary)
	return err == nil
}

// schedulers are the values of -amdgpu-sched-strategy. LLVM silently ignores any other.
var schedulers = []string{"max-ilp", "max-memory-clause", "iterative-ilp", "iterative-minreg", "iterative-maxocc"}

func checkFlag(flag string) string {
	if _, name, ok := strings.Cut(flag, "-amdgpu-sched-strategy="); ok && !slices.Contains(schedulers, name) {
		return fmt.Sprintf("LLVM ignores the strategy %q; %s", name, wording.Remedy(name, schedulers))
	}
	return ""
}
