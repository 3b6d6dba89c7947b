package target

import (
	"slices"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/binfmt/symbol"
	"github.com/clgap/clgap/suite/result"
)

// Heavier reports whether a uses more resources than b: by spills, then
// registers, then instructions. Either may be nil, which counts as the least.
func Heavier(a, b *result.Resources) bool { return slices.Compare(weight(a), weight(b)) > 0 }

func weight(r *result.Resources) (figures []int) {
	if r == nil {
		return nil
	}
	figures = make([]int, 3)
	if r.Spills != nil {
		figures[0] = *r.Spills
	}
	if r.Registers != nil {
		figures[1] = *r.Registers
	}
	if r.Instructions != nil {
		figures[2] = r.Instructions.Total
	}
	return figures
}

// NewMix returns an empty count of instructions.
func NewMix() *result.Instructions {
	return &result.Instructions{ByClass: map[result.InstructionClass]int{}, ByMnemonic: map[string]int{}}
}

// Count adds an instruction to a mix.
func Count(mix *result.Instructions, mnemonic string, class result.InstructionClass) {
	mix.Total++
	mix.ByClass[class]++
	mix.ByMnemonic[mnemonic]++
}

// Evidence is what a kernel's resources are read from. Every field but Binary may be empty.
type Evidence struct {
	Binary      []byte
	Disassembly string // llvm-objdump's, or that of the back end's Disassemble
	LoadLog     string // the driver's, or its assembler's
}

// Classify returns the operations that an instruction of any target counts as,
// and the bytes that it moves if it is a load.
func Classify(mnemonic string) (operations []spec.Operation, bytes int) {
	for _, b := range backends {
		for operation, pattern := range b.operations {
			if pattern.MatchString(mnemonic) {
				operations, bytes = append(operations, operation), b.LoadBytes(mnemonic)
			}
		}
	}
	return operations, bytes
}

// A Kernel is one of the kernels of a binary.
type Kernel struct {
	Name      string
	Resources *result.Resources // nil if the binary does not tell them
	Listing   []byte            // of the kernel and what it calls; nil if there is none
}

// Kernels returns every kernel of one of the back end's binaries, under the name that a source would give it.
func (b *Backend) Kernels(e Evidence) (kernels []Kernel) {
	if b.Split != nil {
		kernels = b.Split(e)
	} else if found, err := binfmt.Identify(e.Binary); err == nil {
		for _, k := range found.Kernels {
			kernels = append(kernels, Kernel{Name: k.Name})
		}
	}
	kernels = slices.DeleteFunc(kernels, func(k Kernel) bool { return symbol.IsMarker(k.Name) })
	var symbols []string
	for _, k := range kernels {
		symbols = append(symbols, k.Name)
	}
	for i, name := range symbol.Names(symbols) {
		kernels[i].Name = name
	}
	return kernels
}
