package runners

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/build"
	"github.com/clgap/clgap/runners/internal/canary"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/llvm"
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

// chooseLLVM returns the first toolchain within table's wishes that passes the canary.
func (d *Device) chooseLLVM(ctx context.Context, table *spec.Compiler) (build.Builder, error) {
	subject := fmt.Sprintf("compiler %q", table.Name)
	if table.Pos.File != "" {
		subject = fmt.Sprintf("%s: %s", table.Pos, subject)
	}
	var reasons []string
	for t := range d.trials(ctx, table) {
		if t.err == nil {
			return t.builder, nil
		}
		if device.AsFault(t.err) == nil {
			return nil, fmt.Errorf("%s: %w", subject, t.err)
		}
		reasons = append(reasons, t.name+": "+firstLine(t.err))
	}
	if len(reasons) == 0 {
		reasons = []string{"No clang is installed."}
	}
	return nil, fmt.Errorf("%s: no LLVM toolchain works on %s.\n  %s\n  %s",
		subject, d.info.Name, strings.Join(reasons, "\n  "), d.target.Install())
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

// trials tries each toolchain that table allows, newest clang first.
func (d *Device) trials(ctx context.Context, table *spec.Compiler) iter.Seq[trial] {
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
				if !yield(d.try(ctx, recipe)) {
					return
				}
			}
		}
	}
}

func (d *Device) try(ctx context.Context, recipe llvm.Recipe) trial {
	recipe.Target = slices.Concat(recipe.Target, target.Predefined(d.info))
	toolchain, err := llvm.New(ctx, d.keeper, d.cache, recipe)
	if err != nil {
		return trial{name: recipe.String(), err: err}
	}
	return trial{recipe.String(), toolchain, d.tryCanary(ctx, toolchain, "-O3")}
}

func (d *Device) clangsFor(ctx context.Context, table *spec.Compiler) ([]*llvm.Clang, error) {
	if table.Clang == "" {
		return d.installedClangs(ctx)
	}
	clang, err := llvm.Open(ctx, d.keeper, table.Clang)
	return []*llvm.Clang{clang}, err
}

// tryCanary builds, loads and checks the canary with a compiler.
func (d *Device) tryCanary(ctx context.Context, builder build.Builder, options ...string) error {
	tree, err := canary.Source(options)
	if err != nil {
		return err
	}
	compiler := d.compiler(&spec.Compiler{}, "", builder)
	for _, probe := range canary.Probes(d.info.Kind) {
		v := compiler.variant(probe.Case, tree)
		if err := v.Build(ctx); err != nil {
			return err
		}
		if v.ok() {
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
