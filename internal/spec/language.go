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
	Endings []string // of its files, in lower case
	// ClangArgs tell clang that its input is in this language.
	ClangArgs []string
	// IsSource says that the language has a preprocessor, so that several files can make one unit,
	// and declarations from which a kernel's signature is read.
	IsSource bool
	// Compilers are the kinds of compiler that take it; none means all.
	Compilers []CompilerKind
}

// The languages.
var (
	OpenCLC = &Language{Name: "OpenCL C", Endings: []string{".cl"}, ClangArgs: []string{"-x", "cl"}, IsSource: true}
	LLVMIR  = &Language{
		Name: "LLVM IR", Endings: []string{".ll", ".bc"}, Compilers: []CompilerKind{LLVM, Binary},
		ClangArgs: []string{"-x", "ir", "-Wno-unused-command-line-argument", "-Wno-override-module"},
	}
)

// languages is the one list of languages. The first is that of a file with an unknown ending.
var languages = []*Language{OpenCLC, LLVMIR}

// LanguageOf returns the language of a source file, by its ending.
func LanguageOf(path string) *Language {
	ending := strings.ToLower(filepath.Ext(path))
	return languages[max(0, slices.IndexFunc(languages, func(l *Language) bool {
		return slices.Contains(l.Endings, ending)
	}))]
}

// Language returns the language of the kernel's sources.
func (k *Kernel) Language() *Language { return LanguageOf(cmp.Or(k.Sources...)) }

// TakenBy reports whether a kind of compiler builds the language.
func (l *Language) TakenBy(kind CompilerKind) bool {
	return len(l.Compilers) == 0 || slices.Contains(l.Compilers, kind)
}

// IsKernelFile reports whether a file has the ending of one of the languages.
func IsKernelFile(path string) bool {
	return slices.Contains(LanguageOf(path).Endings, strings.ToLower(filepath.Ext(path)))
}
