package llvm

import (
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/compiler/build"
)

// A Recipe is one way to make a target's binaries with one clang.
type Recipe struct {
	Clang    *Clang
	Library  string // the builtin library, in words
	Format   string // the binary format, in words
	FileName string

	Target []string // the arguments that select the processor
	// Offload, unless empty, takes the place of Target for a source in CUDA or HIP.
	Offload []string
	// Headers, if set, returns the files of clgap's own that such a source needs, by their paths.
	Headers func(build.Request) map[string]string `json:"-"`
	Emit    []string                              // the arguments that select the output
	// Staged says that clang generates the code, and can do so from IR that it wrote earlier.
	Staged bool
	// Builtins are bitcode libraries, linked in order, each for what is still undefined.
	Builtins []Builtins
	// Extra returns more arguments for a build. It may be nil.
	Extra func(build.Request) []string `json:"-"`
	// Renamed, if set, returns a library that a build needs under other symbol names, or nil.
	Renamed func(build.Request) *Renaming `json:"-"`
	// Processor, unless empty, is the only one that IR may name as its "target-cpu".
	Processor string
	// LinesOnly says that the assembler does not optimise code that has more debug information than line directives.
	LinesOnly bool
	// Caveats say where the recipe is not the one that a user would assume.
	Caveats []string `json:"-"`
	// Link, unless empty, is a command that turns clang's output into the binary.
	Link []string
	// Wrap, unless empty, is a user's command that turns that binary, {input}, into
	// the file that is loaded, {output}.
	Wrap []string
	// Listings are the arguments that select each readable output, by its file's name.
	Listings map[string][]string
	// Unlisted are extensions that the vendor's compiler takes without defining their macros.
	Unlisted []string
	// Inputs are files that the tools read on their own.
	Inputs []string

	// KnownFault, unless empty, says why the binaries compute wrong results.
	// It takes the place of the canary's check when nothing can be launched.
	KnownFault string

	IL          bool
	LoadOptions []string
	// Vet returns an error for a binary that must not reach the driver. After a
	// failed link it is called with no binary, to explain the log. It may be nil.
	Vet func(binary []byte, log string) error `json:"-"`
}

// Builtins is a bitcode library: an installed file, or OpenCL C of clgap's own.
type Builtins struct {
	Path   string // with Source, the name to build it under
	Source string
}

func (r *Recipe) String() string { return wording.Join(", ", r.Clang.String(), r.Library, r.Format) }

// A Renaming is a copy of a bitcode library in which New replaces Old in every symbol's name.
// A build finds it under Name.
type Renaming struct{ Name, Library, Old, New string }
