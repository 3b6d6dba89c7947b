package target

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/llvm"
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

var driverLLVM = regexp.MustCompile(`LLVM (\d+)`)

func (t spir) Install() string {
	switch m := driverLLVM.FindStringSubmatch(t.dev.PlatformVersion); {
	case t.takesSPIRV():
		return "Install clang 20 or later, or an older clang with llvm-spirv of the same version."
	case t.Name() == "":
		return "Use a driver that takes SPIR or SPIR-V, ROCm's or NVIDIA's."
	case m != nil:
		return fmt.Sprintf("SPIR is LLVM bitcode, and this driver reads none newer than its own: install clang-%s.", m[1])
	}
	return "SPIR is LLVM bitcode: install a clang that is no newer than the LLVM inside the driver."
}

func (spir) Driver() Driver { return Driver{FileName: "kernel.bin"} }

func (t spir) Recipes(clang *llvm.Clang, want *spec.Compiler) ([]llvm.Recipe, error) {
	if want.Library != "" {
		return nil, errors.New("this device's driver supplies the builtins; remove the library key")
	}
	var recipes []llvm.Recipe
	if t.takesSPIRV() {
		recipes = append(recipes, llvm.Recipe{Clang: clang, Format: "SPIR-V", FileName: "kernel.spv",
			Target: []string{"-target", "spirv64"}, Emit: []string{"-c"}, IL: true})
	}
	if t.dev.Has("cl_khr_spir") {
		recipes = append(recipes, llvm.Recipe{Clang: clang, Format: "SPIR", FileName: "kernel.bc",
			Target: []string{"-target", "spir64"}, Emit: []string{"-c", "-emit-llvm"},
			LoadOptions: []string{"-x", "spir", "-spir-std=1.2"}})
	}
	if len(recipes) == 0 {
		return nil, errors.New("the device takes nothing that LLVM writes")
	}
	return recipes, nil
}

func (spir) Resources([]byte, string, string) *result.Resources { return nil }
