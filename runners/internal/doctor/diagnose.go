package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/environment"
	"github.com/clgap/clgap/runners/internal/runtime"
)

// Diagnose implements runners.Diagnose.
func Diagnose(ctx context.Context, selector string, onWait func(note string)) (_ *Report, err error) {
	m, err := compiler.NewMachine()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	report := &Report{Devices: []DeviceReport{}, Clangs: []Clang{}, Checkers: runtime.Selectors()}
	clangs, err := m.Clangs(ctx)
	if err != nil {
		return nil, err
	}
	for _, c := range clangs {
		report.Clangs = append(report.Clangs, Clang{Version: c.Version, Path: c.Path})
	}
	defer func() {
		if selector == "" {
			report.Missing = missingParts(report, clangs)
		}
	}()
	add := func(info *device.Info, selector string, isDefault bool) {
		env := environment.OnDevice(m, info)
		defer env.StopWorkers()
		env.Executor.OnWait = onWait
		found := diagnose(ctx, env.Destinations[0].Dialects()[0])
		found.Selector, found.Default = selector, isDefault
		report.Devices = append(report.Devices, found)
	}
	if info, err := environment.Requested(ctx, m, selector); err != nil {
		return nil, err
	} else if info != nil {
		add(info, selector, false)
		return report, ctx.Err()
	}
	devices, problems, err := environment.Devices(ctx, m)
	if report.Problems = problems; errors.As(err, new(environment.NoDeviceError)) {
		report.Problems = []string{err.Error()}
		return report, nil
	} else if err != nil {
		return nil, err
	}
	chosen, warnings, err := environment.Pick(devices, problems, selector)
	if err != nil {
		return nil, err
	}
	report.Problems = append(report.Problems, warnings...)
	byDefault, _, _ := environment.Pick(devices, nil, "") // which matches every device
	for i, info := range devices {
		if selector == "" || i == chosen {
			add(info, strconv.Itoa(i), i == byDefault)
		}
	}
	for _, r := range runtime.All() {
		if selector == "" && r.Languages[0] != spec.OpenCLC {
			others, _, _ := environment.Of(ctx, m, r) // most machines have none; with its --device, doctor says why
			for i, info := range others {
				add(info, fmt.Sprint(r.Prefix, ":", i), false)
			}
		}
	}
	return report, ctx.Err()
}

func diagnose(ctx context.Context, d *compiler.Destination) DeviceReport {
	found := DeviceReport{
		Device: d.Record(), Library: d.Info.Driver.Library, Origin: d.Info.Driver.Origin,
		Family: string(d.Info.Family()), Takes: d.Loader.Takes(),
		Vendor: trialOf(d.TryVendor(ctx)), LLVM: []Trial{}, Remedy: d.Target.Install,
	}
	for t := range d.Trials(ctx, spec.LLVM) {
		found.LLVM = append(found.LLVM, trialOf(t))
		if t.Err == nil {
			found.Remedy = ""
		} else if device.AsFault(t.Err) == nil {
			break
		}
	}
	return found
}

func trialOf(t compiler.Trial) Trial {
	trial := Trial{Toolchain: t.Name, Works: t.Err == nil, Detail: t.Reason()}
	if t.Tools != nil {
		for _, file := range slices.Sorted(maps.Keys(t.Tools.Info().LibraryFiles)) {
			if filepath.IsAbs(file) {
				trial.Libraries = append(trial.Libraries, filepath.Dir(file))
			}
		}
		trial.Libraries = slices.Compact(trial.Libraries)
	}
	return trial
}
