package suitefile

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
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
		keys:      []string{"clang", "library", "library_path", "code_object_version", "wrap"},
		flags:     []string{"-O3"},
		byDefault: true,
	},
	{kind: spec.Comgr, keys: []string{"library_path", "code_object_version"}},
	{kind: spec.NVCC, keys: []string{"library_path"}},
	{kind: spec.Binary, keys: []string{"files"}},
}

// DefaultCompilers returns the compilers of a file that names none.
func DefaultCompilers(file string) []*spec.CompilerTable {
	var compilers []*spec.CompilerTable
	for _, k := range compilerKinds {
		if k.byDefault {
			compilers = append(compilers, &spec.CompilerTable{
				Name: string(k.kind), Pos: spec.Pos{File: file}, Kind: k.kind, Flags: slices.Clone(k.flags),
			})
		}
	}
	return compilers
}

func (r *reader) compiler(table document.Value) *spec.CompilerTable {
	name := table.Key()
	table = table.As("compiler %q", name)
	if name == "" {
		table.Failf("the name is empty; write [compiler.NAME]")
	}
	kind := readCompilerKind(table, name)
	c := &spec.CompilerTable{Name: name, Pos: table.Pos(), Kind: kind.kind, Flags: slices.Clone(kind.flags)}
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
		c.LibraryPath = append(c.LibraryPath, r.locate(path.Text("the path of a folder or a file")))
	}
	if v := table.Get("code_object_version"); v.Present() {
		version, _ := v.Scalar().(int64)
		if version < 4 || version > 6 {
			v.Expected("4, 5 or 6")
		}
		c.CodeObject = int(version)
	}
	c.Wrap = r.wrap(table.Get("wrap"))
	if c.Kind == spec.Binary {
		c.Files = r.binaries(table.Get("files"))
	}
	return c
}

// wrap reads a command. It runs in another folder, so the files that it names become absolute.
func (r *reader) wrap(v document.Value) []string {
	const wanted = `a command as a list, such as ["mywrap", "{input}", "{output}"]`
	var command []string
	for _, item := range atMost(limit.Arguments, v.Items(), "arguments", "put the command into a script") {
		arg := item.Text(wanted)
		if info, err := os.Stat(r.absolute(arg)); err == nil && info.Mode().IsRegular() {
			arg = r.absolute(arg)
		}
		command = append(command, arg)
	}
	if !v.Present() {
		return nil
	}
	if text := strings.Join(command, " "); len(command) < 2 ||
		!strings.Contains(text, "{input}") || !strings.Contains(text, "{output}") {
		v.Failf("the command needs {input}, which stands for LLVM's binary, and {output}, the file to load; give %s",
			wanted)
	} else if _, err := exec.LookPath(command[0]); err != nil {
		v.Failf("cannot run %q: it is no executable file on PATH or beside the suite file", command[0])
	}
	return command
}

// binaries expands the file patterns of prebuilt binaries.
func (r *reader) binaries(v document.Value) []string {
	const wanted = `paths or patterns of prebuilt binaries, such as ["saxpy.s", "bin/*.co"]`
	var files []string
	for _, item := range atMost(limit.Sources, v.Items(), "entries", "use a pattern") {
		pattern := item.Text(wanted)
		matches := []string{r.locate(pattern)}
		if _, err := os.Stat(matches[0]); err != nil {
			dir := strings.NewReplacer(`*`, `\*`, `?`, `\?`, `[`, `\[`).Replace(r.dir)
			if matches, _ = filepath.Glob((&reader{dir: dir}).absolute(pattern)); len(matches) == 0 {
				failUnreadable(item, pattern, err)
			}
		}
		for _, match := range matches {
			if info, err := os.Stat(match); err == nil && info.Mode().IsRegular() && !slices.Contains(files, match) {
				files = append(files, match)
			}
		}
	}
	if len(files) == 0 {
		v.Expected(wanted)
	}
	return files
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
			v.Failf("kind %q has no such setting; remove it, or set kind to %s", name, wording.Or(takers[key]))
		}
	}
	return compilerKinds[max(0, slices.Index(kinds, name))]
}

func readAxis(v document.Value) spec.Axis {
	axis := spec.Axis{Name: v.Key()}
	if v.Get("flags").Present() || v.Get("from").Present() || v.Get("to").Present() {
		axis.Range = readRange(v)
		axis.Choices = [][]string{axis.Range.At(axis.Range.From), axis.Range.At(axis.Range.To)}
		return axis
	}
	seen := map[string]bool{}
	for _, item := range v.Items() {
		choice := readOptions(item)
		key := fmt.Sprintf("%q", choice)
		if seen[key] {
			item.Failf("%q is listed twice; remove one", strings.Join(choice, " "))
		}
		seen[key] = true
		axis.Choices = append(axis.Choices, choice)
	}
	if len(axis.Choices) == 0 {
		v.Failf(`the list is empty; give at least one choice, where "" adds no flag`)
	}
	return axis
}

func readRange(v document.Value) *spec.Range {
	const example = `{ flags = "-mllvm -unroll-threshold={}", from = 0, to = 5000 }`
	v.Table(example, "flags", "from", "to")
	r := &spec.Range{Flags: readOptions(v.Get("flags"))}
	if !strings.Contains(strings.Join(r.Flags, " "), "{}") {
		v.Failf("flags needs {} where the number goes, as in %s", example)
	}
	bound := func(key string) int64 {
		n, isInteger := v.Get(key).Scalar().(int64)
		if !isInteger || n < math.MinInt32 || n > math.MaxUint32 {
			v.Get(key).Expected("an integer of up to 32 bits")
		}
		return n
	}
	if r.From, r.To = bound("from"), bound("to"); r.From >= r.To {
		v.Failf("from is %d and to is %d; to must be the larger", r.From, r.To)
	}
	return r
}
