package target

import (
	"errors"
	"fmt"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// spir is any other device, reached through SPIR-V or SPIR if it takes one.
// Its driver supplies the builtins and generates the machine code, so what is
// compared is LLVM's front end and optimiser.
type spir struct{ dev *device.Info }

func (t spir) takesSPIRV() bool { return strings.Contains(t.dev.IL, "SPIR-V") }

func (t spir) Name() string {
	switch {
	case t.takesSPIRV():
		return "spirv64"
	case t.dev.Has("cl_khr_spir"):
		return "spir64"
	}
	return ""
}

func (t spir) Install() string {
	switch {
	case t.takesSPIRV():
		return "Install clang 20 or later, or an older clang with llvm-spirv of the same version."
	case t.Name() == "":
		return "Use a driver that takes SPIR or SPIR-V, ROCm's or NVIDIA's."
	case t.dev.LLVM() > 0:
		return fmt.Sprintf("SPIR is LLVM bitcode, and this driver reads none newer than its own: install clang-%d.", t.dev.LLVM())
	}
	return "SPIR is LLVM bitcode: install a clang that is no newer than the LLVM inside the driver."
}

// SPIROptions tell clBuildProgram that a binary is SPIR.
var SPIROptions = []string{"-x", "spir", "-spir-std=1.2"}

func (spir) Driver() Driver { return Driver{FileName: "kernel.bin"} }

func (t spir) Recipes(clang *llvm.Clang, want *spec.CompilerTable) ([]llvm.Recipe, error) {
	if want.Library != "" {
		return nil, errors.New("this device's driver supplies the builtins; remove the library key")
	}
	bitcode := llvm.Recipe{Clang: clang, Target: []string{"-target", "spir64"}, Emit: []string{"-c", "-emit-llvm"},
		Listings: map[string][]string{"kernel.ll": irListing}}
	if t.dev.Family() == device.Oclgrind {
		// Its findings need lines, and it lacks the reductions that the SLP vectoriser makes.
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
		recipes = append(recipes, llvm.Recipe{Clang: clang, Format: "SPIR-V", FileName: "kernel.spv",
			Target: []string{"-target", "spirv64"}, Emit: []string{"-c"}, Listings: bitcode.Listings, IL: true})
	}
	if translator := clang.Tool("llvm-spirv"); t.takesSPIRV() && translator != "" {
		r := bitcode
		r.Format, r.FileName, r.Link, r.IL = "SPIR-V by llvm-spirv", "kernel.spv", []string{translator}, true
		recipes = append(recipes, r)
	}
	if t.dev.Has("cl_khr_spir") {
		r := bitcode
		r.Format, r.FileName, r.LoadOptions = "SPIR", "kernel.bc", SPIROptions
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

func (spir) Resources(Evidence, string) *result.Resources { return nil }
