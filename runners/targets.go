package runners

import (
	"context"
	"errors"
	"fmt"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler"
	"github.com/clgap/clgap/runners/internal/runtime"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

// Selectors returns the values of --device for the devices that are used only on request, such as emu:gfx942.
func Selectors() []string { return runtime.Selectors() }

// ExampleTargets returns some values of --target for each back end.
func ExampleTargets() (names []string) {
	for _, b := range target.All() {
		names = append(names, b.Examples...)
	}
	return names
}

// FloatMode returns the floating-point mode of flags: the OpenCL options, sorted, that they amount to.
func FloatMode(flags []string) []string { return target.FloatMode(flags) }

// Classify returns the operations that an instruction counts as, and the bytes that it moves if it is a load.
func Classify(mnemonic string) ([]spec.Operation, int) { return target.Classify(mnemonic) }

// Disassemble returns the listing of a binary, and the resources of each of its kernels
// by name. It returns neither for a binary that no back end has a disassembler for.
func Disassemble(ctx context.Context, binary []byte) (string, map[string]*result.Resources, error) {
	for _, b := range target.All() {
		listing, err := disassemble(ctx, b, binary)
		if listing == "" && err == nil {
			continue
		}
		kernels := map[string]*result.Resources{}
		for _, k := range b.Kernels(target.Evidence{Binary: binary, Disassembly: listing}) {
			kernels[k.Name] = k.Resources
		}
		return listing, kernels, err
	}
	return "", nil, nil
}

func disassemble(ctx context.Context, b *target.Backend, binary []byte) (listing string, err error) {
	if b.Disassemble == nil && (b.Owns == nil || !b.Owns(binary)) {
		return "", nil
	}
	m, err := compiler.NewMachine()
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	if b.Disassemble != nil {
		return b.Disassemble(ctx, m.Supervisor, binary)
	}
	if _, err = m.Clangs(ctx); err == nil {
		listing, err = m.Disassemble(ctx, binary)
	}
	if err != nil {
		return "", fmt.Errorf("cannot disassemble: %w", err)
	}
	if listing == "" {
		return "", errors.New(
			"no installed llvm-objdump can read the code object, or its listing is too long to hold; " +
				"install the newest LLVM")
	}
	return listing, nil
}
