package runners

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/doctor"
	"github.com/clgap/clgap/runners/internal/doctor/spin"
	"github.com/clgap/clgap/suite/result"
)

// plantedPercent is the slowdown that a noise test should find.
const plantedPercent = 3

// A noiseTest times launches of the spin kernel against each other.
type noiseTest struct {
	*Device
	vendor   *Compiler
	tree     *source.Tree
	data     []spec.Data
	method   result.Method
	warnings []string
}

// Noise compares a kernel with itself so many times, and half as often with a
// slower launch of it, as a run with that method would. It tells progress of each comparison.
func (d *Device) Noise(ctx context.Context, comparisons int, method *result.Method, progress func(done, total int)) (*doctor.Noise, error) {
	// A launch is long enough that its fixed cost hardly dilutes the slowdown.
	items, launch := 1<<18, 550*time.Microsecond
	switch d.info.Kind {
	case spec.Emulator:
		return nil, fmt.Errorf("%s only checks and gives no times; choose a GPU or the CPU with --device", d.info.Name)
	case spec.CPU:
		items, launch = 1<<11, 2*time.Millisecond
	}
	tree, err := spin.Source()
	if err != nil {
		return nil, err
	}
	t := &noiseTest{Device: d, vendor: d.compiler(&spec.CompilerTable{}, "", d.online), tree: tree, data: spin.Data(items), method: *method}
	hundreds := 1 // of turns, so that a percentage of them is whole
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
		record, err := t.time(ctx, 100*hundreds, percent*hundreds)
		if err != nil {
			return nil, err
		}
		*list = append(*list, record.Comparison)
	}
	noise := doctor.NoiseOf(same, planted, method.LeastEffect)
	noise.Device, noise.PlantedSlowdown, noise.Warnings = d.record(), plantedPercent/100.0, t.warnings
	return noise, nil
}

// time measures a group of launches with these turns, each loaded on its own, and returns the record of the last.
func (t *noiseTest) time(ctx context.Context, turns ...int) (*result.Record, error) {
	var group []*Variant
	for _, n := range turns {
		v := t.vendor.variant(spin.Case(t.data[0].Count, n), t.tree)
		v.Draft, v.apart = true, true
		if err := v.Build(ctx); err != nil {
			return nil, err
		}
		group = append(group, v)
	}
	t.method.Seed++
	err := t.Measure(ctx, group, t.data, &t.method, func(v *Variant) error {
		if !v.ok() {
			return fmt.Errorf("the noise test's kernel has the status %s: %s\n  `clgap doctor` shows which devices work", v.Record.Status, v.Record.Detail)
		}
		for _, warning := range v.Record.Warnings {
			if !slices.Contains(t.warnings, warning) {
				t.warnings = append(t.warnings, warning)
			}
		}
		return nil
	})
	return &group[len(group)-1].Record, err
}

// MeasureNoise runs the noise test on the device that selector names.
func MeasureNoise(ctx context.Context, selector string, comparisons int, method *result.Method,
	progress func(done, total int), onWait func(note string),
) (_ *doctor.Noise, err error) {
	devices, err := Open(ctx, selector, nil)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, devices.Close()) }()
	devices.OnWait(onWait)
	return devices[0].Noise(ctx, comparisons, method, progress)
}
