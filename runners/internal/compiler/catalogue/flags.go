package catalogue

import (
	"slices"
	"strings"
)

const (
	librarySetting = "the library"
	// kernelSetting is the macro through which attributes reach every kernel.
	kernelSetting = "-D__kernel"
)

// repeatable are the flags that may be given several times, so that each value counts as a setting of its own.
var repeatable = []string{"-force-attribute", "-force-remove-attribute", "-opt-disable", "-fpass-plugin", "-fplugin"}

// takeArgument are the flags that set nothing themselves: the argument after them does.
var takeArgument = []string{"-mllvm", "-Xclang", "-target-feature", "-include", "-D", "-I"}

// settings returns the names of the settings that flags change, whatever their values and spelling.
func settings(flags []string) (names []string) {
	for _, flag := range flags {
		for _, carrier := range []string{"-mllvm=", "-Xclang=", "-Wb,", "-Wf,"} {
			flag = strings.TrimPrefix(flag, carrier)
		}
		if strings.HasPrefix(flag, "--") {
			flag = flag[1:]
		}
		name, _, _ := strings.Cut(flag, "=")
		switch {
		case !strings.HasPrefix(name, "-"), slices.Contains(takeArgument, name):
			continue
		case strings.HasPrefix(name, "-W"):
			continue
		case slices.Contains(repeatable, name):
			name = flag
		case strings.HasPrefix(name, "-O") && name != "-Ofast":
			name = "-O"
		case name == "-Dkernel":
			name = kernelSetting
		case strings.HasPrefix(name, "-fno-"), strings.HasPrefix(name, "-mno-"):
			name = name[:2] + name[len("-fno-"):]
		}
		names = append(names, name)
	}
	return names
}

func (e *Entry) settings() (names []string) {
	for i, choice := range e.Choices[1:] {
		switch {
		case e.attributes != nil:
			name, _, _ := strings.Cut(e.attributes[i+1], "(")
			names = append(names, "the attribute "+name)
		case choice.Library != "":
			names = append(names, librarySetting)
		default:
			names = append(names, settings(choice.Flags)...)
		}
	}
	return names
}

// common returns the first of a that is in b, or "".
func common(a, b []string) string {
	if i := slices.IndexFunc(a, func(s string) bool { return slices.Contains(b, s) }); i >= 0 {
		return a[i]
	}
	return ""
}

// onKernels returns the flags that put a list of attributes on every kernel.
func onKernels(attributes string) []string {
	return []string{"-Dkernel=__kernel", kernelSetting + "=__kernel __attribute__((" + attributes + "))"}
}

// spellAttributes sets the flags of each choice that is a kernel attribute. Every choice defines
// __kernel in the same way, with one macro for each option, so that choices combine in any
// order. A macro that no choice defines is left as an unknown attribute, which clang ignores.
func spellAttributes(entries []Entry) {
	slot := func(e Entry) string { return "clgap_" + strings.ReplaceAll(e.Name, "-", "_") }
	var slots []string
	for _, e := range entries {
		if e.attributes != nil {
			slots = append(slots, slot(e))
		}
	}
	for _, e := range entries {
		for i := 1; i < len(e.attributes); i++ {
			e.Choices[i].Flags = append(onKernels(strings.Join(slots, ",")),
				"-Wno-unknown-attributes", "-D"+slot(e)+"="+e.attributes[i])
		}
	}
}
