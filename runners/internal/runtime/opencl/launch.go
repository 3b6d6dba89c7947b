package opencl

import (
	"unsafe"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

const (
	kernelNumArgs  = 0x1191
	eventStatus    = 0x11D3
	profilingStart = 0x1282
	profilingEnd   = 0x1283
)

func (p *program) Launch(step *spec.Step, buffers []device.Buffer) (device.Stamps, error) {
	d := p.d
	kernel, err := p.kernel(step.Entry)
	if err != nil {
		return device.Stamps{}, err
	}
	if err := d.setArgs(kernel, step, buffers); err != nil {
		return device.Stamps{}, err
	}
	if err := d.OpenQueue(); err != nil {
		return device.Stamps{}, err
	}
	var event uintptr
	err = d.status(enqueueNDRangeKernel, d.queue, kernel, uintptr(len(step.Global)),
		uintptr(sizes(step.Offset)), uintptr(sizes(step.Global)), uintptr(sizes(step.Local)),
		0, 0, uintptr(unsafe.Pointer(&event)))
	if err != nil {
		return device.Stamps{}, device.Faultf(result.LaunchFailed, "the launch of %s was refused with %v%s",
			step.Entry, err, d.limitsOf(kernel).whyRefused(step, buffers, err))
	}
	defer func() { _ = d.status(releaseEvent, event) }()
	err = d.status(waitForEvents, 1, uintptr(unsafe.Pointer(&event)))
	if status := property[int32](d.platform, getEventInfo, event, eventStatus); status < 0 {
		err = code(status)
	}
	if err != nil {
		return device.Stamps{}, device.Faultf(result.LaunchFailed,
			"%s failed on the device with %v%s", step.Entry, err, d.limitsOf(kernel).whyFailed(step, buffers, err))
	}
	return device.Stamps{
		Start: property[uint64](d.platform, getEventProfilingInfo, event, profilingStart),
		End:   property[uint64](d.platform, getEventProfilingInfo, event, profilingEnd),
	}, nil
}

// sizes returns values as a size_t array, or NULL.
func sizes(values []int) unsafe.Pointer {
	if len(values) == 0 {
		return nil
	}
	return unsafe.Pointer(&values[0])
}

func (d *Context) setArgs(kernel uintptr, step *spec.Step, buffers []device.Buffer) error {
	if n := int(property[uint32](d.platform, getKernelInfo, kernel, kernelNumArgs)); n != len(step.Args) {
		return device.Faultf(result.LaunchFailed,
			"%s takes %d arguments, the suite gives %d", step.Entry, n, len(step.Args))
	}
	for i, arg := range step.Args {
		object, err := d.object(&arg, buffers)
		if err != nil {
			return err
		}
		size, value := int(unsafe.Sizeof(object)), unsafe.Pointer(&object)
		switch arg.Kind {
		case spec.ScalarArg:
			size, value = len(arg.Value), unsafe.Pointer(&arg.Value[0])
		case spec.LocalArg:
			size, value = arg.Count*arg.Type.Size, nil
		}
		if err := d.status(setKernelArg, kernel, uintptr(i), uintptr(size), uintptr(value)); err != nil {
			return device.Faultf(result.LaunchFailed,
				"%s: argument %d (%s) was refused as %s = %q with %v; match it to the kernel's signature",
				arg.Pos, i+1, arg.Name, arg.Kind, arg.Type.Name, err)
		}
	}
	return nil
}

// object returns the buffer, image or sampler that an argument passes, or 0.
func (d *Context) object(arg *spec.Arg, buffers []device.Buffer) (uintptr, error) {
	switch {
	case arg.Kind == spec.BufferArg && !arg.Null:
		return buffers[arg.Buffer].(*buffer).from(arg.Offset)
	case arg.Kind == spec.ImageArg:
		return buffers[arg.Buffer].(*image).handle, nil
	case arg.Kind == spec.SamplerArg:
		return d.sampler(arg.Sampler)
	}
	return 0, nil
}
