package runners

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/clgap/clgap/internal/diagnosis"
	"github.com/clgap/clgap/internal/runners/device"
	"github.com/clgap/clgap/internal/runners/opencl"
	"github.com/clgap/clgap/internal/spec"
)

// Diagnose puts every toolchain to the canary on the device that selector
// names, or on all devices if it is empty. onWait is as for Devices.OnWait.
func Diagnose(ctx context.Context, selector string, onWait func(note string)) (_ *diagnosis.Report, err error) {
	m, err := newMachine()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, m.keeper.Close()) }()
	m.onWait = onWait
	report := &diagnosis.Report{Devices: []diagnosis.Device{}, Clangs: []diagnosis.Clang{}, Checkers: checkers()}
	clangs, err := m.installedClangs(ctx)
	if err != nil {
		return nil, err
	}
	for _, c := range clangs {
		report.Clangs = append(report.Clangs, diagnosis.Clang{Version: c.Version, Path: c.Path})
	}
	if info, err := m.chooseChecker(ctx, selector); err != nil {
		return nil, err
	} else if info != nil {
		report.Devices = append(report.Devices, m.open(info).diagnose(ctx))
		report.Devices[0].Selector = selector
		return report, ctx.Err()
	}
	devices, problems, err := m.discover(ctx, opencl.Drivers())
	if err != nil {
		return nil, err
	}
	if report.Problems = problems; len(devices) == 0 {
		report.Problems = []string{noDevice(problems).Error()}
		return report, nil
	}
	chosen, err := pick(devices, selector)
	if err != nil {
		return nil, err
	}
	byDefault, _ := pick(devices, "") // which matches every device
	for i, info := range devices {
		if selector != "" && i != chosen {
			continue
		}
		found := m.open(info).diagnose(ctx)
		found.Selector, found.Default = strconv.Itoa(i), i == byDefault
		report.Devices = append(report.Devices, found)
	}
	return report, ctx.Err()
}

func (d *Device) diagnose(ctx context.Context) diagnosis.Device {
	defer d.stopWorkers()
	found := diagnosis.Device{
		Device: d.record(), Library: d.info.Driver.Library, Origin: d.info.Driver.Origin,
		Family: string(d.info.Family()), Takes: d.loader.Takes(),
		LLVM: []diagnosis.Trial{}, Remedy: d.target.Install(),
	}
	if d.hasDriver() {
		found.Vendor = trial{name: "the driver's own compiler", err: d.tryCanary(ctx, d.online)}.outcome()
	} else {
		found.Vendor = diagnosis.Trial{Toolchain: "comgr", Detail: installComgr}
		for t := range d.comgrTrials(ctx, &spec.Compiler{}) {
			if found.Vendor = t.outcome(); t.err == nil {
				break
			}
		}
	}
	for t := range d.llvmTrials(ctx, &spec.Compiler{Kind: spec.LLVM}) {
		found.LLVM = append(found.LLVM, t.outcome())
		if t.err == nil {
			found.Remedy = ""
		} else if device.AsFault(t.err) == nil {
			break
		}
	}
	return found
}

func (t trial) outcome() diagnosis.Trial {
	outcome := diagnosis.Trial{Toolchain: t.name, Works: t.err == nil}
	if t.err != nil {
		outcome.Detail = firstLine(t.err)
	}
	if t.builder != nil {
		for _, file := range slices.Sorted(maps.Keys(t.builder.Info().LibraryFiles)) {
			if filepath.IsAbs(file) {
				outcome.Libraries = append(outcome.Libraries, filepath.Dir(file))
			}
		}
		outcome.Libraries = slices.Compact(outcome.Libraries)
	}
	return outcome
}
