package compiler

import (
	"context"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/assume"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
	"github.com/clgap/clgap/runners/internal/compiler/source"
)

// Offer returns what may be assumed of a case that is built with flags. regroup allows other work-group sizes.
// If nothing can be, because of the kind of source, a reason says so.
func (s *Signatures) Offer(
	ctx context.Context, c *spec.Case, flags []string, regroup bool,
) (_ *assume.Offer, reason string, _ error) {
	nothing := assume.New(c, new(signature.Program), false)
	if s.reader == nil || !hasSignatures(c.Kernel) || c.Kernel.Link && len(c.Kernel.Sources) > 1 {
		return nothing, "that needs clang, and one unit of source", nil
	}
	tree, err := s.sources(c.Kernel, flags)
	if err != nil {
		return nil, "", err
	}
	program, err := s.read(ctx, c, tree)
	if err != nil || program.Broken {
		return nothing, "clang cannot read the kernel's signature", err
	}
	if program.IsCPlusPlus {
		if program = launched(program, c); program == nil || HasLaunches(tree) {
			return nothing, "that needs a source without host code that launches kernels, and entries without " +
				"overloads", nil
		}
		return assume.New(c, program, false), "", nil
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

// HasLaunches reports whether a source in CUDA or HIP has host code that launches kernels.
func HasLaunches(tree *source.Tree) bool {
	r := build.Request{Source: tree}
	return r.Mentions("<<<") || r.Mentions("hipLaunchKernel")
}

// launched returns a program with the kernels of a case, each under its entry. It is nil if one cannot be
// called by that.
func launched(all *signature.Program, c *spec.Case) *signature.Program {
	p := &signature.Program{IsCPlusPlus: true}
	for _, step := range c.Steps {
		k := all.Kernel(step.Entry)
		if k == nil || len(k.Params) != len(step.Args) || strings.HasSuffix(step.Entry, ")") ||
			strings.HasPrefix(step.Entry, "_Z") {
			return nil
		}
		if own := *k; !slices.ContainsFunc(p.Kernels, func(k signature.Kernel) bool { return k.Name == step.Entry }) {
			own.Name = step.Entry
			p.Kernels = append(p.Kernels, own)
		}
	}
	return p
}
