package source

import (
	"bytes"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
)

// Identity changes with the text of the sources and of their headers, wherever
// they lie. Records keep it, so the same files must give the same in every release.
func (t *Tree) Identity() string {
	var texts, headers []string
	for _, unit := range t.Units() {
		var text []byte
		for _, name := range unit.Sources {
			text = append(append(text, bytes.TrimRight(t.Content(name), "\n")...), '\n')
		}
		texts = append(texts, digest.Bytes(text))
	}
	for _, name := range t.found {
		if !slices.Contains(t.Sources, name) {
			headers = append(headers, filepath.Base(name), digest.Bytes(t.Content(name)))
		}
	}
	return digest.Of(texts, headers)
}

// Canonical returns a snapshot's options in one spelling and order, less those
// that cannot change the code: include folders, warnings and the default language.
func Canonical(options []string) []string {
	last := map[string]string{}
	for _, option := range options {
		name, _, hasValue := strings.Cut(option, "=")
		switch {
		case strings.HasPrefix(option, "-I"), strings.HasPrefix(option, "-W"),
			slices.Contains([]string{"-w", "-cl-kernel-arg-info", "-cl-nv-verbose"}, option):
		case strings.HasPrefix(option, "-D") && !hasValue:
			last["-D"+name[2:]] = option + "=1"
		case IsMacro(option):
			last["-D"+name[2:]] = option
		case name == "-cl-std":
			last[name] = option
		default:
			last[option] = option
		}
	}
	if last["-cl-std"] == "-cl-std=CL1.2" {
		delete(last, "-cl-std")
	}
	return append([]string{}, slices.Sorted(maps.Values(last))...)
}

// NamesStandard reports whether options choose the version of OpenCL C.
func NamesStandard(options []string) bool {
	return slices.ContainsFunc(options, func(o string) bool { return strings.HasPrefix(o, "-cl-std=") })
}

// asksForOld matches a question to which OpenCL C 1.2 and all later versions give one answer.
var asksForOld = regexp.MustCompile(`__OPENCL_C_VERSION__\s*(?:<|>=)\s*(?:1[012]0|CL_VERSION_1_[012])\b`)

// AsksForStandard reports whether the tree's code may differ between OpenCL C 1.2 and later versions.
func (t *Tree) AsksForStandard() bool {
	return slices.ContainsFunc(slices.Collect(t.Contents()), func(text []byte) bool {
		return bytes.Contains(text, []byte("__opencl_c_")) ||
			bytes.Count(text, []byte("__OPENCL_C_VERSION__")) > len(asksForOld.FindAll(text, -1))
	})
}

// Macros returns the options that define or remove a macro.
func Macros(options []string) []string {
	return slices.DeleteFunc(slices.Clone(options), func(o string) bool { return !IsMacro(o) })
}
