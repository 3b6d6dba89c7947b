package compiler

import (
	"context"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/assume"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
)

// Offer returns what may be assumed of a case that is built with flags. regroup allows other work-group sizes.
// If nothing can be, because of the kind of source, a reason says so.
func (s *Signatures) Offer(
	ctx context.Context, c *spec.Case, flags []string, regroup bool,
) (_ *assume.Offer, reason string, _ error) {
	nothing := assume.New(c, new(signature.Program), false)
	if s.reader == nil || !hasSignatures(c.Kernel) || c.Kernel.Language() != spec.OpenCLC ||
		c.Kernel.Link && len(c.Kernel.Sources) > 1 {
		return nothing, "that needs clang, and one unit of OpenCL C", nil
	}
	tree, err := s.sources(c.Kernel, flags)
	if err != nil {
		return nil, "", err
	}
	program, err := s.read(ctx, c, tree)
	if err != nil || program.Broken {
		return nothing, "clang cannot read the kernel's signature", err
	}
	// Under the device's own macros, the compilers may see code that the signatures were read without.
	if len(askedMacros(build.Request{Source: tree, Defines: c.Defines})) > 0 {
		for text := range tree.Contents() {
			synchronizes, usesGroups := signature.Synchronizing.Match(text), signature.OfGroups.Match(text)
			for i := range program.Kernels {
				k := &program.Kernels[i]
				k.Synchronizes = k.Synchronizes || synchronizes
				k.UsesGroups = k.UsesGroups || usesGroups || synchronizes
			}
		}
	}
	return assume.New(c, program, regroup), "", nil
}
