package main

import (
	"math"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime/emulator"
)

type kernel struct {
	codeobject.Kernel // without the hidden arguments
	program           *program
	values            []*value // nil where none is set
}

// A value is what clSetKernelArg gave.
type value struct {
	spec.Arg
	buffer *buffer
}

func (d *driver) createKernel(a args) (any, status) {
	p, name := d.objects[a[0]].(*program), d.text(a[1])
	i := slices.IndexFunc(p.kernels, func(k codeobject.Kernel) bool { return k.Name == name })
	switch {
	case p.device == 0:
		return nil, invalidProgramExecutable
	case i < 0:
		return nil, invalidKernelName
	}
	k := &kernel{Kernel: p.kernels[i], program: p}
	k.Args = slices.DeleteFunc(slices.Clone(k.Args), codeobject.Arg.Hidden)
	k.values = make([]*value, len(k.Args))
	return k, success
}

func (d *driver) kernelInfo(a args) map[uint32]any {
	const numArgs, workGroupSize, localMemorySize = 0x1191, 0x11B0, 0x11B2
	k := d.objects[a[0]].(*kernel)
	return map[uint32]any{
		numArgs: uint32(len(k.Args)), workGroupSize: uint64(k.MaxGroupSize), localMemorySize: uint64(k.localBytes()),
	}
}

// eventInfo gives every event the execution status CL_COMPLETE.
func eventInfo(args) map[uint32]any { return map[uint32]any{0x11D3: int32(0)} }

func (k *kernel) localBytes() int {
	total := k.LocalBytes
	for _, v := range k.values {
		if v != nil && v.Kind == spec.LocalArg {
			total += v.Count
		}
	}
	return total
}

// setArg follows clSetKernelArg in opencl/amdocl/cl_program.cpp, except that it takes no NULL buffer.
func (d *driver) setArg(a args) status {
	k, i, size, address := d.objects[a[0]].(*kernel), int(uint32(a[1])), a[2], a[3]
	if i >= len(k.Args) {
		return invalidArgIndex
	}
	k.values[i] = nil
	arg := k.Args[i]
	isLocal := arg.Kind == "dynamic_shared_pointer"
	v := &value{Arg: spec.Arg{Name: arg.Name}}
	switch {
	case isLocal != (address == 0):
		return invalidArgValue
	case isLocal && size == 0, !isLocal && size != uint64(arg.Size):
		return invalidArgSize
	case isLocal:
		v.Kind, v.Type, v.Count = spec.LocalArg, spec.Type{Size: 1}, int(size)
	case arg.Kind == "global_buffer":
		v.Kind = spec.BufferArg
		if v.buffer, _ = d.objects[d.word(address)].(*buffer); v.buffer == nil {
			return invalidMemObject
		}
	default:
		v.Kind, v.Type, v.Value = spec.ScalarArg, spec.Type{Size: int(size)}, d.bytes(address, size)
	}
	k.values[i] = v
	return success
}

func (d *driver) launch(a args) status {
	k, dimensions := d.objects[a[1]].(*kernel), uint32(a[2])
	if dimensions < 1 || dimensions > 3 {
		return invalidWorkDimension
	}
	step := &spec.Step{Entry: k.Name,
		Offset: d.sizes(a[3], dimensions), Global: d.sizes(a[4], dimensions), Local: d.sizes(a[5], dimensions)}
	if s := k.validate(step); s != success {
		return s
	}
	d.execute(k, step)
	d.put(a[8], d.add(nil))
	return success
}

// validate follows clEnqueueNDRangeKernel in opencl/amdocl/cl_execute.cpp, for OpenCL C 1.2's uniform groups.
func (k *kernel) validate(step *spec.Step) status {
	if step.Global == nil {
		return invalidValue
	}
	items := 1
	for i, n := range step.Local {
		switch {
		case len(k.RequiredSize) > i && n != k.RequiredSize[i]:
			return invalidWorkGroupSize
		case step.Global[i] == 0 || step.Global[i] > math.MaxUint32:
			return invalidGlobalWorkSize
		case n == 0 || step.Global[i]%n != 0:
			return invalidWorkGroupSize
		}
		items *= n
	}
	switch {
	case items > k.MaxGroupSize:
		return invalidWorkGroupSize
	case slices.Contains(k.values, nil):
		return invalidKernelArgs
	case k.localBytes() > localMemory:
		return outOfResources
	}
	return success
}

// execute runs a kernel on the emulator. It copies each buffer in and out, with the
// parts of its parent on both sides as guard zones.
func (d *driver) execute(k *kernel, step *spec.Step) {
	var err error
	if d.emulator == nil {
		processor, _, _ := strings.Cut(d.card.targetID, ":")
		d.emulator, err = emulator.Open(processor)
		check(err)
	}
	if k.program.loaded == nil {
		k.program.loaded, _, err = d.emulator.Load(device.Binary{Bytes: k.program.object})
		check(err)
	}
	var buffers []*buffer
	for _, v := range k.values {
		if v.buffer != nil && !slices.Contains(buffers, v.buffer) {
			buffers = append(buffers, v.buffer)
		}
		v.Buffer = max(0, slices.Index(buffers, v.buffer))
		step.Args = append(step.Args, v.Arg)
	}
	copies := make([]device.Buffer, len(buffers))
	for i, b := range buffers {
		guard := min(b.origin, len(b.block)-b.origin-b.size)
		span := b.block[b.origin-guard : b.origin+b.size+guard]
		copies[i], err = d.emulator.Alloc(b.size, guard)
		check(err)
		check(copies[i].Write(-guard, span))
		defer func() {
			check(copies[i].Read(-guard, span))
			copies[i].Free()
		}()
	}
	_, err = k.program.loaded.Launch(step, copies)
	check(err)
}
