package module

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/binfmt/symbol"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// A Launch is what a runtime's Enqueue gets.
type Launch struct {
	Function    uintptr
	Grid, Block [3]uint32
	Shared      uint32
	// Params points to the value of each argument.
	Params []*byte
	// IsFirst says that the function has not been launched with so much shared memory before.
	IsFirst bool
}

type program struct {
	d         *Device
	module    uintptr
	found     *binfmt.Description
	variables []string // their symbols
	functions map[string]*function
}

type function struct {
	handle uintptr
	sizes  []int // of its parameters
	shared int   // the most that it has been launched with, or -1
}

// Load implements device.Handle.
func (d *Device) Load(b device.Binary) (device.Program, string, error) {
	found, err := binfmt.Identify(b.Bytes)
	if err != nil || found.Format != binfmt.Cubin && found.Format != binfmt.CodeObject {
		return nil, "", device.Faultf(result.LoadFailed, "the %s gets only machine code; "+
			"install the CUDA toolkit if this is PTX, so that clgap can assemble it", d.info.Platform)
	}
	p := &program{d: d, found: found, variables: binfmt.Variables(b.Bytes), functions: map[string]*function{}}
	if err := d.api.Check("loading the module", d.api.Load(&p.module, &b.Bytes[0])); err != nil {
		return nil, "", device.Faultf(result.LoadFailed, "%v; the driver may be older than the compiler", err)
	}
	return p, "", nil
}

func (p *program) Free() { p.d.api.Unload(p.module) }

func (p *program) function(entry string) (*function, error) {
	if f := p.functions[entry]; f != nil {
		return f, nil
	}
	i := symbol.Find(p.found.KernelNames(), entry)
	if i < 0 {
		return nil, device.NoSuchKernel(entry, symbol.Listed(p.found.KernelNames()))
	}
	f, k := &function{shared: -1}, &p.found.Kernels[i]
	if err := p.d.api.Check("finding "+entry, p.d.api.Function(&f.handle, p.module, k.Name)); err != nil {
		return nil, device.Faultf(result.LoadFailed, "%v", err)
	}
	for _, arg := range k.Args {
		if !arg.Hidden() {
			f.sizes = append(f.sizes, arg.Size)
		}
	}
	p.functions[entry] = f
	return f, nil
}

func (p *program) Launch(step *spec.Step, buffers []device.Buffer) (device.Stamps, error) {
	f, err := p.function(step.Entry)
	if err != nil {
		return device.Stamps{}, err
	}
	l := &Launch{Function: f.handle, Shared: uint32(step.Shared), IsFirst: step.Shared > f.shared}
	f.shared = max(f.shared, step.Shared)
	if err := cmp.Or(l.setRange(step), l.setParams(step, f.sizes, buffers),
		p.copyVariables(step, buffers, true)); err != nil {
		return device.Stamps{}, err
	}
	d := p.d
	if s := d.api.Enqueue(l, d.start, d.end); s != 0 {
		err = d.api.Check("the launch of "+step.Entry, s)
		return device.Stamps{}, device.Faultf(result.LaunchFailed,
			"%v; a block of %d threads with %d bytes of dynamic "+
				"shared memory may be more than the device, the kernel's registers or its __launch_bounds__ allow",
			err, l.Block[0]*l.Block[1]*l.Block[2], l.Shared)
	}
	if err := d.api.Check(step.Entry, d.api.Synchronize()); err != nil {
		return device.Stamps{}, device.Faultf(result.LaunchFailed, "on the device, %v", err)
	}
	var milliseconds float32
	if err := d.finish("reading the timer", d.api.Elapsed(&milliseconds, d.start, d.end)); err != nil {
		return device.Stamps{}, err
	}
	// The events give only their distance.
	stamps := device.Stamps{Start: 1, End: uint64(1 + math.Round(1e6*float64(max(milliseconds, 0))))}
	return stamps, p.copyVariables(step, buffers, false)
}

// usualBlock is the most threads in a block that a suite has left to the runtime.
const usualBlock = 256

func (l *Launch) setRange(step *spec.Step) error {
	if slices.ContainsFunc(step.Offset, func(offset int) bool { return offset != 0 }) {
		return device.Faultf(result.Unsupported, "CUDA and HIP have no global offset; remove the key offset")
	}
	l.Grid, l.Block = [3]uint32{1, 1, 1}, [3]uint32{1, 1, 1}
	local := step.Local
	if local == nil {
		local = device.ChooseGroup(step.Global, usualBlock)
	}
	for i, global := range step.Global {
		if global%local[i] != 0 {
			return device.Faultf(result.LaunchFailed,
				"local size %d does not divide global size %d; round the global size up", local[i], global)
		} else if global/local[i] > math.MaxInt32 || local[i] > math.MaxUint16 {
			return device.Faultf(result.LaunchFailed, "no device takes %d blocks of %d threads", global/local[i],
				local[i])
		}
		l.Grid[i], l.Block[i] = uint32(global/local[i]), uint32(local[i])
	}
	return nil
}

// setParams checks each size, since a runtime reads as many bytes as the kernel takes.
func (l *Launch) setParams(step *spec.Step, sizes []int, buffers []device.Buffer) error {
	if len(sizes) != len(step.Args) {
		return device.Faultf(result.LaunchFailed,
			"%s takes %d arguments, the suite gives %d", step.Entry, len(sizes), len(step.Args))
	}
	l.Params = make([]*byte, len(sizes)+1) // never empty
	for i, arg := range step.Args {
		value := arg.Value
		if arg.Kind == spec.BufferArg {
			if value = make([]byte, 8); !arg.Null {
				binary.LittleEndian.PutUint64(value, buffers[arg.Buffer].(*buffer).first+uint64(arg.Offset))
			}
		}
		if len(value) != sizes[i] {
			return device.Faultf(result.LaunchFailed, "%s: argument %d (%s) was refused as %s = %q, since the kernel "+
				"takes %d bytes; match it to the kernel's signature",
				arg.Pos, i+1, arg.Name, arg.Kind, arg.Type.Name, sizes[i])
		}
		l.Params[i] = &value[0]
	}
	return nil
}

// copyVariables copies a step's variables into the module, or else those that are buffers back from it.
func (p *program) copyVariables(step *spec.Step, buffers []device.Buffer, in bool) error {
	api := p.d.api
	for _, v := range step.Variables {
		var address uint64
		var room int
		i := symbol.Find(p.variables, v.Name)
		if i < 0 || api.Global(&address, &room, p.module, p.variables[i]) != 0 {
			return device.NoSuchVariable(v.Name, symbol.Names(p.variables))
		}
		b := &buffer{size: len(v.Value)}
		if v.Kind == spec.BufferArg {
			b = buffers[v.Buffer].(*buffer)
		}
		var s Status
		switch {
		case b.size > room:
			return device.TooLargeFor(v.Name, b.size, room)
		case v.Kind == spec.ScalarArg && in:
			s = api.ToDevice(address, &v.Value[0], b.size)
		case in:
			s = api.Copy(address, b.first, b.size)
		case v.Kind == spec.BufferArg:
			s = api.Copy(b.first, address, b.size)
		}
		if err := p.d.finish("copying "+v.Name, s); err != nil {
			return err
		}
	}
	return nil
}
