// Package nvptx is the target of NVIDIA's GPUs, whose binaries are PTX text.
package nvptx

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/compiler/catalogue"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

const (
	// With libclc's own triple, nvptx64--nvidiacl, the PTX loads and every launch fails.
	triple   = "nvptx64-nvidia-nvcl"
	fileName = "kernel.ptx"
)

//go:embed nvptx.toml
var options []byte

var _ = target.Register(target.Backend{
	Examples:  []string{"sm_80", "sm_86", "sm_89", "sm_90"},
	Hint:      "one of NVIDIA's (" + strings.Join(names(), ", ") + ")",
	Named:     named,
	ForDevice: forDevice,
	LoaderRules: func(dev *device.Info, l *binfmt.Loader) {
		if l.Family == device.NVIDIA {
			l.Formats, l.SM = append(l.Formats, binfmt.PTX), dev.ComputeCapability
		}
		if dev.Platform == device.CUDAPlatform {
			l.Formats = append(l.Formats, binfmt.Cubin)
		}
	},

	FileName:       fileName,
	LoadOptions:    []string{"-cl-nv-verbose"}, // the driver's assembler reports registers and spills only when asked
	CompilesAtLoad: true,
	SplitsLaunches: true,

	Resources: func(e target.Evidence, entry string) *result.Resources {
		return withSASS(resources(e.Binary, e.LoadLog, entry), readSASS(e.Disassembly)[entry])
	},
	Split:       split,
	Disassemble: disassemble,
	Operations:  withSASSOperations(operations),
	LoadBytes:   loadBytes,

	Catalogue: catalogue.File{Name: "nvptx.toml", Text: options},
	Relaxing: map[string][]string{
		"-cl-unsafe-math-optimizations": {"-nvptx-prec-divf32=0", "-nvptx-approx-log2f32",
			"-prec-div=false", "-prec-sqrt=false"},
		"-cl-mad-enable":        {"-nvptx-fma-level", "-nvptx-fma-level=2"},
		"-cl-fast-relaxed-math": {"-use_fast_math"},
		"-cl-denorms-are-zero":  {"-ftz"},
	},
	Inexact: []string{"-nvptx-prec-divf32", "-nvptx-prec-sqrtf32=0", "-nvptx-prec-sqrtf32=false"},
})

// A processor is an NVIDIA GPU of some compute capability.
type processor struct{ capability int }

func (t processor) name() string { return fmt.Sprintf("sm_%d", t.capability) }

// names returns the names of the known processors, oldest first.
func names() (all []string) {
	for _, p := range slices.Backward(processors) {
		all = append(all, processor{p.capability}.name())
	}
	return all
}

func named(name string) (*device.Info, binfmt.Loader, error) {
	for _, p := range processors {
		if (processor{p.capability}).name() == name {
			return &device.Info{ComputeCapability: p.capability},
				binfmt.Loader{
					Family: device.NVIDIA, Formats: []binfmt.Format{binfmt.PTX, binfmt.Cubin}, SM: p.capability,
				}, nil
		}
	}
	return nil, binfmt.Loader{}, nil
}

func forDevice(dev *device.Info) *target.Target {
	if dev.ComputeCapability == 0 {
		return nil
	}
	p := processor{dev.ComputeCapability}
	return &target.Target{
		Name: p.name(), Recipes: p.recipes, ForLLC: p.forLLC, Complete: p.complete,
		FrontEnd: []string{"-target", triple},
		Install: "Install clang and a libclc that is no newer than it, " +
			"such as Debian's clang-22 and libclc-22.",
		HasUnlistedTypes: true, // NVIDIA compiles half without listing it
	}
}
