package amdgpu

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

//go:embed workitem.cl
var workItem string

func (t processor) install() string {
	if t.needsWrap {
		return "AMD's legacy driver loads only its own ELF container, which LLVM does not write: " +
			`give the compiler a command that does, as in wrap = ["mywrap", "{input}", "{output}"], or use ROCm.`
	}
	if id, err := codeobject.ParseTargetID(t.id); err == nil && !id.Known() {
		return "clgap knows no " + id.Processor + " either. Check its spelling " +
			"(`clang --target=amdgcn -mcpu=help` lists the processors); " +
			"a new one needs a clang and ROCm device libraries that are as new."
	}
	return fmt.Sprintf("Install clang and lld %d or later, and ROCm device libraries that know this processor "+
		"(Debian's or ROCm's rocm-device-libs, or conda-forge's).", cmp.Or(firstClang[t.name()], 19))
}

// firstClang gives the first clang that knows a processor, where that is later than 19.
var firstClang = map[string]int{"gfx950": 20, "gfx9-4-generic": 20, "gfx1153": 20, "gfx1250": 21, "gfx1251": 22}

// name returns the processor without its features.
func (t processor) name() string {
	name, _, _ := strings.Cut(t.id, ":")
	return name
}

func (t processor) recipes(clang *llvm.Clang, want *spec.CompilerTable) ([]llvm.Recipe, error) {
	if t.needsWrap && len(want.Wrap) == 0 {
		return nil, errors.New("the driver takes no code object, and the compiler has no wrap command")
	}
	linker := clang.Tool("ld.lld")
	if linker == "" {
		return nil, fmt.Errorf("it has no ld.lld; install lld-%d", clang.Major)
	}
	var recipes []llvm.Recipe
	if want.Library == "" || want.Library == "rocm" {
		// Every runtime since ROCm 5.5 takes version 5; it is not stable before LLVM 16.
		versions := []int{5, 4}
		if clang.Major < 16 {
			versions = []int{4}
		} else if strings.Contains(t.id, "-generic") {
			versions = []int{6}
		}
		for _, ocml := range findDeviceLibs(want) {
			for _, version := range chosenOr(want.CodeObject, versions) {
				r := t.recipe(clang, linker, version, spec.ROCmLibraries)
				recipes = append(recipes, t.withDeviceLibs(r, filepath.Dir(ocml), version))
			}
		}
	}
	if want.Library == "" || want.Library == "libclc" {
		for _, libclc := range target.FindLibclc(clang, want, "amdgcn-amd-amdhsa.bc") {
			for _, version := range chosenOr(want.CodeObject, []int{4}) {
				r := t.recipe(clang, linker, version, "libclc")
				r.Target = append(r.Target, "-nogpulib")
				r.Builtins = []llvm.Builtins{{Path: libclc}}
				if want.Library == "" {
					r.Caveats = []string{fmt.Sprintf(
						"its builtins are libclc's and not the vendor's, since no ROCm device "+
							`libraries work with %s; "clgap doctor" says why, and library = "libclc" accepts this`,
						clang)}
				}
				if version < 5 {
					r.Builtins = []llvm.Builtins{{Path: "clgap-workitem.bc", Source: workItem}, {Path: libclc}}
				} else {
					r.KnownFault = "libclc reads the global offset where code object v5 and later " +
						"keep the group counts; set code_object_version = 4"
				}
				recipes = append(recipes, r)
			}
		}
	}
	if len(recipes) == 0 {
		return nil, errors.New(`no builtin library was found: AMDGPU takes library = "rocm" or "libclc"`)
	}
	return recipes, nil
}

// forLLC links no library, so it lets symbols stay undefined.
func (t processor) forLLC(llc *llvm.Clang) (llvm.Recipe, error) {
	linker := llc.Tool("ld.lld")
	if linker == "" {
		return llvm.Recipe{}, errors.New("there is no ld.lld beside it or on PATH; install lld")
	}
	r := llvm.Recipe{
		Clang: llc, Format: "code object", FileName: fileName, Processor: t.name(),
		Target: []string{"-mtriple=" + triple, "-mcpu=" + t.name()}, Emit: []string{"-filetype=obj"},
		Listings: map[string][]string{"kernel.s": {"-filetype=asm"}}, Link: []string{linker, "-shared"},
	}
	for _, feature := range strings.Split(t.id, ":")[1:] { // such as xnack+
		last := len(feature) - 1
		r.Target = append(r.Target, "-mattr="+feature[last:]+feature[:last])
	}
	return r, nil
}

func chosenOr(chosen int, usual []int) []int {
	if chosen != 0 {
		return []int{chosen}
	}
	return usual
}

var lldUndefined = regexp.MustCompile(`undefined (?:hidden |protected )?symbol: (.+)`)

func (t processor) recipe(clang *llvm.Clang, linker string, version int, library string) llvm.Recipe {
	return llvm.Recipe{
		Clang:     clang,
		Library:   library,
		Format:    fmt.Sprintf("code object v%d", version),
		FileName:  fileName,
		Processor: t.name(),
		Target:    []string{"-target", triple, "-mcpu=" + t.id, fmt.Sprintf("-mcode-object-version=%d", version)},
		Emit:      []string{"-c"},
		Staged:    true,
		Listings:  map[string][]string{"kernel.ll": target.IRListing, "kernel.s": {"-S"}},
		Link:      []string{linker, "-shared", "--no-undefined"},
		Vet: func(_ []byte, log string) error {
			var symbols []string
			for _, m := range lldUndefined.FindAllStringSubmatch(log, -1) {
				symbols = append(symbols, m[1])
			}
			return undefined(symbols, library)
		},
	}
}

// undefined returns the fault of a build whose library lacks symbols, or nil if it lacks none.
func undefined(symbols []string, library string) error {
	lacker, elsewhere := "this version of the "+library, "A newer one may have it."
	if library == "libclc" {
		lacker, elsewhere = library, `The ROCm device libraries have it: install them and set library = "rocm".`
	}
	return target.Undefined(symbols, lacker, elsewhere, func(name string) *device.Fault {
		switch {
		case hasPrefix(name, "__ocml_", "__ockl_", "__oclc_"):
			return device.Faultf(result.BuildFailed, "%s is undefined. It is in the ROCm device libraries. "+
				"Install ones that match this clang, or set library_path.", name)
		case name == "__printf_alloc" && library != "libclc":
			return device.Faultf(result.Unsupported,
				"%s is undefined: LLVM adds this call for printf after it has linked the library. "+
					"Use clang 19 or later, or remove the printf.", name)
		}
		return nil
	})
}
