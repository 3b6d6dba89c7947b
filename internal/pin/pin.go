// Package pin writes what is needed to repeat a recorded build: its shell
// commands, and a fragment of a suite file.
package pin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

var bareKey = regexp.MustCompile(`^[\w-]+$`)

// Commands returns a line for each command of a build.
func Commands(rec *result.Record) (lines []string) {
	for _, command := range rec.Build.Commands {
		lines = append(lines, wording.Shell(command...))
	}
	return lines
}

// Tools returns the compiler that built rec, or the zero value if the run does not describe it.
func Tools(run *result.Run, rec *result.Record) result.Compiler {
	for _, c := range run.Compilers {
		if c.Name == rec.Compiler && c.Target == rec.Target {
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
	lines := []string{"[compiler." + key(name) + "]", "kind = " + quote(tools.Kind)}
	if tools.Kind == string(spec.LLVM) {
		if tools.Path != "" {
			lines = append(lines, "clang = "+quote(tools.Path))
		}
		if library := libraryOf(rec, tools); library != "" {
			lines = append(lines, "library = "+quote(library))
		}
		if version := codeObjectVersion(rec); version != "" {
			lines = append(lines, "code_object_version = "+version)
		}
	}
	lines = append(lines, "flags = ["+strings.Join(flagItems(rec.Flags), ", ")+"]")
	if len(rec.Params) > 0 {
		var entries []string
		for _, name := range slices.Sorted(maps.Keys(rec.Params)) {
			entries = append(entries, key(name)+" = ["+param(rec, name)+"]")
		}
		lines = append(lines, "# In [kernel."+key(rec.Kernel)+"]:", "# params = { "+strings.Join(entries, ", ")+" }")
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
		items, flags = append(items, quote(wording.Shell(flags[:n]...))), flags[n:]
	}
	return items
}

func param(rec *result.Record, name string) string {
	if text, ok := rec.Params[name].(string); ok {
		return quote(text)
	}
	encoded, _ := json.Marshal(rec.Params[name]) // a record's params are stored as JSON
	// JSON writes a whole float as an integer; the macro tells which it was.
	for _, arg := range slices.Concat(rec.Build.Commands...) {
		if rest, ok := strings.CutPrefix(arg, "-D"+name+"="+string(encoded)); ok && strings.HasPrefix(rest, ".0") {
			return string(encoded) + ".0"
		}
	}
	return cmp.Or(string(encoded), quote(fmt.Sprint(rec.Params[name])))
}

func key(name string) string {
	if bareKey.MatchString(name) {
		return name
	}
	return quote(name)
}

// quote writes a TOML string that has only printable characters.
func quote(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case unicode.IsGraphic(r):
			b.WriteRune(r)
		default:
			fmt.Fprintf(&b, `\U%08X`, r)
		}
	}
	return `"` + b.String() + `"`
}
