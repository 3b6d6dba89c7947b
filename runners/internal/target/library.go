package target

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt/symbol"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/suite/result"
)

// inLibraryPath returns the files called name that a compiler table points to.
func inLibraryPath(want *spec.CompilerTable, name string) []string {
	var found []string
	for _, path := range want.LibraryPath {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			found = append(found, host.Under(path, name)...)
		} else if matches, _ := filepath.Match(name, filepath.Base(path)); matches {
			found = append(found, path)
		}
	}
	return found
}

// FindLibrary returns the copies of a library file. If the compiler table's library_path
// has any, it returns only those, so that no other copy silently takes their place.
func FindLibrary(want *spec.CompilerTable, name string, usual ...[]string) []string {
	if chosen := host.Distinct(inLibraryPath(want, name)); len(chosen) > 0 {
		return chosen
	}
	return host.Distinct(usual...)
}

// FindLibclc returns the installed copies of one of libclc's files.
func FindLibclc(clang *llvm.Clang, want *spec.CompilerTable, name string) []string {
	return FindLibrary(want, name, clang.Under("lib*/clc/"+name), clang.Under("share/clc/"+name),
		host.Under("/usr", "lib*/clc/"+name), host.Under("/usr", "share/clc/"+name),
		host.Toolchains("share/clc/"+name), host.Toolchains("lib/clc/"+name))
}

// plainName returns a symbol's name in a source, and whether it is overloaded, as OpenCL's builtins are.
func plainName(mangled string) (name string, overloaded bool) {
	name, _, overloaded = strings.Cut(symbol.Plain(mangled), "(")
	return name, overloaded || name != mangled
}

// Undefined returns the fault of a build that lacks symbols, or nil if it lacks none.
// elsewhere is a sentence that says where to get the OpenCL builtins that the library lacks.
// special returns the fault for a symbol that the target knows, and nil for any other.
func Undefined(symbols []string, library, elsewhere string, special func(name string) *device.Fault) error {
	if len(symbols) == 0 {
		return nil
	}
	all := &device.Fault{Status: result.Unsupported, Cause: device.BadSource}
	var lines []string
	for _, mangled := range symbols {
		name, builtin := plainName(mangled)
		f := special(name)
		switch {
		case f != nil:
		case builtin || name == "printf" || name == "__printf_alloc":
			f = device.Faultf(result.Unsupported,
				"%s is undefined: %s lacks this builtin. %s", name, library, elsewhere)
		default:
			f = device.Faultf(result.BuildFailed,
				"%s is undefined. No source file defines it. If it is declared inline, make it static inline.", name)
		}
		if lines = append(lines, f.Detail); f.Status == result.BuildFailed {
			all.Status = f.Status
		}
	}
	all.Detail = strings.Join(slices.Compact(lines), "\n")
	return all
}
