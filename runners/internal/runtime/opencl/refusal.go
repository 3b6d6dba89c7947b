package opencl

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
)

const (
	deviceAddressBits    = 0x100D
	deviceConstantBuffer = 0x1020
	deviceLocalMemory    = 0x1023
	kernelWorkGroupSize  = 0x11B0
	kernelRequiredSize   = 0x11B1
	kernelLocalMemory    = 0x11B2
)

// limits are those that a kernel's launch can break. Zero is one that the driver does not tell.
type limits struct {
	addressBits               uint32
	groupItems, constantBytes uint64
	localBytes, localUsed     uint64
	requiredSize              [3]uint64
}

func (d *Context) limitsOf(kernel uintptr) limits {
	l := limits{
		addressBits:   number[uint32](d.platform, getDeviceInfo, d.handle, deviceAddressBits),
		constantBytes: number[uint64](d.platform, getDeviceInfo, d.handle, deviceConstantBuffer),
		localBytes:    number[uint64](d.platform, getDeviceInfo, d.handle, deviceLocalMemory),
		localUsed:     number[uint64](d.platform, getKernelWorkGroupInfo, kernel, d.handle, kernelLocalMemory),
		groupItems:    number[uint64](d.platform, getKernelWorkGroupInfo, kernel, d.handle, kernelWorkGroupSize),
	}
	_, _ = d.query(getKernelWorkGroupInfo, []uintptr{kernel, d.handle, kernelRequiredSize},
		unsafe.Slice((*byte)(unsafe.Pointer(&l.requiredSize)), unsafe.Sizeof(l.requiredSize)))
	return l
}

// whyRefused returns the rest of a sentence about a launch that was refused with
// err, or "". Drivers differ in their codes, so a broken limit counts for more than the code.
func (l limits) whyRefused(step *spec.Step, buffers []device.Buffer, err error) string {
	if why := l.broken(step); why != "" {
		return why
	}
	local := [3]uint64{1, 1, 1}
	for i, n := range step.Local {
		local[i] = uint64(n)
	}
	switch {
	case errors.Is(err, invalidWorkGroupSize) && l.requiredSize[0] > 0 && l.requiredSize != local:
		return fmt.Sprintf(": the kernel has reqd_work_group_size(%d, %d, %d); set local to that",
			l.requiredSize[0], l.requiredSize[1], l.requiredSize[2])
	case errors.Is(err, invalidWorkItemSize):
		return ": one dimension of local is above the device's limit"
	case errors.Is(err, invalidGlobalSize), errors.Is(err, invalidGlobalOffset):
		return ": one dimension of global, with its offset, is above the device's limit, which is often 2^32 - 1"
	case errors.Is(err, allocationFailure): // a driver may allocate a buffer only at its first use
		return ": " + memoryFull
	case errors.Is(err, outOfResources):
		return ": it needs more registers or memory than the device has; use a smaller local size" + l.largeConstants(step, buffers)
	}
	return uneven(step)
}

// broken names a limit that no driver may let a launch pass.
func (l limits) broken(step *spec.Step) string {
	items := uint64(1)
	for _, n := range step.Local {
		items *= uint64(n)
	}
	switch {
	case l.groupItems > 0 && items > l.groupItems:
		return fmt.Sprintf(": a group of %d work-items is more than the %d that this build allows; use a smaller local size",
			items, l.groupItems)
	case l.localBytes > 0 && l.localUsed > l.localBytes:
		return fmt.Sprintf(": it needs %d bytes of local memory, and the device has %d", l.localUsed, l.localBytes)
	}
	for i, end := range step.Global {
		if step.Offset != nil {
			end += step.Offset[i]
		}
		if l.addressBits == 32 && uint64(end) > math.MaxUint32 {
			return fmt.Sprintf(": its ids run up to %d, and the device's size_t has 32 bits; use a smaller global size or offset", end-1)
		}
	}
	return ""
}

// uneven names a local size that does not divide the global one. OpenCL C 2.0
// allows that, so it explains only what nothing else does.
func uneven(step *spec.Step) string {
	for i, n := range step.Local {
		if step.Global[i]%n != 0 {
			return fmt.Sprintf(": local size %d does not divide global size %d; round the global size up", n, step.Global[i])
		}
	}
	return ""
}

// largeConstants names the buffers that would be too large as __constant
// arguments. A program that is loaded from a binary need not tell which are.
func (l limits) largeConstants(step *spec.Step, buffers []device.Buffer) string {
	var names []string
	for _, arg := range step.Args {
		if arg.Kind == spec.BufferArg && l.constantBytes > 0 && uint64(buffers[arg.Buffer].(*buffer).size) > l.constantBytes {
			names = append(names, arg.Name)
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf(". If one of %q is __constant, it is above the device's %d bytes for that; make it __global const",
		slices.Compact(names), l.constantBytes)
}

// whyFailed is whyRefused for a launch that was accepted, and ended with err.
func (l limits) whyFailed(step *spec.Step, buffers []device.Buffer, err error) string {
	const usual = "; the usual cause is an access outside its buffers"
	switch {
	case errors.Is(err, allocationFailure):
		return ": " + memoryFull
	case errors.Is(err, outOfResources):
		return usual + l.largeConstants(step, buffers)
	}
	return usual
}
