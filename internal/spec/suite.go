// Package spec is the vocabulary that the stages share: a suite as its file
// describes it, one case of a kernel, and the data that a case runs on. It
// knows nothing of TOML, compilers or devices.
package spec

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A Suite is a loaded and checked suite file. It is plain data, which can be copied or sent to another process.
type Suite struct {
	Path      string // as the user wrote it; empty for the embedded suite
	Dir       string // absolute folder that relative paths start from; empty for the embedded suite
	Kernels   []*Kernel
	Compilers []*CompilerTable // in file order; the first is the baseline
	// Paths, unless empty, are the files and folders that the user named. Each of the
	// Kernels is then a whole file, which has its path as its name and no Template.
	Paths []string
}

// LLVMTable returns a copy of the first compiler of kind LLVM, or the default one.
func (s *Suite) LLVMTable() *CompilerTable {
	for _, table := range s.Compilers {
		if table.Kind == LLVM {
			return new(*table)
		}
	}
	return &CompilerTable{Name: string(LLVM), Kind: LLVM, Flags: []string{"-O3"}}
}

// A Kernel is one [kernel.NAME] table.
type Kernel struct {
	Name string
	Pos  Pos
	// Embedded kernels come from the corpus: Sources are names in it, and a Go
	// reference of the kernel's name gives the right answer.
	Embedded bool
	Sources  []string // absolute paths, unless Embedded
	// LanguageKey, unless empty, names the language in place of the ending of the sources.
	LanguageKey string `json:",omitzero"`
	// PartOf names another file of a build of files, if that one includes this.
	PartOf string `json:",omitzero"`
	// Link says that each source is compiled by itself, and that the results are linked.
	Link    bool
	Options []string // one argument each; paths in them are relative to Suite.Dir
	Params  []Param  // in file order
	Timeout Timeout
	Tags    []string
	// Unrepeatable says that the kernel's outputs differ from launch to launch, so that there is no right answer.
	Unrepeatable bool
	// Macros are the vars that are passed as macros, as the params are.
	Macros []string
	// Problem names the params that set the size of the problem. If it is nil, a search finds them.
	Problem []string
	// Present has the values of params that are in use today.
	Present map[string]any
	// Varies names the arguments and sizes that have other values in other launches, and so must not be assumed.
	Varies []string
	// Share, unless 0, is the kernel's part of its program's time.
	Share float64
	// Template is what configs.Case evaluates.
	Template *Template

	// Structs are the names of the struct types in its arguments. Until configs.LayOut
	// has been given their layouts, only the Defines of the kernel's cases are valid.
	Structs []string
	// LaidOut replaces Template for the cases whose layouts are known, by the digest of their Defines.
	LaidOut map[string]*Template
	// Origin is the suite file, which LayOut reads again. It is set only if there are Structs.
	Origin Origin
}

// An Origin is the text of a suite file, and the folder that its paths start from.
type Origin struct {
	Dir  string
	Text []byte
}

// A Param is a swept name. Its values are int64, float64, bool or string.
type Param struct {
	Name   string
	Values []any
}

// Timeout holds the deadlines of one build and of one launch.
type Timeout struct{ Build, Launch time.Duration }

// A DeviceKind selects problem sizes and decides whether times are taken.
type DeviceKind string

// The kinds of device.
const (
	GPU      DeviceKind = "gpu"
	CPU      DeviceKind = "cpu"
	Emulator DeviceKind = "emulator"
	None     DeviceKind = "none" // a target that is only built for
)

// A CompilerKind says who turns source into a binary.
type CompilerKind string

// The kinds of compiler.
const (
	Vendor CompilerKind = "vendor"
	LLVM   CompilerKind = "llvm"
	Comgr  CompilerKind = "comgr"
	NVCC   CompilerKind = "nvcc"
	Binary CompilerKind = "binary"
)

// A CompilerTable is one [compiler.NAME] table.
type CompilerTable struct {
	Name  string
	Pos   Pos
	Kind  CompilerKind
	Flags []string // one argument each
	Sweep []Axis   // in file order
	// FromCommandLine says that it is no table of the suite file.
	FromCommandLine bool

	// The rest narrows the choice of an LLVM toolchain. With zero values, a test kernel decides which one works.
	Clang       string   // a command name or an absolute path
	Library     string   // one of Libraries
	LibraryPath []string // absolute folders or files, whose libraries replace those in the usual places
	CodeObject  int      // AMDGPU code object version
	// Wrap, unless empty, is a command that turns LLVM's binary into the file that is loaded.
	Wrap []string

	// Files are the prebuilt binaries of kind Binary, as absolute paths.
	Files []string
}

// Libraries are the builtin libraries that a compiler table may ask for.
var Libraries = []string{"rocm", "libclc", "libclc+libdevice", "native", "native+libdevice"}

// ROCmLibraries is what a run's record calls the library "rocm". It calls each of the others by its key.
const ROCmLibraries = "ROCm device libraries"

// An Axis is one line of a sweep. Each choice is a list of arguments, which may be empty.
type Axis struct {
	Name    string
	Choices [][]string
	// Range, if set, has further choices. Choices has its two ends, until the values that change the code are found.
	Range *Range `json:",omitzero"`
}

// A Range is flags in which {} stands for any integer from From to To.
type Range struct {
	Flags    []string
	From, To int64
}

// At returns the flags with a value.
func (r *Range) At(value int64) (flags []string) {
	for _, flag := range r.Flags {
		flags = append(flags, strings.ReplaceAll(flag, "{}", strconv.FormatInt(value, 10)))
	}
	return flags
}

// Pos is a line of a suite file.
type Pos struct {
	File string
	Line int
}

func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// A ToolsError says that a compiler table has no tools that work.
type ToolsError struct {
	Table *CompilerTable
	Err   error
}

func (e *ToolsError) Error() string {
	if e.Table.Pos.File == "" {
		return fmt.Sprintf("compiler %q: %v", e.Table.Name, e.Err)
	}
	return fmt.Sprintf("%s: compiler %q: %v", e.Table.Pos, e.Table.Name, e.Err)
}

func (e *ToolsError) Unwrap() error { return e.Err }
