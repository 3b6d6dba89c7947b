package compiler

import (
	"context"
	"sync"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/online"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

// A Destination is what binaries are built for: a device of this machine, or a target named by the user.
type Destination struct {
	// Label is a target's name in records. It is empty for a device.
	Label string
	// Info is what the device reports about itself, or what a device of the target would report.
	Info   *device.Info
	Target *target.Target
	Loader binfmt.Loader
	// Check launches an artifact on data, and returns its fault. It is nil if nothing
	// can be launched. Builds then keep their listings, which are their only result.
	Check func(context.Context, *Artifact, []spec.Data) error

	machine *Machine
	online  *online.Builder
	// vendor is the compiler whose macros LLVM is given. It is nil until a suite or a source needs it.
	vendor      build.Builder
	vendorFound sync.Mutex
	pools       []interface{ Close() } // the builders that keep workers
}

// Destination returns the destination that info describes, with no Label and no Check.
func (m *Machine) Destination(info *device.Info) *Destination {
	d := &Destination{machine: m, Info: info, Target: target.For(info), Loader: target.LoaderFor(info)}
	d.online = online.New(m.Supervisor, info, d.Target.FileName)
	d.pools = append(d.pools, d.online)
	return d
}

// Record returns what a run records of the device.
func (d *Destination) Record() result.Device {
	return result.Device{Name: d.Info.Name, Kind: string(d.Info.Kind),
		Platform: d.Info.Platform, Driver: d.Info.DriverVersion, Target: d.Target.Name,
		Board: d.Info.Board, ComputeUnits: d.Info.ComputeUnits, PCI: d.Info.PCI}
}

// StopWorkers ends the workers that compile. A later build starts new ones.
func (d *Destination) StopWorkers() {
	var stopping sync.WaitGroup // a driver is slow to destroy a context
	for _, pool := range d.pools {
		stopping.Go(pool.Close)
	}
	stopping.Wait()
}

func (d *Destination) hasDriver() bool { return d.Info.Driver.Library != "" }
