// Package language is the registry of the languages that need other tools than OpenCL C does.
// Each is a folder below this one, and registers itself when it is imported.
package language

import (
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/target"
)

// A Language says how a target builds it.
type Language struct {
	*spec.Language
	// Adapt returns a target as it builds this language, or nil if it cannot. Elsewhere then says what to do.
	Adapt     func(*target.Target) *target.Target
	Elsewhere string
	// Claims reports whether LLVM IR of a triple is launched as this language is. needsModules
	// says that it will be launched, and has what only the runtimes of CUDA and HIP can give it.
	Claims func(triple string, needsModules bool) bool
}

var registered []Language

// Register adds a language. Call it while the package is initialised.
func Register(l Language) *Language {
	registered = append(registered, l)
	return &l
}

// Adapt returns a target as it builds a language. If it cannot, the target is unchanged, and refusal says why.
func Adapt(t *target.Target, language *spec.Language) (_ *target.Target, refusal string) {
	for _, l := range registered {
		if l.Language != language {
			continue
		}
		if adapted := l.Adapt(t); adapted != nil {
			return adapted, ""
		}
		return t, l.Elsewhere
	}
	return t, ""
}

// Launching returns the language as which each kernel is built and launched, by the kernel's
// name. That is its own, unless it is LLVM IR. IR beside OpenCL C is launched as OpenCL C.
func Launching(kernels []*spec.Kernel, launches bool) map[string]*spec.Language {
	languages := map[string]*spec.Language{}
	hasOpenCL := slices.ContainsFunc(kernels, func(k *spec.Kernel) bool { return k.Language() == spec.OpenCLC })
	for _, k := range kernels {
		if languages[k.Name] = k.Language(); k.Language().IsSource {
			continue
		}
		languages[k.Name] = spec.OpenCLC
		ir, _ := limit.ReadFile(k.Sources[0], limit.SourceFile) // its build will report the error
		needsModules := launches && k.Template.NeedsModules()
		for _, l := range registered {
			if (needsModules || !hasOpenCL) && l.Claims(llvm.Triple(ir), needsModules) {
				languages[k.Name] = l.Language
			}
		}
	}
	return languages
}

// Respell returns options in which each key of spellings is replaced by its words. A key
// with one dash stands for the option with one or two, since NVIDIA's compilers take both.
func Respell(options []string, spellings map[string]string) (respelt []string) {
	for _, option := range options {
		if words, known := spellings["-"+strings.TrimLeft(option, "-")]; known && strings.HasPrefix(option, "-") {
			respelt = append(respelt, strings.Fields(words)...)
		} else {
			respelt = append(respelt, option)
		}
	}
	return respelt
}

// FloatMode is what every compiler of CUDA and HIP does, unless it has a flag that relaxes it.
const FloatMode = "IEEE division and square root, denormals kept, products fused with sums"

// ClangFloatModes gives clang's words, for CUDA and HIP, for each of the options in which clgap
// states a floating-point mode. Both languages fuse multiplications with additions by default.
var ClangFloatModes = map[string]string{
	"-cl-fast-relaxed-math":         "-ffast-math -fgpu-flush-denormals-to-zero -fgpu-approx-transcendentals",
	"-cl-unsafe-math-optimizations": "-funsafe-math-optimizations",
	"-cl-finite-math-only":          "-ffinite-math-only",
	"-cl-no-signed-zeros":           "-fno-signed-zeros",
	"-cl-denorms-are-zero":          "-fgpu-flush-denormals-to-zero",
	"-cl-mad-enable":                "",
}
