// Package runners builds variants and runs them on a device. Drivers and
// compilers run in child processes with deadlines, so whatever a variant does
// becomes a status in its record; an error means that clgap cannot go on.
package runners

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/compiler/online"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/runtime/emulator"
	"github.com/clgap/clgap/runners/internal/runtime/opencl"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

// A Device checks and times groups of variants. One that stands for a target only builds them.
type Device struct {
	*machine
	label    string // a target's name in records; empty for a device that launches
	info     *device.Info
	target   target.Target
	loader   binfmt.Loader
	online   *online.Builder
	pools    []interface{ Close() } // the compilers that keep workers
	session  session
	checkers []*session // more sessions, which only check
}

// Devices are what one run uses: one device, or any number of targets.
type Devices []*Device

// machine is what all devices of one command share.
type machine struct {
	supervisor *proc.Supervisor
	cache      cache.Cache
	clangs     []*llvm.Clang // nil until they are needed
	// gate is held alone by the session that times, and shared by those that check.
	gate   sync.RWMutex
	gauge  gauge
	onWait func(note string) // may be nil
	waited atomic.Bool
}

func newMachine() (*machine, error) {
	supervisor, err := proc.NewSupervisor()
	if err != nil {
		return nil, err
	}
	return &machine{supervisor: supervisor, cache: cache.Open(supervisor.Scratch())}, nil
}

func (m *machine) installedClangs(ctx context.Context) (_ []*llvm.Clang, err error) {
	if m.clangs == nil {
		m.clangs, err = llvm.Find(ctx, m.supervisor, m.cache)
	}
	return m.clangs, err
}

// Open returns the targets, if any is named, and else the device that selector
// names: an index, part of a name, emu:PROCESSOR or oclgrind. An empty selector
// means the first GPU, else the CPU.
func Open(ctx context.Context, selector string, targets []string) (Devices, error) {
	m, err := newMachine()
	if err != nil {
		return nil, err
	}
	var devices Devices
	var info *device.Info
	if len(targets) > 0 {
		devices, err = m.openTargets(ctx, selector, targets)
	} else if info, err = m.choose(ctx, selector); err == nil {
		devices = Devices{m.open(info)}
	}
	if err != nil {
		return nil, errors.Join(err, m.supervisor.Close())
	}
	return devices, nil
}

func (m *machine) open(info *device.Info) *Device {
	t := target.For(info)
	d := &Device{
		machine: m, info: info, target: t, loader: binfmt.LoaderFor(info),
		online:  online.New(m.supervisor, info, t.Driver().FileName),
		session: session{machine: m, dev: info},
	}
	d.pools = append(d.pools, d.online)
	return d
}

// Target returns the name of the target that d stands for, or "" if d launches kernels.
func (d *Device) Target() string { return d.label }

// Sizes returns the kind of device whose problem sizes apply.
func (ds Devices) Sizes() spec.DeviceKind {
	if ds[0].label != "" {
		return spec.GPU
	}
	return ds[0].info.Kind
}

// Describe fills in what a run records of the devices.
func (ds Devices) Describe(run *result.Run) {
	if run.Device = ds[0].record(); ds[0].label != "" {
		var names []string
		for _, d := range ds {
			names = append(names, d.label)
		}
		run.Device = result.Device{Name: "no device", Kind: string(spec.None), Target: strings.Join(names, ",")}
	}
	for _, variable := range opencl.InjectedOptions() {
		run.Warnings = append(run.Warnings, fmt.Sprintf(
			"%s adds options to the vendor's builds alone; unset it, or move them into the suite", variable))
	}
}

func (d *Device) record() result.Device {
	return result.Device{Name: d.info.Name, Kind: string(d.info.Kind),
		Platform: d.info.Platform, Driver: d.info.DriverVersion, Target: d.target.Name()}
}

// Close ends every process that the devices started.
func (ds Devices) Close() error {
	for _, d := range ds {
		d.stopWorkers()
	}
	ds[0].gauge.starting.Wait()
	ds[0].gauge.stop()
	return ds[0].supervisor.Close()
}

func (d *Device) stopWorkers() {
	var stopping sync.WaitGroup // a driver is slow to take a context down
	for _, pool := range d.pools {
		stopping.Go(pool.Close)
	}
	d.Renew()
	stopping.Wait()
}

// Renew ends the workers that launch, so that the next launch is in a fresh one.
func (d *Device) Renew() {
	for _, s := range d.checkers {
		s.stop()
	}
	d.session.stop()
}

// Lanes returns how many lanes the device has room for.
func (d *Device) Lanes() int {
	if d.label != "" {
		return math.MaxInt
	}
	return max(1, d.info.Contexts()/4)
}

// Lane returns the device for another goroutine, which ends its use with Renew.
// Lanes check at the same time, and take turns at timing. They share d's compilers.
func (d *Device) Lane() *Device {
	return &Device{machine: d.machine, label: d.label, info: d.info, target: d.target, loader: d.loader, online: d.online,
		session: session{machine: d.machine, dev: d.info}}
}

// Emulator returns the selector of the emulator that executes a target's binaries, or "".
func (d *Device) Emulator() string {
	processor, _, _ := strings.Cut(d.label, ":")
	if slices.Contains(emulator.Processors(), processor) {
		return emulated + processor
	}
	return ""
}
