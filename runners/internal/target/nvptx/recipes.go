package nvptx

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt/ptx"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

var (
	//go:embed workitem.cl
	workItemSource string
	//go:embed math.cl
	mathSource string
)

// processors gives, newest first, the oldest PTX version that has each
// processor and the first clang that knows it.
var processors = []struct{ capability, ptx, clang int }{
	{121, 88, 21}, {120, 87, 20}, {103, 88, 21}, {100, 86, 20}, {90, 78, 16}, {89, 78, 16}, {87, 74, 16},
	{86, 71, 13}, {80, 70, 11}, {75, 63, 8}, {70, 63, 8}, {61, 63, 8}, {60, 63, 8},
	{52, 63, 8}, {50, 63, 8}, {35, 63, 8},
}

func (t processor) recipes(clang *llvm.Clang, want *spec.CompilerTable) ([]llvm.Recipe, error) {
	base, err := t.recipe(clang)
	if err != nil {
		return nil, err
	}
	libdevice := findLibdevice(want)
	libraries := []string{want.Library}
	switch want.Library {
	case "": // stock LLVM, so never a native library
		if libraries = []string{"libclc"}; len(libdevice) > 0 {
			libraries = []string{"libclc+libdevice", "libclc"}
		}
	case "libclc", "native":
	case "libclc+libdevice", "native+libdevice":
		if len(libdevice) == 0 {
			return nil, errors.New("CUDA's libdevice.10.bc was not found; install the CUDA toolkit or set library_path")
		}
	default:
		return nil, errors.New(`NVPTX takes library = "libclc", "libclc+libdevice", "native" or "native+libdevice"`)
	}
	var recipes []llvm.Recipe
	for _, libclc := range target.FindLibclc(clang, want, "nvptx64--nvidiacl.bc") {
		for _, library := range libraries {
			r := base
			if r.Library = library; library != libraries[0] {
				r.Caveats = []string{fmt.Sprintf(`it does without CUDA's libdevice, which does not work with %s; `+
					`"clgap doctor" says why, and library = "libclc" accepts this`, clang)}
			}
			r.Builtins = []llvm.Builtins{{Path: "clgap-workitem.bc", Source: workItemSource}}
			first, withLibdevice := strings.CutSuffix(library, "+libdevice")
			if first == "native" {
				r.Builtins, r.Extra = append(r.Builtins, nativeBuiltins(withLibdevice)...), exactSqrt
			}
			// Newer libclc leaves some functions to libdevice. Without it, clgap supplies those.
			last := llvm.Builtins{Path: "clgap-math.bc", Source: mathSource}
			if withLibdevice {
				last = llvm.Builtins{Path: libdevice[0]}
			}
			r.Builtins = append(r.Builtins, llvm.Builtins{Path: libclc}, last)
			recipes = append(recipes, r)
		}
	}
	if len(recipes) == 0 {
		return nil, errors.New("libclc's nvptx64--nvidiacl.bc was not found; install libclc or set library_path")
	}
	return recipes, nil
}

// Newest returns the newest processor that both clang and a target's devices know, and the oldest
// version of PTX that has it. An assembler translates PTX for that to any later processor.
func Newest(name string, clang *llvm.Clang) (processor string, ptx int, _ error) {
	capability, _ := strconv.Atoi(strings.TrimPrefix(name, "sm_")) // 0 is older than any
	for _, p := range processors {
		if p.capability <= capability && p.clang <= clang.Major {
			return fmt.Sprint("sm_", p.capability), p.ptx, nil
		}
	}
	return "", 0, fmt.Errorf("it knows no processor as old as %s", name)
}

func (t processor) recipe(clang *llvm.Clang) (llvm.Recipe, error) {
	name, version, err := Newest(t.name(), clang)
	return llvm.Recipe{
		Clang:    clang,
		Format:   fmt.Sprintf("PTX %d.%d for %s", version/10, version%10, name),
		FileName: fileName,
		Target: []string{"-target", triple, "-march=" + name, fmt.Sprint("--cuda-feature=+ptx", version),
			"-Wno-linker-warnings", "-fasm"},
		Unlisted: []string{"cl_khr_fp16"},
		Emit:     []string{"-S"},
		Staged:   true, LinesOnly: true,
		Listings: map[string][]string{"kernel.ll": target.IRListing},
		Vet: func(text []byte, _ string) error {
			return target.Undefined(ptx.Undefined(text), "libclc for NVPTX",
				"Only the vendor's compiler has it.", inLibdevice)
		},
	}, err
}

func (t processor) forLLC(llc *llvm.Clang) (llvm.Recipe, error) {
	return llvm.Recipe{Clang: llc, Format: "PTX for " + t.name(), FileName: fileName, LinesOnly: true,
		Target: []string{"-mtriple=" + triple, "-mcpu=" + t.name()}}, nil
}

func findLibdevice(want *spec.CompilerTable) []string {
	const name = "libdevice.10.bc"
	const file = "nvvm/libdevice/" + name
	return target.FindLibrary(want, name,
		host.Under(os.Getenv("CUDA_HOME"), file), host.Under(os.Getenv("CUDA_PATH"), file),
		host.Under("/usr/local", "cuda*/"+file), host.Under("/opt/cuda", file), host.Under("/usr/lib/cuda", file),
		host.Under("/usr/lib/nvidia-cuda-toolkit/libdevice", name), host.Toolchains(file))
}

func inLibdevice(name string) *device.Fault {
	if !strings.HasPrefix(name, "__nv_") {
		return nil
	}
	return device.Faultf(result.BuildFailed,
		"%s is undefined. It is in CUDA's libdevice.10.bc, which was not linked. Install it or set library_path.", name)
}
