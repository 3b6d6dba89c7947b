package runners

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels"
	"github.com/clgap/clgap/runners/internal/build"
	"github.com/clgap/clgap/runners/internal/source"
	"github.com/clgap/clgap/suite/result"
)

// A Compiler is a compiler table of a suite, with tools that work on one device.
type Compiler struct {
	device  *Device
	table   *spec.Compiler
	dir     string
	builder build.Builder
	trees   map[string]*source.Tree // each snapshot is taken once
}

// Compiler finds the tools for a compiler table. Relative paths in the
// options of its variants start at dir.
func (d *Device) Compiler(ctx context.Context, table *spec.Compiler, dir string) (*Compiler, error) {
	var builder build.Builder = d.online
	if table.Kind == spec.LLVM {
		var err error
		if builder, err = d.chooseLLVM(ctx, table); err != nil {
			return nil, err
		}
	}
	return d.compiler(table, dir, builder), nil
}

func (d *Device) compiler(table *spec.Compiler, dir string, builder build.Builder) *Compiler {
	return &Compiler{device: d, table: table, dir: dir, builder: build.Cached(builder, d.cache), trees: map[string]*source.Tree{}}
}

// Describe adds the compiler to what a run records.
func (c *Compiler) Describe(run *result.Run) {
	info := c.builder.Info()
	info.Name, info.Kind = c.table.Name, string(c.table.Kind)
	run.Compilers = append(run.Compilers, info)
}

// Variant reads the sources of a case and returns it as this compiler will
// build it with flags. The record's Key covers the sources, the tools, the
// driver, the launch and the flags.
func (c *Compiler) Variant(kernelCase *spec.Case, flags []string) (*Variant, error) {
	k := kernelCase.Kernel
	options := slices.Concat(k.Options, flags)
	name := k.Name + "\x00" + strings.Join(options, "\x00")
	if c.trees[name] == nil {
		var corpus fs.FS
		if k.Embedded {
			corpus = kernels.Sources()
		}
		tree, err := source.Snapshot(corpus, c.dir, k.Sources, options)
		if err != nil {
			return nil, fmt.Errorf("%s: kernel %q: %w", k.Pos, k.Name, err)
		}
		c.trees[name] = tree
	}
	return c.variant(kernelCase, c.trees[name]), nil
}

func (c *Compiler) variant(kernelCase *spec.Case, tree *source.Tree) *Variant {
	k := kernelCase.Kernel
	request := build.Request{Source: tree, Defines: kernelCase.Defines, Timeout: k.Timeout.Build}
	return &Variant{compiler: c, kernelCase: kernelCase, request: request, Record: result.Record{
		Key: digest.Of(build.Key(c.builder, request), c.device.online.Fingerprint(), kernelCase.Steps, k.Timeout),
	}}
}
