// Package runners builds variants and runs them on a device. Drivers and
// compilers run in child processes with deadlines, so whatever a variant does
// becomes a status in its record; an error means that clgap cannot go on.
//
// Its types are made from those of an internal package: programs run suites
// through package suite.
package runners

import (
	"context"
	"errors"
	"fmt"

	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/llvm"
	"github.com/clgap/clgap/runners/internal/online"
	"github.com/clgap/clgap/runners/internal/opencl"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

// A Device checks and times groups of variants.
type Device struct {
	*machine
	info    *device.Info
	target  target.Target
	online  *online.Compiler
	session session
}

// machine is what all devices of one command share.
type machine struct {
	keeper *proc.Keeper
	cache  cache.Cache
	clangs []*llvm.Clang // nil until they are needed
}

func newMachine() (*machine, error) {
	keeper, err := proc.NewKeeper()
	if err != nil {
		return nil, err
	}
	return &machine{keeper: keeper, cache: cache.Open(keeper.Scratch())}, nil
}

func (m *machine) installedClangs(ctx context.Context) (_ []*llvm.Clang, err error) {
	if m.clangs == nil {
		m.clangs, err = llvm.Find(ctx, m.keeper)
	}
	return m.clangs, err
}

// Open returns the device that selector names: an index, or part of a name.
// An empty selector means the first GPU, else the CPU.
func Open(ctx context.Context, selector string) (*Device, error) {
	m, err := newMachine()
	if err != nil {
		return nil, err
	}
	info, err := m.choose(ctx, selector)
	if err != nil {
		return nil, errors.Join(err, m.keeper.Close())
	}
	return m.open(info), nil
}

func (m *machine) open(info *device.Info) *Device {
	t := target.For(info)
	return &Device{
		machine: m, info: info, target: t,
		online:  online.New(m.keeper, info, t.Driver().FileName),
		session: session{keeper: m.keeper, dev: info, loadOptions: t.Driver().LoadOptions},
	}
}

// Describe fills in what a run records of the device.
func (d *Device) Describe(run *result.Run) {
	run.Device = d.record()
	for _, variable := range opencl.InjectedOptions() {
		run.Warnings = append(run.Warnings, fmt.Sprintf(
			"%s adds options to the vendor's builds alone; unset it, or move them into the suite", variable))
	}
}

func (d *Device) record() result.Device {
	return result.Device{Name: d.info.Name, Kind: string(d.info.Kind),
		Platform: d.info.Platform, Driver: d.info.DriverVersion, Target: d.target.Name()}
}

// Close ends every process that the device started.
func (d *Device) Close() error {
	d.stopWorkers()
	return d.keeper.Close()
}

func (d *Device) stopWorkers() {
	d.online.Close()
	d.session.stop()
}
