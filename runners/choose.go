package runners

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/canary"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/compiler/rocm"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

// A trial is one toolchain put to the canary. A *device.Fault in err says why
// it is unfit; any other error ends the trials.
type trial struct {
	name    string
	builder build.Builder
	err     error
}

// firstFit returns the first of the trials that passes. If none does, the error
// is a *device.Fault; none stands in it where there was no trial at all.
func (d *Device) firstFit(trials iter.Seq[trial], what, none, remedy string) (build.Builder, error) {
	var reasons []string
	var last string
	for t := range trials {
		if t.err == nil || device.AsFault(t.err) == nil {
			return t.builder, t.err
		}
		// Toolchains come grouped by their compiler, and one fault of its own is told once.
		if reason := firstLine(t.err); reason != last {
			reasons, last = append(reasons, t.name+": "+reason), reason
		}
	}
	if len(reasons) == 0 {
		reasons = []string{none}
	}
	return nil, device.Faultf(result.Unsupported, "no %s works on %s.\n  %s\n  %s", what, d.info.Name, strings.Join(reasons, "\n  "), remedy)
}

func (d *Device) chooseLLVM(ctx context.Context, table *spec.CompilerTable) (build.Builder, error) {
	remedy := d.target.Install()
	if table.Clang != "" {
		remedy = "Only the clang that the table names was tried; without that key, every installed one is.\n  " + remedy
	}
	return d.firstFit(d.llvmTrials(ctx, table), "LLVM toolchain", "No clang is installed.", remedy)
}

const installComgr = "Install ROCm's comgr (Debian's libamd-comgr2, or conda-forge's rocm-comgr), or set library_path."

func (d *Device) chooseComgr(ctx context.Context, table *spec.CompilerTable) (build.Builder, error) {
	if !target.IsAMDGPU(d.target) {
		return build.Absent("comgr builds for AMD's processors only, not for " + d.info.Name), nil
	}
	none := "None is installed."
	if len(table.LibraryPath) > 0 {
		none = "None is in " + strings.Join(table.LibraryPath, " or ") + "."
	}
	return d.firstFit(d.comgrTrials(ctx, table), "comgr library", none, installComgr)
}

// comgrTrials tries each comgr library that table allows.
func (d *Device) comgrTrials(ctx context.Context, table *spec.CompilerTable) iter.Seq[trial] {
	return func(yield func(trial) bool) {
		for _, library := range rocm.Libraries(table.LibraryPath) {
			compiler, err := rocm.New(ctx, d.supervisor, library, d.target.Name(), table.CodeObject)
			t := trial{name: library, err: err}
			if err == nil {
				d.pools = append(d.pools, compiler)
				t = trial{compiler.Info().Version + ", " + library, compiler, d.tryCanary(ctx, compiler)}
				compiler.Close()
			}
			if !yield(t) {
				return
			}
		}
	}
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

// llvmTrials tries each toolchain that table allows, newest clang first.
func (d *Device) llvmTrials(ctx context.Context, table *spec.CompilerTable) iter.Seq[trial] {
	return func(yield func(trial) bool) {
		clangs, err := d.clangsFor(ctx, table)
		if err != nil {
			yield(trial{err: err})
			return
		}
		for _, clang := range clangs {
			recipes, err := d.target.Recipes(clang, table)
			if err != nil && !yield(trial{name: clang.String(), err: device.Faultf(result.Unsupported, "%v", err)}) {
				return
			}
			for _, recipe := range recipes {
				if !yield(d.try(ctx, recipe, table.Wrap)) {
					return
				}
			}
		}
	}
}

func (d *Device) try(ctx context.Context, recipe llvm.Recipe, wrap []string) trial {
	if d.label != "" && recipe.KnownFault != "" {
		return trial{name: recipe.String(), err: device.Faultf(result.Wrong, "%s", recipe.KnownFault)}
	}
	recipe.Wrap = wrap
	recipe.Target = slices.Concat(recipe.Target, target.Predefined(d.info))
	toolchain, err := llvm.New(ctx, d.supervisor, d.cache, recipe)
	if err != nil {
		return trial{name: recipe.String(), err: err}
	}
	err = d.tryCanary(ctx, toolchain, "-O3")
	if f := device.AsFault(err); f != nil && f.Status == result.Wrong && recipe.KnownFault != "" {
		f.Detail = "the canary's status is wrong: " + recipe.KnownFault
	}
	return trial{recipe.String(), toolchain, err}
}

func (d *Device) clangsFor(ctx context.Context, table *spec.CompilerTable) ([]*llvm.Clang, error) {
	if table.Clang == "" {
		return d.installedClangs(ctx)
	}
	clang, err := llvm.Recall(ctx, d.supervisor, d.cache, table.Clang)
	return []*llvm.Clang{clang}, err
}

// tryCanary builds, loads and checks the canary with a compiler. For a target it only builds.
func (d *Device) tryCanary(ctx context.Context, builder build.Builder, options ...string) error {
	tree, err := canary.Source(options)
	if err != nil {
		return err
	}
	compiler := d.compiler(&spec.CompilerTable{}, "", builder)
	for _, probe := range canary.Probes(d.info.Family()) {
		v := compiler.variant(probe.Case, tree)
		v.Draft = true
		if err := v.Build(ctx); err != nil {
			return err
		}
		if v.ok() && d.label == "" {
			d.session.use(probe.Data)
			_, err = d.session.check(ctx, v, false)
			d.session.release(ctx, v)
			if err = errors.Join(v.blame(err), ctx.Err()); err != nil {
				return err
			}
		}
		if !v.ok() {
			return device.Faultf(v.Record.Status, "the canary's status is %s: %s", v.Record.Status, v.Record.Detail)
		}
	}
	return nil
}
