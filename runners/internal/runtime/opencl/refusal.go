package opencl

import (
	"errors"
	"fmt"
	"math"
	"slices"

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

// limits holds the limits that a launch can exceed. A limit that the driver does not report is zero.
type limits struct {
	addressBits               uint32
	groupItems, constantBytes uint64
	localBytes, localUsed     uint64
	requiredSize              [3]uint64
	amd                       bool // the device is an AMD GPU under one of AMD's own drivers
}

// AMD's compilers build a kernel for groups of up to amdUsualGroup work-items, unless it asks for more.
const amdUsualGroup, amdLargestGroup = 256, 1024

func (d *Context) limitsOf(kernel uintptr) limits {
	return limits{
		amd:           d.info.IsAMDGPU() && d.info.Family() != device.Mesa,
		addressBits:   deviceInfo[uint32](d, deviceAddressBits),
		constantBytes: deviceInfo[uint64](d, deviceConstantBuffer),
		localBytes:    deviceInfo[uint64](d, deviceLocalMemory),
		localUsed:     property[uint64](d.platform, getKernelWorkGroupInfo, kernel, d.handle, kernelLocalMemory),
		groupItems:    property[uint64](d.platform, getKernelWorkGroupInfo, kernel, d.handle, kernelWorkGroupSize),
		requiredSize:  property[[3]uint64](d.platform, getKernelWorkGroupInfo, kernel, d.handle, kernelRequiredSize),
	}
}

// whyRefused returns the end of the message for a launch that was refused with err, or "".
// Drivers differ in their error codes, so it looks for an exceeded limit before it looks at err.
func (l limits) whyRefused(step *spec.Step, buffers []device.Buffer, err error) string {
	if why := l.exceeded(step); why != "" {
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
		return ": it needs more registers or memory than the device has; use a smaller local size" +
			l.largeConstants(step, buffers)
	}
	return unevenGroups(step)
}

// exceeded describes a limit that the launch exceeds and that every driver enforces, or returns "".
func (l limits) exceeded(step *spec.Step) string {
	items := uint64(1)
	for _, n := range step.Local {
		items *= uint64(n)
	}
	switch {
	case l.amd && l.groupItems == amdUsualGroup && items > amdUsualGroup && items <= amdLargestGroup:
		local := slices.Concat(step.Local, []int{1, 1})
		return fmt.Sprintf(": a group of %d work-items is more than the %d that this build allows; "+
			"give the kernel __attribute__((reqd_work_group_size(%d, %d, %d))), or use a smaller local size",
			items, l.groupItems, local[0], local[1], local[2])
	case l.groupItems > 0 && items > l.groupItems:
		return fmt.Sprintf(": a group of %d work-items is more than the %d that this build allows; "+
			"use a smaller local size",
			items, l.groupItems)
	case l.localBytes > 0 && l.localUsed > l.localBytes:
		return fmt.Sprintf(": it needs %d bytes of local memory, and the device has %d", l.localUsed, l.localBytes)
	}
	for i, end := range step.Global {
		if step.Offset != nil {
			end += step.Offset[i]
		}
		if l.addressBits == 32 && uint64(end) > math.MaxUint32 {
			return fmt.Sprintf(": its ids run up to %d, and the device's size_t has 32 bits; "+
				"use a smaller global size or offset", end-1)
		}
	}
	return ""
}

// unevenGroups describes a local size that does not divide the global one. OpenCL C 2.0
// allows that, so it is reported only if no other cause is found.
func unevenGroups(step *spec.Step) string {
	for i, n := range step.Local {
		if step.Global[i]%n != 0 {
			return fmt.Sprintf(": local size %d does not divide global size %d; round the global size up",
				n, step.Global[i])
		}
	}
	return ""
}

// largeConstants names the buffers that would be too large as __constant
// arguments. A program that is loaded from a binary may not report which arguments those are.
func (l limits) largeConstants(step *spec.Step, buffers []device.Buffer) string {
	var names []string
	for _, arg := range step.Args {
		if arg.Kind == spec.BufferArg && !arg.Null && l.constantBytes > 0 &&
			uint64(buffers[arg.Buffer].(*buffer).size) > l.constantBytes {
			names = append(names, arg.Name)
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf(". If one of %q is __constant, it is above the device's %d bytes for that; "+
		"make it __global const",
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
