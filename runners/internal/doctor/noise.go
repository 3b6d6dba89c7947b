package doctor

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/doctor/spin"
	"github.com/clgap/clgap/runners/internal/environment"
	"github.com/clgap/clgap/runners/internal/measure"
	"github.com/clgap/clgap/suite/result"
)

// plantedPercent is the slowdown that a noise test should find.
const plantedPercent = 3

// A noiseTest times launches of the spin kernel against each other.
type noiseTest struct {
	session  *measure.Session
	vendor   *compiler.Toolchain
	tree     *source.Tree
	data     []spec.Data
	method   result.Method
	warnings []string
}

// MeasureNoise implements runners.MeasureNoise, on an environment that has an executor.
func MeasureNoise(
	ctx context.Context, env *environment.Environment, comparisons int, method *result.Method,
	progress func(done, total int),
) (*Noise, error) {
	d := env.Destinations[0]
	// A launch is long enough that its fixed cost hardly dilutes the slowdown.
	items, launch := 1<<18, 550*time.Microsecond
	switch d.Info.Kind {
	case spec.Emulator:
		return nil, fmt.Errorf("%s only checks and gives no times; choose a GPU or the CPU with --device", d.Info.Name)
	case spec.CPU:
		items, launch = 1<<11, 2*time.Millisecond
	}
	tree, err := spin.Source(d.Dialects()[0].Language)
	if err != nil {
		return nil, err
	}
	vendor, err := d.Toolchain(ctx, &spec.CompilerTable{Kind: spec.Vendor}, "")
	if err != nil {
		return nil, err
	}
	t := &noiseTest{session: env.Executor.Main, vendor: vendor, tree: tree, data: spin.Data(items), method: *method}
	hundreds := 1 // of loop iterations, so that each percent is a whole number
	for range 3 {
		alone, err := t.time(ctx, 100*hundreds)
		if err != nil {
			return nil, err
		}
		hundreds = int(min(math.Ceil(float64(hundreds)*float64(launch)/alone.Timing.MedianNS), 1e6))
	}
	t.warnings = nil
	var same, planted []*result.Comparison
	for i := range comparisons + comparisons/2 {
		progress(i, comparisons+comparisons/2)
		percent, list := 100, &same
		if i%3 == 2 {
			percent, list = 100+plantedPercent, &planted
		}
		outcome, err := t.time(ctx, 100*hundreds, percent*hundreds)
		if err != nil {
			return nil, err
		}
		*list = append(*list, outcome.Comparison)
	}
	noise := NoiseOf(same, planted, method.LeastEffect)
	noise.Device, noise.PlantedSlowdown = d.Record(), plantedPercent/100.0
	noise.Warnings = slices.Concat(env.Warnings, t.warnings)
	return noise, nil
}

// time measures one launch of the spin kernel for each count of loop
// iterations in turns, and returns the outcome of the last.
func (t *noiseTest) time(ctx context.Context, turns ...int) (last measure.Outcome, err error) {
	var group []*measure.Member
	for _, n := range turns {
		variant := t.vendor.VariantOf(spin.Case(t.data[0].Count, n), t.tree)
		a, err := variant.Build(ctx, compiler.Purpose{Candidate: true})
		if err != nil {
			return last, err
		}
		group = append(group, &measure.Member{Artifact: a, Apart: true})
	}
	t.method.Seed++
	err = t.session.Measurement(t.data, &t.method, func(m *measure.Member, o measure.Outcome) error {
		if f := cmp.Or(m.Artifact.Fault, o.Fault); f != nil {
			return fmt.Errorf("the noise test's kernel has the status %s: %s\n  "+
				"`clgap doctor` shows which devices work",
				f.Status, f.Detail)
		}
		for _, warning := range o.Warnings {
			if !slices.Contains(t.warnings, warning) {
				t.warnings = append(t.warnings, warning)
			}
		}
		last = o
		return nil
	}).Measure(ctx, group)
	return last, err
}
