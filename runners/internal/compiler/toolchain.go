package compiler

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/catalogue"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/suite/result"
)

// A Toolchain is a compiler table of a suite, with tools that work for one destination.
type Toolchain struct {
	destination *Destination
	table       *spec.CompilerTable
	dir         string
	tools       build.Builder
	cached      build.Builder // tools, with all that the target adds to them and with the cache
	cache       cache.Cache
	// all has the table's toolchain for each dialect of asked, the destination whose method made them.
	all      []*Toolchain
	asked    *Destination
	preludes memo[string, prelude]

	trees      memo[string, *source.Tree] // each snapshot is taken once
	firstTrees sync.Map                   // the first snapshot of each kernel, by its name
}

// A kind is one value of a compiler table's key "kind".
type kind struct {
	// find returns the tools for a table. A *device.Fault says that none works.
	find func(context.Context, *Destination, *spec.CompilerTable) (build.Builder, error)
	// trials yields each set of tools that find would consider, with the outcome of its canary.
	trials func(context.Context, *Destination, *spec.CompilerTable) iter.Seq[Trial]
	// install says how to get the tools. It is empty if that depends on the target.
	install string
	// prebuilt says that the kind reads no source, and that its flags are load options.
	prebuilt bool
	// upstream says that the kind takes the catalogue's options for LLVM, and not those for the vendor.
	upstream bool
}

var kinds = map[spec.CompilerKind]kind{}

// Toolchain finds the tools for a compiler table, for each of the destination's languages. It fails
// if there are none for any. Relative paths in the options of its variants start at dir.
func (d *Destination) Toolchain(ctx context.Context, table *spec.CompilerTable, dir string) (*Toolchain, error) {
	var all []*Toolchain
	var lacks []error
	for _, in := range d.Dialects() {
		tools, err := in.findTools(ctx, table)
		if err != nil {
			if lacks = append(lacks, err); device.AsFault(err) == nil || len(lacks) == len(d.Dialects()) {
				return nil, &spec.ToolsError{Table: table, Err: errors.Join(lacks...)}
			}
			tools = build.Absent(err.Error())
		}
		if _, absent := tools.(build.Absent); table.Kind == spec.Vendor && !absent && in.vendor == nil {
			in.vendor = tools
		}
		all = append(all, in.toolchain(table, dir, tools))
	}
	all[0].all, all[0].asked = all, d
	return all[0], nil
}

// For returns the toolchain of the same table that builds a kernel's language.
func (t *Toolchain) For(k *spec.Kernel) *Toolchain {
	if t.all == nil {
		return t
	}
	return t.all[t.asked.dialectOf(k)]
}

func (d *Destination) findTools(ctx context.Context, table *spec.CompilerTable) (build.Builder, error) {
	if d.refusal != "" {
		return build.Absent(d.refusal), nil
	} else if !d.Language.TakenBy(table.Kind) {
		return build.Absent(fmt.Sprintf("a compiler of kind %s does not take %s", table.Kind, d.Language.Name)), nil
	}
	if d.Check == nil && table.Clang == "" { // listings need a disassembler
		if _, err := d.machine.Clangs(ctx); err != nil {
			return nil, err
		}
	}
	if len(table.LibraryPath) > 0 && len(host.Distinct(table.LibraryPath)) == 0 {
		return nil, fmt.Errorf("library_path names %s, which does not exist; correct or remove it",
			strings.Join(table.LibraryPath, " and "))
	}
	return kinds[table.Kind].find(ctx, d, table)
}

func (d *Destination) toolchain(table *spec.CompilerTable, dir string, tools build.Builder) *Toolchain {
	memory, complete := d.machine.cacheFor(tools.Fingerprint().Volatile), tools
	if _, absent := tools.(build.Absent); !absent && d.Target.Complete != nil {
		complete = d.Target.Complete(d.machine.Supervisor, table, tools, d.Check != nil)
	}
	return &Toolchain{
		destination: d, table: table, dir: dir, tools: tools, cache: memory, cached: build.Cached(complete, memory),
	}
}

// Warnings says where the tools are not those that a user would assume.
func (t *Toolchain) Warnings() (warnings []string) {
	if tools, ok := t.tools.(*llvm.Builder); ok {
		for _, caveat := range tools.Caveats() {
			warnings = append(warnings, fmt.Sprintf("compiler %q: %s", t.table.Name, caveat))
		}
	}
	return warnings
}

// Record returns what a run records of the toolchain.
func (t *Toolchain) Record() result.Compiler {
	info := t.cached.Info()
	info.Language = t.destination.Language.InRecords()
	info.Name, info.Kind, info.Target = t.table.Name, string(t.table.Kind), t.destination.Label
	info.FromCommandLine = t.table.FromCommandLine
	return info
}

// Records is Record for each language.
func (t *Toolchain) Records() (records []result.Compiler) {
	for _, own := range t.all {
		records = append(records, own.Record())
	}
	return records
}

// Catalogue returns the options that a search may vary for a kernel with
// kernelOptions, and warnings about the users' catalogues in files. The compiler
// has accepted every choice but those of a library. Options that relax
// floating-point rules are among them only with relaxed.
func (t *Toolchain) Catalogue(
	ctx context.Context, files []string, relaxed bool, kernelOptions []string,
) ([]catalogue.Entry, []string, error) {
	d, k := t.destination, kinds[t.table.Kind]
	subject := catalogue.Subject{
		Language: d.Language, Vendor: !k.upstream, Target: d.Target.Name, Shipped: d.Target.Catalogue,
		Library: t.tools.Info().Library, LibraryFixed: t.table.Library != "",
		Flags: slices.Concat(kernelOptions, t.table.Flags), Relaxed: relaxed,
	}
	if d.Language.IsCPlusPlus {
		subject.Flags = append(subject.Flags, spec.ExactDivideSqrt)
	}
	if tools, ok := t.tools.(build.FromLLVM); ok {
		subject.LLVM = tools.LLVM()
	}
	if t.tools == d.online && d.Target.OtherVendor {
		subject.Target = ""
	}
	entries, warnings, err := catalogue.Load(subject, files)
	if _, absent := t.tools.(build.Absent); err != nil || absent || k.prebuilt {
		return nil, nil, err
	}
	prober := catalogue.Prober{Builder: t.cached, Language: d.Language, Cache: t.cache, CheckFlag: d.Target.CheckFlag}
	if k.upstream {
		prober.Flags = []string{"-O3"}
	}
	entries, refusals, err := prober.Accepted(ctx, entries)
	return entries, append(warnings, refusals...), err
}
