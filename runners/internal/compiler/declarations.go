package compiler

import (
	"context"
	"regexp"
	"slices"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/version"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

var inEntries = regexp.MustCompile(`^\S*` + entriesFile + `:\d+:\d+: error: (.*)`)

// Declarations returns what a case's source in CUDA or HIP declares, as this toolchain's clang sees it.
// A source that does not compile is no error: see signature.Program.Broken.
func (t *Toolchain) Declarations(ctx context.Context, c *spec.Case, tree *source.Tree) (*signature.Program, error) {
	t = t.For(c.Kernel)
	q := build.Request{Source: withEntries(withParams(tree, c), &spec.Case{Kernel: c.Kernel, Steps: c.Steps}),
		Timeout: c.Kernel.Timeout.Build, Declarations: true, Once: true}
	q = q.WithOptions(signature.Meaningful(tree.Options))
	key := digest.Of("declarations", version.String(), t.cached.Fingerprint().Local, q.Source.FilesDigest(),
		q.Source.Sources, q.Options())
	p := new(signature.Program)
	if t.cache.Get(key, p) {
		return p, nil
	}
	out, err := t.cached.Build(ctx, q)
	if f := device.AsFault(err); f != nil {
		p = &signature.Program{Broken: true, Errors: []string{f.Summary()}}
		if p.Unread = f.Status == result.Unsupported; p.Unread {
			p.Errors[0] = f.Error()
		} else if m := inEntries.FindStringSubmatch(f.Diagnostic); m != nil {
			p.Misnamed, p.Errors[0] = true, "an entry or a variable is not as the source spells it: "+m[1]
		}
		return p, nil
	} else if err != nil {
		return nil, err
	}
	p = signature.FromIR(string(out.Binary.Bytes))
	t.cache.Put(key, p)
	return p, nil
}

// frontEnd returns a toolchain that reads CUDA and HIP, with the tools of the first table of kind LLVM.
func (d *Destination) frontEnd(ctx context.Context, dir string, tables []*spec.CompilerTable) (*Toolchain, error) {
	table := &spec.CompilerTable{Name: string(spec.LLVM), Kind: spec.LLVM}
	for _, t := range slices.Backward(tables) {
		if t.Kind == spec.LLVM {
			table.Clang, table.LibraryPath = t.Clang, t.LibraryPath
		}
	}
	t, err := d.Toolchain(ctx, table, dir)
	if err != nil { // a table that has no tools reports that itself
		t = d.toolchain(table, dir, build.Absent(err.Error()))
	}
	return t, ctx.Err()
}
