package spec

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// A Language is a form in which kernels are written.
type Language struct {
	Name    string
	Key     string   // its value of a kernel's key "language"; empty if that cannot name it
	Endings []string // of its files, in lower case
	// ClangArgs tell clang that its input is in this language.
	ClangArgs []string
	// IsSource says that the language has a preprocessor, so that several files can make one unit,
	// and declarations from which a kernel's signature is read.
	IsSource bool
	// IsCPlusPlus says that it has templates, mangled names, dynamic shared memory and variables that a host fills.
	IsCPlusPlus bool
	// Compilers are the kinds of compiler that take it.
	Compilers []CompilerKind
}

// The languages.
var (
	OpenCLC = &Language{
		Name: "OpenCL C", Key: "opencl", Endings: []string{".cl"}, ClangArgs: []string{"-x", "cl"}, IsSource: true,
		Compilers: []CompilerKind{LLVM, Vendor, Comgr, Binary},
	}
	CUDA = &Language{
		Name: "CUDA", Key: "cuda", Endings: []string{".cu"}, ClangArgs: []string{"-x", "cuda"}, IsSource: true,
		IsCPlusPlus: true, Compilers: []CompilerKind{LLVM, Vendor, NVCC, Binary},
	}
	HIP = &Language{
		Name: "HIP", Key: "hip", Endings: []string{".hip"}, ClangArgs: []string{"-x", "hip"}, IsSource: true,
		IsCPlusPlus: true, Compilers: []CompilerKind{LLVM, Vendor, Binary},
	}
	LLVMIR = &Language{
		Name: "LLVM IR", Endings: []string{".ll", ".bc"}, Compilers: []CompilerKind{LLVM, Binary},
		ClangArgs: []string{"-x", "ir", "-Wno-unused-command-line-argument", "-Wno-override-module"},
	}
)

// languages is the one list of languages. The first is that of a file with an unknown ending.
var languages = []*Language{OpenCLC, CUDA, HIP, LLVMIR}

// LanguageOf returns the language of a source file, by its ending.
func LanguageOf(path string) *Language {
	ending := strings.ToLower(filepath.Ext(path))
	return languages[max(0, slices.IndexFunc(languages, func(l *Language) bool {
		return slices.Contains(l.Endings, ending)
	}))]
}

// LanguageKeys returns the values of the key "language".
func LanguageKeys() (keys []string) {
	for _, l := range languages {
		if l.Key != "" {
			keys = append(keys, l.Key)
		}
	}
	return keys
}

// LanguageNamed returns the language with a key, or nil.
func LanguageNamed(key string) *Language {
	if i := slices.IndexFunc(languages, func(l *Language) bool { return l.Key == key }); i >= 0 && key != "" {
		return languages[i]
	}
	return nil
}

// Language returns the language of the kernel's sources.
func (k *Kernel) Language() *Language {
	return cmp.Or(LanguageNamed(k.LanguageKey), LanguageOf(cmp.Or(k.Sources...)))
}

// TakenBy reports whether a kind of compiler builds the language.
func (l *Language) TakenBy(kind CompilerKind) bool { return slices.Contains(l.Compilers, kind) }

// InRecords returns what a record calls the language that its kernel is launched as. That is empty for OpenCL C.
func (l *Language) InRecords() string {
	if l == OpenCLC {
		return ""
	}
	return l.Key
}

// IsKernelFile reports whether a file has the ending of one of the languages.
func IsKernelFile(path string) bool {
	return slices.Contains(LanguageOf(path).Endings, strings.ToLower(filepath.Ext(path)))
}

// ExactDivideSqrt is OpenCL's option for what CUDA and HIP do by default.
const ExactDivideSqrt = "-cl-fp32-correctly-rounded-divide-sqrt"

// OptionsInEffect returns the kernel's options, with those that its language implies.
func (k *Kernel) OptionsInEffect() []string {
	if k.Language().IsCPlusPlus {
		return append([]string{ExactDivideSqrt}, k.Options...)
	}
	return k.Options
}
