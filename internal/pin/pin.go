// Package pin writes what is needed to repeat a recorded build: its shell
// commands, and a fragment of a suite file.
package pin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// Commands returns a line for each command of a build.
func Commands(rec *result.Record) (lines []string) {
	for _, command := range rec.Build.Commands {
		lines = append(lines, wording.Shell(command...))
	}
	return lines
}

// Geometry describes a launch's sizes, as in "global 1024×768, local 16×16".
func Geometry(l result.Launch) string {
	part := func(name string, sizes []int) string {
		if sizes == nil {
			return ""
		}
		return name + " " + wording.Sizes(sizes, "×")
	}
	return wording.Join(", ", part("global", l.Global),
		cmp.Or(part("local", l.Local), "local left to the driver"), part("offset", l.Offset))
}

// Binary returns the path of a winner's binary within the run's folder, or "".
func Binary(rec *result.Record) string {
	for _, name := range rec.Build.Files {
		if s := rec.Search; s != nil && s.Load != nil && path.Base(name) == s.Load.File {
			return name
		}
	}
	return ""
}

// Tools returns the compiler that built rec, or the zero value if the run does not describe it.
func Tools(run *result.Run, rec *result.Record) result.Compiler {
	for _, c := range run.Compilers {
		if c.Name == rec.Compiler && c.Target == rec.Target && c.Language == rec.Language {
			return c
		}
	}
	return result.Compiler{}
}

// Fragment returns the lines of a compiler table that builds rec's binary again.
// The table has a name of its own, so that it can stand beside the one that was searched.
func Fragment(run *result.Run, rec *result.Record) []string {
	tools := Tools(run, rec)
	name := strings.TrimSuffix(rec.Compiler+"-"+rec.Kernel+"-"+rec.Target, "-")
	lines := []string{"[compiler." + wording.TOMLKey(name) + "]", "kind = " + wording.TOML(tools.Kind)}
	if tools.Kind == string(spec.LLVM) {
		if tools.Path != "" {
			lines = append(lines, "clang = "+wording.TOML(tools.Path))
		}
		if library := libraryOf(rec, tools); library != "" {
			lines = append(lines, "library = "+wording.TOML(library))
		}
		if version := codeObjectVersion(rec); version != "" {
			lines = append(lines, "code_object_version = "+version)
		}
	}
	lines = append(lines, "flags = ["+strings.Join(flagItems(rec.Flags), ", ")+"]")
	if len(rec.Params) > 0 {
		var entries []string
		for _, name := range slices.Sorted(maps.Keys(rec.Params)) {
			entries = append(entries, wording.TOMLKey(name)+" = ["+param(rec, name)+"]")
		}
		lines = append(lines, "# In [kernel."+wording.TOMLKey(rec.Kernel)+"]:",
			"# params = { "+strings.Join(entries, ", ")+" }")
	}
	return lines
}

func libraryOf(rec *result.Record, tools result.Compiler) string {
	if rec.Search != nil && rec.Search.Library != "" {
		return rec.Search.Library
	}
	if tools.Library == spec.ROCmLibraries {
		return "rocm"
	}
	if slices.Contains(spec.Libraries, tools.Library) {
		return tools.Library
	}
	return ""
}

// codeObjectVersion returns the version that the toolchain asked for, which comes before any flag's.
func codeObjectVersion(rec *result.Record) string {
	for _, arg := range slices.Concat(rec.Build.Commands...) {
		version, ok := strings.CutPrefix(arg, "-mcode-object-version=")
		if ok && slices.Contains([]string{"4", "5", "6"}, version) {
			return version
		}
	}
	return ""
}

// flagItems keeps an option such as -mllvm in one string with its value.
func flagItems(flags []string) (items []string) {
	for len(flags) > 0 {
		n := 1
		if len(flags) > 1 && (flags[0] == "-mllvm" || flags[0] == "-Xclang") {
			n = 2
		}
		items, flags = append(items, wording.TOML(wording.Shell(flags[:n]...))), flags[n:]
	}
	return items
}

func param(rec *result.Record, name string) string {
	if text, ok := rec.Params[name].(string); ok {
		return wording.TOML(text)
	}
	encoded, _ := json.Marshal(rec.Params[name]) // a record's params are stored as JSON
	// JSON writes a whole float as an integer; the macro tells which it was.
	for _, arg := range slices.Concat(rec.Build.Commands...) {
		if rest, ok := strings.CutPrefix(arg, "-D"+name+"="+string(encoded)); ok && strings.HasPrefix(rest, ".0") {
			return string(encoded) + ".0"
		}
	}
	return cmp.Or(string(encoded), wording.TOML(fmt.Sprint(rec.Params[name])))
}

// Name tells a record's kernel from the run's others. A kernel that comes
// from a build of whole files, and so has no launch, needs its file for that.
func Name(rec *result.Record) string {
	if rec.File != "" && rec.Launch == "" {
		return rec.File + ":" + rec.Kernel
	}
	return rec.Kernel
}
