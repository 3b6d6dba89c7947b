package runners

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/catalogue"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/target"
)

// Catalogue returns the options that a search may vary for a kernel with
// kernelOptions, and warnings about the users' catalogues in files. The compiler
// has accepted every choice but those of a library. Options that loosen numerics
// are among them only with relaxed.
func (c *Compiler) Catalogue(ctx context.Context, files []string, relaxed bool, kernelOptions []string) ([]spec.Option, []string, error) {
	entries, warnings, err := c.catalogue(ctx, files, relaxed, kernelOptions)
	var options []spec.Option
	for _, e := range entries {
		options = append(options, e.Option)
	}
	return options, warnings, err
}

var llvmVersion = regexp.MustCompile(`(?:clang|LLVM) (\d+)`)

func (c *Compiler) catalogue(ctx context.Context, files []string, relaxed bool, kernelOptions []string) ([]catalogue.Entry, []string, error) {
	d, info := c.device, c.builder.Info()
	subject := catalogue.Subject{
		Vendor: c.table.Kind != spec.LLVM, Target: d.target.Name(), Library: info.Library, LibraryFixed: c.table.Library != "",
		Flags: slices.Concat(kernelOptions, c.table.Flags), Relaxed: relaxed,
	}
	if m := llvmVersion.FindStringSubmatch(info.Version); m != nil {
		subject.LLVM, _ = strconv.Atoi(m[1]) // it matched \d+
	}
	if c.table.Kind == spec.Vendor && target.IsAMDGPU(d.target) && d.info.Family() == device.LegacyAMD {
		subject.Target = "" // the shipped options are ROCm's
	}
	entries, warnings, err := catalogue.Load(subject, files)
	if err != nil || c.table.Kind == spec.Binary || info.Version == build.Absent("").Info().Version {
		return nil, nil, err
	}
	prober := catalogue.Prober{Builder: c.builder, Cache: d.cache}
	if !subject.Vendor {
		prober.Flags = []string{"-O3"}
	}
	entries, refusals, err := prober.Accepted(ctx, entries)
	return entries, append(warnings, refusals...), err
}

// ListCatalogue returns the options of the default LLVM and of the vendor's
// compiler for a target or, if that is empty, for the device that selector names.
func ListCatalogue(ctx context.Context, selector, targetName string, files []string, relaxed bool) (_ *catalogue.Listing, err error) {
	var targets []string
	if targetName != "" {
		targets = []string{targetName}
	}
	devices, err := Open(ctx, selector, targets)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, devices.Close()) }()
	d := devices[0]
	listing := &catalogue.Listing{Target: cmp.Or(d.label, d.info.Name)}
	for _, kind := range []spec.CompilerKind{spec.LLVM, spec.Vendor} {
		c, err := d.Compiler(ctx, &spec.CompilerTable{Name: string(kind), Kind: kind}, "")
		if err != nil {
			return nil, err
		}
		entries, warnings, err := c.catalogue(ctx, files, relaxed, nil)
		if err != nil {
			return nil, err
		}
		listing.Add(string(kind), c.builder.Info().Version, entries)
		listing.Warnings = append(listing.Warnings, warnings...)
	}
	return listing, nil
}
