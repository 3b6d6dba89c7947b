// Package spir is the target of any device that no other target takes. It is reached through
// SPIR-V or SPIR, if it takes one. Its driver supplies the builtins and generates the machine
// code, so what is compared is LLVM's front end and optimiser.
package spir

import (
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/compiler/catalogue"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/target"
)

//go:embed spir.toml
var options []byte

var _ = target.Register(target.Backend{
	Examples: []string{"spir64", "spirv64"},
	Named:    named,
	Fallback: true,
	ForDevice: func(dev *device.Info) *target.Target {
		t := spir{dev}
		return &target.Target{Name: t.name(), Recipes: t.recipes, Install: t.install()}
	},
	LoaderRules: loaderRules,
	FileName:    "kernel.bin",
	Catalogue:   catalogue.File{Name: "spir.toml", Text: options},
})

func named(name string) (*device.Info, binfmt.Loader, error) {
	switch name {
	case "spir64":
		return &device.Info{Extensions: []string{"cl_khr_spir"}},
			binfmt.Loader{Formats: []binfmt.Format{binfmt.Bitcode}}, nil
	case "spirv64":
		return &device.Info{IL: "SPIR-V"}, binfmt.Loader{Formats: []binfmt.Format{binfmt.SPIRV}}, nil
	}
	return nil, binfmt.Loader{}, nil
}

func loaderRules(dev *device.Info, l *binfmt.Loader) {
	if l.Open = l.Family == device.Other; l.Family == device.PoCL {
		// PoCL's other devices may stand for another driver, and pass its binaries on.
		l.Formats, l.Open = append(l.Formats, binfmt.PoCL), dev.Kind != spec.CPU
	}
	if l.Family == device.Oclgrind || dev.Has("cl_khr_spir") && l.Family != device.ROCm {
		l.Formats = append(l.Formats, binfmt.Bitcode)
	}
	if (spir{dev}).takesSPIRV() {
		l.Formats = append(l.Formats, binfmt.SPIRV)
	}
}

type spir struct{ dev *device.Info }

func (t spir) takesSPIRV() bool { return strings.Contains(t.dev.IL, "SPIR-V") }

func (t spir) name() string {
	switch {
	case t.takesSPIRV():
		return "spirv64"
	case t.dev.Has("cl_khr_spir"):
		return "spir64"
	}
	return ""
}

func (t spir) install() string {
	switch {
	case t.takesSPIRV():
		return "Install clang 20 or later, or an older clang with llvm-spirv of the same version."
	case t.name() == "":
		return "Use a driver that takes SPIR or SPIR-V, ROCm's or NVIDIA's."
	case t.dev.LLVM() > 0:
		return fmt.Sprintf("SPIR is LLVM bitcode, and this driver reads none newer than its own: install clang-%d.",
			t.dev.LLVM())
	}
	return "SPIR is LLVM bitcode: install a clang that is no newer than the LLVM inside the driver."
}

func (t spir) recipes(clang *llvm.Clang, want *spec.CompilerTable) ([]llvm.Recipe, error) {
	if want.Library != "" {
		return nil, errors.New("this device's driver supplies the builtins; remove the library key")
	}
	bitcode := llvm.Recipe{Clang: clang, Target: []string{"-target", "spir64"}, Emit: []string{"-c", "-emit-llvm"},
		Listings: map[string][]string{"kernel.ll": target.IRListing}}
	if t.dev.Family() == device.Oclgrind {
		// Oclgrind needs line numbers for its reports, and cannot run the reductions that the SLP vectoriser makes.
		bitcode.Target = append(bitcode.Target, "-gline-tables-only", "-mllvm", "-slp-threshold=100000")
	}
	switch theirs := t.dev.LLVM(); {
	case t.takesSPIRV() || theirs == 0 || clang.Major <= theirs:
	case theirs == 14 && clang.Major == 15: // which differ in little else
		bitcode.Target = append(bitcode.Target, "-Xclang", "-no-opaque-pointers")
	default:
		return nil, fmt.Errorf("the driver's LLVM %d cannot read newer bitcode", theirs)
	}
	var recipes []llvm.Recipe
	if t.takesSPIRV() && clang.Major >= 20 {
		// The optimiser makes bit reversals out of plain shifts, and the back end crashes on
		// them without this extension. A module names the extension only if it uses it.
		flags := []string{"-target", "spirv64", "-mllvm", "-spirv-ext=+SPV_KHR_bit_instructions"}
		recipes = append(recipes, llvm.Recipe{Clang: clang, Format: "SPIR-V", FileName: "kernel.spv",
			Target: flags, Emit: []string{"-c"}, Listings: bitcode.Listings, IL: true})
	}
	if translator := clang.Tool("llvm-spirv"); t.takesSPIRV() && translator != "" {
		r := bitcode
		r.Format, r.FileName, r.Link, r.IL = "SPIR-V by llvm-spirv", "kernel.spv", []string{translator}, true
		recipes = append(recipes, r)
	}
	if t.dev.Has("cl_khr_spir") {
		r := bitcode
		r.Format, r.FileName, r.LoadOptions = "SPIR", "kernel.bc", binfmt.SPIROptions
		recipes = append(recipes, r)
	}
	if len(recipes) == 0 && t.takesSPIRV() {
		return nil, fmt.Errorf("it needs llvm-spirv-%d to write SPIR-V", clang.Major)
	}
	if len(recipes) == 0 {
		return nil, errors.New("the device takes nothing that LLVM writes")
	}
	return recipes, nil
}
