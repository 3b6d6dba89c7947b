package compiler

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

func init() { kinds[spec.LLVM] = kind{find: findLLVM, trials: llvmTrials, upstream: true} }

func findLLVM(ctx context.Context, d *Destination, table *spec.CompilerTable) (build.Builder, error) {
	if d.Check == nil && d.hasDriver() && d.Target.Fallback { // an offline device that no back end knows
		return build.Absent("LLVM has no OpenCL target for " + d.Info.Name), nil
	}
	remedy := d.Target.Install
	if table.Clang != "" && table.FromCommandLine {
		remedy = "Only the clang that is named was tried; without --clang, every installed one is.\n  " + remedy
	} else if table.Clang != "" {
		remedy = "Only the clang that the table names was tried; without that key, every installed one is.\n  " + remedy
	}
	return d.firstFit(llvmTrials(ctx, d, table), "LLVM toolchain", "No clang is installed.", remedy)
}

// llvmTrials tries each of the target's recipes that table allows, newest clang first.
func llvmTrials(ctx context.Context, d *Destination, table *spec.CompilerTable) iter.Seq[Trial] {
	return func(yield func(Trial) bool) {
		clangs, err := d.machine.clangsFor(ctx, table)
		if err != nil {
			yield(Trial{Err: err})
			return
		}
		for _, clang := range clangs {
			recipes, err := d.recipes(clang, table)
			if err != nil && !yield(Trial{Name: clang.String(), Err: device.Faultf(result.Unsupported, "%v", err)}) {
				return
			}
			for _, recipe := range recipes {
				if clang.Fork != "" && table.Clang == "" {
					recipe.Caveats = append(recipe.Caveats, fmt.Sprintf(
						"no upstream clang works here, so its rows are "+
							"those of %s; install an upstream one, or name this one with the key clang", clang))
				}
				if recipe.Wrap = table.Wrap; !yield(tryRecipe(ctx, d, table, recipe)) {
					return
				}
			}
		}
	}
}

func (d *Destination) recipes(clang *llvm.Clang, table *spec.CompilerTable) ([]llvm.Recipe, error) {
	if !clang.IsLLC {
		return d.Target.Recipes(clang, table)
	}
	if d.Check != nil || d.Target.ForLLC == nil {
		return nil, errors.New("llc serves only `clgap build` for AMD's and NVIDIA's processors; name a clang")
	}
	recipe, err := d.Target.ForLLC(clang)
	if err != nil {
		return nil, err
	}
	return []llvm.Recipe{recipe}, nil
}

func (m *Machine) clangsFor(ctx context.Context, table *spec.CompilerTable) ([]*llvm.Clang, error) {
	if table.Clang == "" {
		return m.Clangs(ctx)
	}
	clang, err := llvm.Recall(ctx, m.Supervisor, m.cache, table.Clang)
	if err == nil {
		if m.named = append(m.named, clang); pin.Tool(clang.Path, "llvm-objdump") == "" {
			_, err = m.Clangs(ctx) // another may have one
		}
	}
	return []*llvm.Clang{clang}, err
}

func tryRecipe(ctx context.Context, d *Destination, table *spec.CompilerTable, recipe llvm.Recipe) Trial {
	if d.Check == nil && recipe.KnownFault != "" {
		return Trial{Name: recipe.String(), Err: device.Faultf(result.Wrong, "%s", recipe.KnownFault)}
	}
	if !recipe.Clang.IsLLC && d.Language == spec.OpenCLC {
		recipe.Target = slices.Concat(recipe.Target, d.Target.Predefined(d.Info))
	}
	tools, err := llvm.New(ctx, d.machine.Supervisor, d.machine.cacheFor(recipe.Clang.Wrapper), recipe)
	if err != nil {
		return Trial{Name: recipe.String(), Err: err}
	} else if recipe.Clang.IsLLC { // the canary is OpenCL C
		return Trial{recipe.String(), tools, nil}
	}
	err = d.tryCanary(ctx, table, tools, "-O3")
	if device.Ended(err, result.Wrong) && recipe.KnownFault != "" {
		err = device.Faultf(result.Wrong, "the canary's status is wrong: %s", recipe.KnownFault)
	}
	return Trial{recipe.String(), tools, err}
}
