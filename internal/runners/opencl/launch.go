package opencl

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/clgap/clgap/internal/runners/device"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/result"
)

const (
	kernelNumArgs       = 0x1191
	kernelWorkGroupSize = 0x11B0
	kernelLocalMemory   = 0x11B2
	eventStatus         = 0x11D3
	profilingStart      = 0x1282
	profilingEnd        = 0x1283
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
	var event uintptr
	err = d.status(enqueueNDRangeKernel, d.queue, kernel, uintptr(len(step.Global)),
		uintptr(sizes(step.Offset)), uintptr(sizes(step.Global)), uintptr(sizes(step.Local)),
		0, 0, uintptr(unsafe.Pointer(&event)))
	if err != nil {
		return device.Stamps{}, device.Faultf(result.LaunchFailed,
			"the launch of %s was refused with %v%s", step.Entry, err, d.whyRefused(kernel, step, err))
	}
	defer func() { _ = d.status(releaseEvent, event) }()
	err = d.status(waitForEvents, 1, uintptr(unsafe.Pointer(&event)))
	if status := number[int32](d.platform, getEventInfo, event, eventStatus); status < 0 {
		err = code(status)
	}
	if err != nil {
		return device.Stamps{}, device.Faultf(result.LaunchFailed,
			"%s failed on the device with %v; the usual cause is an access outside its buffers", step.Entry, err)
	}
	return device.Stamps{
		Start: number[uint64](d.platform, getEventProfilingInfo, event, profilingStart),
		End:   number[uint64](d.platform, getEventProfilingInfo, event, profilingEnd),
	}, nil
}

// sizes returns values as a size_t array, or NULL.
func sizes(values []int) unsafe.Pointer {
	if len(values) == 0 {
		return nil
	}
	return unsafe.Pointer(&values[0])
}

func (d *Device) setArgs(kernel uintptr, step *spec.Step, buffers []device.Buffer) error {
	if n := int(number[uint32](d.platform, getKernelInfo, kernel, kernelNumArgs)); n != len(step.Args) {
		return device.Faultf(result.LaunchFailed, "%s takes %d arguments, the suite gives %d", step.Entry, n, len(step.Args))
	}
	for i, arg := range step.Args {
		var size int
		var value unsafe.Pointer
		switch arg.Kind {
		case spec.BufferArg:
			size, value = int(unsafe.Sizeof(kernel)), unsafe.Pointer(&buffers[arg.Buffer].(*buffer).part)
		case spec.ScalarArg:
			size, value = len(arg.Value), unsafe.Pointer(&arg.Value[0])
		case spec.LocalArg:
			size = arg.Count * arg.Type.Size
		}
		if err := d.status(setKernelArg, kernel, uintptr(i), uintptr(size), uintptr(value)); err != nil {
			return device.Faultf(result.LaunchFailed,
				"%s: argument %d (%s) was refused as %s = %q with %v; match it to the kernel's signature",
				arg.Pos, i+1, arg.Name, arg.Kind, arg.Type.Name, err)
		}
	}
	return nil
}

// whyRefused finds the limit that a launch broke, if it can.
func (d *Device) whyRefused(kernel uintptr, step *spec.Step, err error) string {
	limit := func(property uintptr) uint64 {
		return number[uint64](d.platform, getKernelWorkGroupInfo, kernel, d.handle, property)
	}
	items := 1
	for i, n := range step.Local {
		if step.Global[i]%n != 0 {
			return fmt.Sprintf(": local size %d does not divide global size %d; round the global size up", n, step.Global[i])
		}
		items *= n
	}
	if most := limit(kernelWorkGroupSize); most > 0 && uint64(items) > most {
		return fmt.Sprintf(": a group of %d work-items is more than the %d that this build allows; use a smaller local size",
			items, most)
	}
	if used, most := limit(kernelLocalMemory), number[uint64](d.platform, getDeviceInfo, d.handle, deviceLocalMemory); used > most {
		return fmt.Sprintf(": it needs %d bytes of local memory, and the device has %d", used, most)
	}
	switch {
	case errors.Is(err, invalidWorkGroupSize):
		return ": local must match the kernel's reqd_work_group_size"
	case errors.Is(err, invalidWorkItemSize):
		return ": one dimension of local is above the device's limit"
	case errors.Is(err, invalidGlobalSize):
		return ": one dimension of global is above the device's limit, which is often 2^32 - 1"
	case errors.Is(err, outOfResources):
		return ": it needs more registers or memory than the device has; use a smaller local size"
	}
	return ""
}
