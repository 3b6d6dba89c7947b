package runners

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/apply"
	"github.com/clgap/clgap/runners/internal/capture"
	"github.com/clgap/clgap/runners/internal/compiler/catalogue"
	"github.com/clgap/clgap/runners/internal/doctor"
	"github.com/clgap/clgap/runners/internal/inspect"
	"github.com/clgap/clgap/runners/internal/scaffold"
	"github.com/clgap/clgap/suite/result"
)

// Diagnose tests every toolchain with the canary kernel, on the device that selector names or,
// if that is empty, on all devices. It calls onWait if another clgap keeps this one waiting.
func Diagnose(ctx context.Context, selector string, onWait func(note string)) (*doctor.Report, error) {
	return doctor.Diagnose(ctx, selector, onWait)
}

// MeasureNoise compares a kernel with itself the given number of times, and half as often with a
// slower launch of it, as a run with that method would. It calls progress before each comparison.
func MeasureNoise(ctx context.Context, selector string, comparisons int, method *result.Method,
	progress func(done, total int), onWait func(note string),
) (*doctor.Noise, error) {
	env, err := Open(ctx, selector, nil)
	if err != nil {
		return nil, err
	}
	env.Executor.OnWait = onWait
	noise, err := doctor.MeasureNoise(ctx, env, comparisons, method, progress)
	return noise, errors.Join(err, env.Close())
}

// Inspect says what a file is. Given a target, or else a device's selector, it
// also says whether the file will load there. It loads nothing.
func Inspect(ctx context.Context, path, targetID, selector string) (*inspect.Report, error) {
	return inspect.File(ctx, path, targetID, selector)
}

// A Scaffold asks for a first suite file, which its Write method returns.
type Scaffold = scaffold.Request

// A Capture asks for a suite of a program's launches, which its Run method writes.
type Capture = capture.Request

// An Apply asks for a run of a program with the winners of a search.
type Apply = apply.Request

// ListCatalogue returns the options of the default LLVM and of the vendor's
// compiler for a target or, if that is empty, for the device that selector names.
func ListCatalogue(
	ctx context.Context, selector, targetID string, files []string, relaxed bool,
) (_ *catalogue.Listing, err error) {
	return ListCatalogueFor(ctx, selector, targetID, "", files, relaxed)
}

// ListCatalogueFor is ListCatalogue for the kernels of a language, such as "cuda". Without one, that is the device's.
func ListCatalogueFor(
	ctx context.Context, selector, targetID, language string, files []string, relaxed bool,
) (_ *catalogue.Listing, err error) {
	var kernels []*spec.Kernel
	if language != "" {
		if spec.LanguageNamed(language) == nil {
			return nil, fmt.Errorf("--language %q is unknown; %s", language,
				wording.Remedy(language, spec.LanguageKeys()))
		}
		kernels = []*spec.Kernel{{LanguageKey: language}}
	}
	var targets []string
	if targetID != "" {
		targets = []string{targetID}
	}
	env, err := OpenFor(ctx, selector, targets, kernels)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, env.Close()) }()
	d := env.Destinations[0]
	listing := &catalogue.Listing{Target: cmp.Or(d.Label, d.Info.Name)}
	for _, kind := range []spec.CompilerKind{spec.LLVM, spec.Vendor} {
		t, err := d.Toolchain(ctx, &spec.CompilerTable{Name: string(kind), Kind: kind}, "")
		if err != nil {
			return nil, err
		}
		entries, warnings, err := t.Catalogue(ctx, files, relaxed, nil)
		if err != nil {
			return nil, err
		}
		listing.Add(string(kind), t.Record().Version, entries)
		listing.Warnings = append(listing.Warnings, warnings...)
	}
	return listing, nil
}
