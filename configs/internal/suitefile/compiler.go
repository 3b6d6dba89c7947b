package suitefile

import (
	"slices"
	"strings"

	"github.com/clgap/clgap/configs/internal/document"
	"github.com/clgap/clgap/configs/internal/suggest"
	"github.com/clgap/clgap/internal/spec"
)

// A compilerKind says what a [compiler.NAME] table of one kind may hold.
type compilerKind struct {
	kind      spec.CompilerKind
	keys      []string // beyond commonCompilerKeys
	flags     []string // where the table gives none
	byDefault bool     // a suite with no compiler table has one of this kind
}

var commonCompilerKeys = []string{"kind", "flags", "sweep"}

var compilerKinds = []compilerKind{
	{kind: spec.Vendor, byDefault: true},
	{
		kind:      spec.LLVM,
		keys:      []string{"clang", "library", "library_path", "code_object_version"},
		flags:     []string{"-O3"},
		byDefault: true,
	},
}

// DefaultCompilers returns the compilers of a file that names none.
func DefaultCompilers(file string) []*spec.Compiler {
	var compilers []*spec.Compiler
	for _, k := range compilerKinds {
		if k.byDefault {
			compilers = append(compilers, &spec.Compiler{
				Name: string(k.kind), Pos: spec.Pos{File: file}, Kind: k.kind, Flags: slices.Clone(k.flags),
			})
		}
	}
	return compilers
}

func (r *reader) compiler(table document.Value) *spec.Compiler {
	name := table.Key()
	table = table.As("compiler %q", name)
	if name == "" {
		table.Failf("the name is empty; write [compiler.NAME]")
	}
	kind := readCompilerKind(table, name)
	c := &spec.Compiler{Name: name, Pos: table.Pos(), Kind: kind.kind, Flags: slices.Clone(kind.flags)}
	if flags := table.Get("flags"); flags.Present() {
		c.Flags = readOptions(flags)
	}
	for _, axis := range table.Get("sweep").Entries(`{ unroll = ["", "-fno-unroll-loops"] }`) {
		c.Sweep = append(c.Sweep, readAxis(axis))
	}
	if clang := table.Get("clang"); clang.Present() {
		c.Clang = clang.Text(`a command or a path, such as "clang-22"`)
		if strings.Contains(c.Clang, "/") {
			c.Clang = r.absolute(c.Clang)
		}
	}
	if library := table.Get("library"); library.Present() {
		c.Library = library.Choice(spec.Libraries...)
	}
	for _, path := range table.Get("library_path").Items() {
		c.LibraryPath = append(c.LibraryPath, r.absolute(path.Text("the path of a folder or a file")))
	}
	if v := table.Get("code_object_version"); v.Present() {
		version, _ := v.Scalar().(int64)
		if version < 4 || version > 6 {
			v.Expected("4, 5 or 6")
		}
		c.CodeObject = int(version)
	}
	return c
}

// readCompilerKind also checks that the table's keys suit the kind.
func readCompilerKind(table document.Value, name string) compilerKind {
	var kinds []string
	keys := slices.Clone(commonCompilerKeys)
	takers := map[string][]string{} // the kinds that take each key that is not common
	for _, k := range compilerKinds {
		kinds = append(kinds, string(k.kind))
		for _, key := range k.keys {
			if takers[key] == nil {
				keys = append(keys, key)
			}
			takers[key] = append(takers[key], string(k.kind))
		}
	}
	table.Table("[compiler.NAME]", keys...)
	if v := table.Get("kind"); v.Present() || !slices.Contains(kinds, name) {
		name = v.Choice(kinds...)
	}
	for _, key := range keys[len(commonCompilerKeys):] {
		if v := table.Get(key); v.Present() && !slices.Contains(takers[key], name) {
			v.Failf("kind %q has no such setting; remove it, or set kind to %s", name, suggest.Or(takers[key]))
		}
	}
	return compilerKinds[max(0, slices.Index(kinds, name))]
}

func readAxis(v document.Value) spec.Axis {
	axis := spec.Axis{Name: v.Key()}
	for _, item := range v.Items() {
		choice := readOptions(item)
		if slices.ContainsFunc(axis.Choices, func(c []string) bool { return slices.Equal(c, choice) }) {
			item.Failf("%q is listed twice; remove one", strings.Join(choice, " "))
		}
		axis.Choices = append(axis.Choices, choice)
	}
	if len(axis.Choices) == 0 {
		v.Failf(`the list is empty; give at least one choice, where "" adds no flag`)
	}
	return axis
}
