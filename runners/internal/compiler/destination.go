package compiler

import (
	"context"
	"slices"
	"sync"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/online"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/language"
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

	// Language is the one that its toolchains build. refusal, unless empty, says why they cannot.
	Language *spec.Language
	refusal  string
	// dialects holds the same device or target for each language of the run, and languages that of each kernel by name.
	dialects  []*Destination
	languages map[string]*spec.Language

	machine *Machine
	online  *online.Builder
	// vendor is the compiler whose macros LLVM is given. It is nil until a suite or a source needs it.
	vendor      build.Builder
	vendorFound sync.Mutex
	pools       []interface{ Close() } // the builders that keep workers
}

// Destination returns the destination that info describes, with no Label and no Check.
func (m *Machine) Destination(info *device.Info) *Destination {
	d := &Destination{machine: m, Info: info, Language: spec.OpenCLC,
		Target: target.For(info), Loader: target.LoaderFor(info)}
	d.online = online.New(m.Supervisor, info, d.Target.FileName)
	d.pools = append(d.pools, d.online)
	return d
}

// Prepare makes the destination serve kernels of some languages. byKernel has each kernel's,
// and any other has the first. Call it once Label, Loader and Check are set, and before any build.
func (d *Destination) Prepare(languages []*spec.Language, byKernel map[string]*spec.Language) {
	d.dialects, d.languages = nil, byKernel
	for _, l := range languages {
		in := d
		if l != d.Language {
			in = &Destination{Label: d.Label, Info: d.Info, Loader: d.Loader, Check: d.Check, Language: l,
				machine: d.machine, online: d.online}
			in.Target, in.refusal = language.Adapt(d.Target, l)
		}
		d.dialects = append(d.dialects, in)
	}
}

// Dialects returns the destination as it serves each of its languages.
func (d *Destination) Dialects() []*Destination {
	if d.dialects == nil {
		return []*Destination{d}
	}
	return d.dialects
}

// dialectOf returns the index among Dialects of a kernel's language.
func (d *Destination) dialectOf(k *spec.Kernel) int {
	return max(0, slices.IndexFunc(d.dialects,
		func(in *Destination) bool { return in.Language == d.languages[k.Name] }))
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
	for _, in := range d.dialects {
		if in != d {
			stopping.Go(in.StopWorkers)
		}
	}
	stopping.Wait()
}

// disassemble returns the listing of a build's machine code, or "" if there is no such code or no tool for it.
func (d *Destination) disassemble(ctx context.Context, out *build.Output) (string, error) {
	switch {
	case d.Target.Disassemble != nil:
		return d.Target.Disassemble(ctx, d.machine.Supervisor, out.Binary.Bytes)
	case d.Target.Owns != nil:
		return d.machine.Disassemble(ctx, out.Code())
	}
	return "", nil
}

// hasDriver reports whether there is an OpenCL driver, with its own compiler.
func (d *Destination) hasDriver() bool {
	return d.Info.Driver.Library != "" && d.Language == spec.OpenCLC
}

// markUnsupported is target.MarkUnsupported, which knows what OpenCL's devices may lack.
func (d *Destination) markUnsupported(r build.Request, f *device.Fault) {
	if d.Language == spec.OpenCLC {
		target.MarkUnsupported(d.Info, r.Standard(), f)
	}
}
