package runners

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/prebuilt"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

// A Compiler is a compiler table of a suite, with tools that work on one device.
type Compiler struct {
	device  *Device
	table   *spec.CompilerTable
	dir     string
	builder build.Builder
	trees   memo[string, *source.Tree] // each snapshot is taken once

	firstTrees sync.Map // the first snapshot of each kernel, by its name
}

// Compiler finds the tools for a compiler table. Relative paths in the
// options of its variants start at dir.
func (d *Device) Compiler(ctx context.Context, table *spec.CompilerTable, dir string) (*Compiler, error) {
	builder, err := d.builder(ctx, table)
	if err != nil {
		return nil, &spec.ToolsError{Table: table, Err: err}
	}
	return d.compiler(table, dir, builder), nil
}

func (d *Device) builder(ctx context.Context, table *spec.CompilerTable) (build.Builder, error) {
	if d.label != "" || table.Kind == spec.Binary { // for their assembler and disassembler
		if _, err := d.installedClangs(ctx); err != nil {
			return nil, err
		}
	}
	if len(table.LibraryPath) > 0 && len(host.Distinct(table.LibraryPath)) == 0 {
		return nil, fmt.Errorf("library_path names %s, which does not exist; correct or remove it", strings.Join(table.LibraryPath, " and "))
	}
	switch table.Kind {
	case spec.LLVM:
		if d.isOffline() && !target.IsAMDGPU(d.target) {
			return build.Absent("LLVM has no OpenCL target for " + d.info.Name), nil
		}
		return d.chooseLLVM(ctx, table)
	case spec.Comgr:
		return d.chooseComgr(ctx, table)
	case spec.Binary:
		return prebuilt.New(d.supervisor, d.loader, d.target, d.clangs, table.Files)
	}
	return d.vendor(ctx, table)
}

func (d *Device) hasDriver() bool {
	return d.info.Driver.Library != "" && d.info.Family() != device.Emulator
}

func (d *Device) isOffline() bool { return d.label != "" && d.hasDriver() }

// vendor returns the driver's compiler. Where there is no driver, comgr stands
// for ROCm's; its absence costs the vendor's rows and not the run.
func (d *Device) vendor(ctx context.Context, table *spec.CompilerTable) (build.Builder, error) {
	if d.hasDriver() {
		return d.online, nil
	}
	if !target.IsAMDGPU(d.target) {
		return build.Absent("the vendor's compiler for " + d.label + " is inside its driver; use `clgap run` on the device"), nil
	}
	builder, err := d.chooseComgr(ctx, table)
	if device.AsFault(err) != nil {
		return build.Absent(err.Error()), nil
	}
	return builder, err
}

func (d *Device) compiler(table *spec.CompilerTable, dir string, builder build.Builder) *Compiler {
	return &Compiler{device: d, table: table, dir: dir, builder: build.Cached(builder, d.cache)}
}

// Describe adds the compiler to what a run records.
func (c *Compiler) Describe(run *result.Run) {
	info := c.builder.Info()
	info.Name, info.Kind = c.table.Name, string(c.table.Kind)
	info.Target = c.device.label
	run.Compilers = append(run.Compilers, info)
}

// Variant reads the sources of a case and returns it as this compiler will
// build it with flags. The record's Key covers the sources, the tools, the
// driver, the launch and the flags.
func (c *Compiler) Variant(kernelCase *spec.Case, flags []string) (*Variant, error) {
	k := kernelCase.Kernel
	options := slices.Concat(k.Options, flags)
	if c.table.Kind == spec.Binary { // its flags are for the load
		return c.variant(kernelCase, &source.Tree{Options: flags, Digest: digest.Of(flags)}), nil
	}
	tree, err := c.trees.get(k.Name+"\x00"+strings.Join(options, "\x00"), func() (*source.Tree, error) {
		tree, err := snapshot(k, c.dir, options)
		if err != nil {
			return nil, err
		}
		if first, ok := c.firstTrees.LoadOrStore(k.Name, tree); ok {
			tree.Share(first.(*source.Tree))
		}
		return tree, nil
	})
	if err != nil {
		return nil, err
	}
	return c.variant(kernelCase, tree), nil
}

func snapshot(k *spec.Kernel, dir string, options []string) (*source.Tree, error) {
	var corpus fs.FS
	if k.Embedded {
		corpus = kernels.Sources()
	}
	tree, err := source.Snapshot(corpus, dir, k.Sources, options)
	if err != nil {
		return nil, fmt.Errorf("%s: kernel %q: %w", k.Pos, k.Name, err)
	}
	return tree, nil
}

func (c *Compiler) variant(kernelCase *spec.Case, tree *source.Tree) *Variant {
	k := kernelCase.Kernel
	request := build.Request{Source: tree, Defines: kernelCase.Defines, Timeout: k.Timeout.Build, Listings: c.device.label != ""}
	for _, step := range kernelCase.Steps {
		if !slices.Contains(request.Entries, step.Entry) {
			request.Entries = append(request.Entries, step.Entry)
		}
	}
	return &Variant{compiler: c, kernelCase: kernelCase, request: request, Record: result.Record{
		Key: digest.Of(build.Key(c.builder, request), c.device.online.Fingerprint(), kernelCase.Steps, k.Timeout),
	}}
}
