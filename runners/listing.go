package runners

import (
	"context"
	"errors"
	"fmt"

	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/target/resources"
	"github.com/clgap/clgap/suite/result"
)

// Disassemble returns the listing of an AMDGPU code object, and each of its
// kernels' resources by name. It returns neither for any other binary.
func Disassemble(ctx context.Context, binary []byte) (listing string, kernels map[string]*result.Resources, err error) {
	found, notAMDGPU := codeobject.Kernels(binary)
	if notAMDGPU != nil {
		return "", nil, nil
	}
	m, err := newMachine()
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, m.supervisor.Close()) }()
	clangs, err := m.installedClangs(ctx)
	if err == nil {
		listing, err = llvm.Disassemble(ctx, m.supervisor, m.cache, clangs, binary)
	}
	if err != nil {
		return "", nil, fmt.Errorf("cannot disassemble: %w", err)
	}
	if listing == "" {
		return "", nil, errors.New("no installed llvm-objdump can read the code object, or its listing is too long to hold; install the newest LLVM")
	}
	kernels = map[string]*result.Resources{}
	for _, k := range found {
		kernels[k.Name] = resources.AMDGPU(binary, listing, k.Name)
	}
	return listing, kernels, nil
}
