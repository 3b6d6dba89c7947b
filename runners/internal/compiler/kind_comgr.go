package compiler

import (
	"context"
	"iter"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/rocm"
)

const installComgr = "Install ROCm's comgr (Debian's libamd-comgr2, or conda-forge's rocm-comgr), or set library_path."

func init() { kinds[spec.Comgr] = kind{find: findComgr, trials: comgrTrials, install: installComgr} }

func findComgr(ctx context.Context, d *Destination, table *spec.CompilerTable) (build.Builder, error) {
	if d.Target.OfflineVendor != spec.Comgr {
		return build.Absent("comgr builds for AMD's processors only, not for " + d.Info.Name), nil
	}
	none := "None is installed."
	if len(table.LibraryPath) > 0 {
		none = "None is in " + strings.Join(table.LibraryPath, " or ") + "."
	}
	return d.firstFit(comgrTrials(ctx, d, table), "comgr library", none, installComgr)
}

// comgrTrials tries each comgr library that table allows.
func comgrTrials(ctx context.Context, d *Destination, table *spec.CompilerTable) iter.Seq[Trial] {
	return func(yield func(Trial) bool) {
		for _, library := range rocm.Libraries(table.LibraryPath) {
			tools, err := rocm.New(ctx, d.machine.Supervisor, library, d.Target.Name, table.CodeObject)
			t := Trial{Name: library, Err: err}
			if err == nil {
				d.pools = append(d.pools, tools)
				t = Trial{tools.Info().Version + ", " + library, tools, d.tryCanary(ctx, table, tools)}
				tools.Close()
			}
			if !yield(t) {
				return
			}
		}
	}
}
