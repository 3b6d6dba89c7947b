// Package signature reads the signatures of a source's kernels from clang's syntax tree or, for CUDA and HIP, from its
// IR (module.go). It checks a suite's launches against them. Only the front end runs, and in OpenCL C errors inside
// function bodies are ignored, so a body may hold what only a vendor's compiler accepts.
package signature

import (
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt/symbol"
)

// A Program is what one source declares.
type Program struct {
	Kernels []Kernel
	// Structs holds each struct under its tag and under the name of each typedef of it.
	Structs map[string]Element
	// Errors are clang's error messages, each with its place.
	Errors []string
	// Broken says that an error lies outside the functions' bodies, so that nothing here can be trusted.
	Broken bool
	// HasState says that there is a variable which keeps its value from launch to launch.
	HasState bool
	// TooLarge says that the program is Broken only because its syntax tree is too large.
	TooLarge bool
	// Misnamed says that it is Broken only by a name that the suite gives.
	Misnamed bool
	// Unread says that it is Broken only because no compiler takes its language for the target.
	Unread bool

	// IsCPlusPlus says that it is CUDA or HIP. Only then are Symbols, those of all its kernels, and Variables set.
	IsCPlusPlus bool
	Symbols     []string
	Variables   []Variable
}

// A Variable is __constant__ or __device__, and has Count elements.
type Variable struct {
	Symbol string
	Element
	Count int
	// IsForHost says that it is __constant__ and has no value of its own, so that a host must fill it.
	IsForHost bool
}

// A Kernel is one __kernel function.
type Kernel struct {
	Name   string
	Params []Param
	// GroupSize is its reqd_work_group_size in three dimensions, or nil.
	GroupSize []int
	// Synchronizes says that it may wait for other work-items, or read what they write. UsesGroups says
	// that its result may depend on how the work-items are grouped. Each is false only where that is proved.
	Synchronizes, UsesGroups bool

	// The rest is known only in CUDA and HIP. Dimensions are those in which it asks for an index.
	Symbol           string
	Dimensions       int
	HasDynamicShared bool
	Tile             []int      // the shape of an array in static shared memory
	Variables        []Variable // those that it uses
}

// A Space is the address space of an argument.
type Space string

// The address spaces of arguments.
const (
	ByValue  Space = ""
	Global   Space = "__global"
	Constant Space = "__constant"
	Local    Space = "__local"
)

// A Param is one argument of a kernel.
type Param struct {
	Name string
	// Declared is its type as the source spells it.
	Declared string
	Space    Space
	Const    bool
	// Element is the value, or what the pointer points to; for a pointer to arrays, their element.
	Element
	// Image is the shape of an image, as a suite writes it. Const then says that it is read_only.
	Image   string
	Sampler bool
	// Object names what no suite can pass, such as "a pipe".
	Object string
	// IsCPlusPlus says that a pointer has no address space in the source.
	IsCPlusPlus bool
}

// An Element is a type with its typedefs resolved.
type Element struct {
	// Type has no components if any data will do, as for void, or if Obstacle is set.
	Type   spec.Type
	Struct bool
	Enum   bool // whose signedness is the compiler's choice
	// Obstacle says why a struct cannot be given as components.
	Obstacle string
}

// Kernel returns the kernel of that name, or nil.
func (p *Program) Kernel(name string) *Kernel {
	found := symbol.Find(p.Symbols, name)
	for i := range p.Kernels {
		if p.Kernels[i].Name == name || found >= 0 && p.Kernels[i].Symbol == p.Symbols[found] {
			return &p.Kernels[i]
		}
	}
	return nil
}

// Kind returns the way in which a suite passes p.
func (p *Param) Kind() spec.ArgKind {
	switch {
	case p.Image != "":
		return spec.ImageArg
	case p.Sampler:
		return spec.SamplerArg
	case p.Space == ByValue:
		return spec.ScalarArg
	case p.Space == Local:
		return spec.LocalArg
	}
	return spec.BufferArg
}
