package runners

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/doctor"
	"github.com/clgap/clgap/runners/internal/runtime/opencl"
)

// Diagnose puts every toolchain to the canary on the device that selector
// names, or on all devices if it is empty. onWait is as for Devices.OnWait.
func Diagnose(ctx context.Context, selector string, onWait func(note string)) (_ *doctor.Report, err error) {
	m, err := newMachine()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, m.supervisor.Close()) }()
	m.onWait = onWait
	report := &doctor.Report{Devices: []doctor.DeviceReport{}, Clangs: []doctor.Clang{}, Checkers: checkers()}
	clangs, err := m.installedClangs(ctx)
	if err != nil {
		return nil, err
	}
	for _, c := range clangs {
		report.Clangs = append(report.Clangs, doctor.Clang{Version: c.Version, Path: c.Path})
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

func (d *Device) diagnose(ctx context.Context) doctor.DeviceReport {
	defer d.stopWorkers()
	found := doctor.DeviceReport{
		Device: d.record(), Library: d.info.Driver.Library, Origin: d.info.Driver.Origin,
		Family: string(d.info.Family()), Takes: d.loader.Takes(),
		LLVM: []doctor.Trial{}, Remedy: d.target.Install(),
	}
	if d.hasDriver() {
		found.Vendor = trial{name: "the driver's own compiler", err: d.tryCanary(ctx, d.online)}.outcome()
	} else {
		found.Vendor = doctor.Trial{Toolchain: "comgr", Detail: installComgr}
		for t := range d.comgrTrials(ctx, &spec.CompilerTable{}) {
			if found.Vendor = t.outcome(); t.err == nil {
				break
			}
		}
	}
	for t := range d.llvmTrials(ctx, &spec.CompilerTable{Kind: spec.LLVM}) {
		found.LLVM = append(found.LLVM, t.outcome())
		if t.err == nil {
			found.Remedy = ""
		} else if device.AsFault(t.err) == nil {
			break
		}
	}
	return found
}

func (t trial) outcome() doctor.Trial {
	outcome := doctor.Trial{Toolchain: t.name, Works: t.err == nil}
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
