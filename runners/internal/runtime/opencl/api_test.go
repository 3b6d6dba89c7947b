package opencl

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners/internal/device"
)

func TestNumbersAreThoseOfTheHeaders(t *testing.T) {
	need.File(t, "opencl-c-headers", "/usr/include/CL/cl_icd.h")
	source := "#define CL_TARGET_OPENCL_VERSION 300\n#include <CL/cl_icd.h>\n#include <stddef.h>\n"
	assert := func(expression string, value int) {
		source += fmt.Sprintf("_Static_assert(%s == %d, %[1]q);\n", expression, value)
	}
	for name, slot := range map[string]function{
		"GetPlatformInfo": getPlatformInfo, "GetDeviceIDs": getDeviceIDs, "GetDeviceInfo": getDeviceInfo,
		"CreateContext": createContext, "CreateContextFromType": createContextFromType,
		"GetContextInfo": getContextInfo, "CreateCommandQueue": createCommandQueue, "CreateBuffer": createBuffer,
		"ReleaseMemObject": releaseMemObject, "CreateProgramWithSource": createProgramWithSource,
		"CreateProgramWithBinary": createProgramWithBinary, "ReleaseProgram": releaseProgram,
		"BuildProgram": buildProgram, "GetProgramInfo": getProgramInfo, "GetProgramBuildInfo": getProgramBuildInfo,
		"CreateKernel": createKernel, "ReleaseKernel": releaseKernel, "SetKernelArg": setKernelArg,
		"GetKernelInfo": getKernelInfo, "GetKernelWorkGroupInfo": getKernelWorkGroupInfo,
		"WaitForEvents": waitForEvents, "GetEventInfo": getEventInfo, "ReleaseEvent": releaseEvent,
		"GetEventProfilingInfo": getEventProfilingInfo, "Finish": finish, "EnqueueReadBuffer": enqueueReadBuffer,
		"EnqueueWriteBuffer": enqueueWriteBuffer, "EnqueueCopyBuffer": enqueueCopyBuffer,
		"EnqueueNDRangeKernel": enqueueNDRangeKernel, "CreateSubBuffer": createSubBuffer,
		"CompileProgram": compileProgram, "LinkProgram": linkProgram,
		"GetExtensionFunctionAddressForPlatform": getExtensionFunction, "CreateProgramWithIL": createProgramWithIL,
	} {
		assert("offsetof(cl_icd_dispatch, cl"+name+") / sizeof(void *)", int(slot))
	}
	for name, value := range map[string]int{
		"PLATFORM_VERSION": platformVersion, "PLATFORM_NAME": platformName, "PLATFORM_EXTENSIONS": platformExtensions,
		"DEVICE_TYPE": deviceType, "DEVICE_MAX_MEM_ALLOC_SIZE": deviceMaxAlloc,
		"DEVICE_GLOBAL_MEM_SIZE": deviceMemory, "DEVICE_MAX_COMPUTE_UNITS": deviceComputeUnits,
		"DEVICE_BOARD_NAME_AMD":      deviceBoardAMD,
		"DEVICE_MEM_BASE_ADDR_ALIGN": deviceBaseAlignment, "DEVICE_GLOBAL_MEM_CACHE_SIZE": deviceCacheSize,
		"DEVICE_LOCAL_MEM_SIZE": deviceLocalMemory, "DEVICE_PROFILING_TIMER_RESOLUTION": deviceTimerResolution,
		"DEVICE_NAME": deviceName, "DEVICE_VENDOR": deviceVendor, "DRIVER_VERSION": driverVersion,
		"DEVICE_VERSION": deviceVersion, "DEVICE_EXTENSIONS": deviceExtensions, "DEVICE_IL_VERSION": deviceILVersion,
		"DEVICE_COMPUTE_CAPABILITY_MAJOR_NV": deviceCapabilityMajor,
		"DEVICE_COMPUTE_CAPABILITY_MINOR_NV": deviceCapabilityMinor, "DEVICE_TYPE_CPU": typeCPU,
		"DEVICE_TYPE_ALL": typeAll, "CONTEXT_PLATFORM": contextPlatform, "CONTEXT_DEVICES": contextDevices,
		"CONTEXT_OFFLINE_DEVICES_AMD": contextOfflineDevices, "QUEUE_PROFILING_ENABLE": queueProfiling,
		"MEM_READ_WRITE": memReadWrite, "BUFFER_CREATE_TYPE_REGION": bufferRegion, "BLOCKING": blocking,
		"PROGRAM_BINARY_SIZES": programBinarySizes, "PROGRAM_BINARIES": programBinaries,
		"PROGRAM_KERNEL_NAMES": programKernelNames, "PROGRAM_BUILD_LOG": programBuildLog,
		"KERNEL_NUM_ARGS": kernelNumArgs, "KERNEL_WORK_GROUP_SIZE": kernelWorkGroupSize,
		"KERNEL_LOCAL_MEM_SIZE": kernelLocalMemory, "PROGRAM_BINARY_TYPE": programBinaryType,
		"PROGRAM_BINARY_TYPE_COMPILED_OBJECT": compiledObject, "EVENT_COMMAND_EXECUTION_STATUS": eventStatus,
		"PROFILING_COMMAND_START": profilingStart, "PROFILING_COMMAND_END": profilingEnd,
		"DEVICE_ADDRESS_BITS": deviceAddressBits, "DEVICE_MAX_CONSTANT_BUFFER_SIZE": deviceConstantBuffer,
		"DEVICE_ENDIAN_LITTLE": deviceLittleEndian, "KERNEL_COMPILE_WORK_GROUP_SIZE": kernelRequiredSize,
		"INVALID_GLOBAL_OFFSET": int(invalidGlobalOffset), "DEVICE_NOT_AVAILABLE": int(deviceNotAvailable),
	} {
		assert("CL_"+name, value)
	}
	for c, name := range codeNames {
		assert("CL_"+name, int(c))
	}
	gcc := exec.Command(need.Program(t, "gcc"), "-fsyntax-only", "-x", "c", "-")
	gcc.Stdin = strings.NewReader(source)
	if out, err := gcc.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

// stubInfo returns a clGet*Info with two leading arguments that gives text for every property.
func stubInfo(text string) uintptr {
	return purego.NewCallback(func(_, _, room uintptr, value *byte, size *uintptr) uintptr {
		copy(unsafe.Slice(value, room), text)
		*size = uintptr(len(text) + 1)
		return 0
	})
}

// stubDevice returns a device whose driver has no function but the one that tells its version.
func stubDevice(version string) *Context {
	table := &[createProgramWithIL + 1]uintptr{getPlatformInfo: stubInfo("OpenCL " + version + " stub")}
	return &Context{platform: &platform{table}}
}

func TestSlotsBeyondTheVersionAreNotRead(t *testing.T) {
	const inSlot, byExtension = 1, 2
	for version, want := range map[string]uintptr{
		"1.1": 0, "1.2": byExtension, "2.0": byExtension, "2.1": inSlot, "3.0": inSlot,
	} {
		d := stubDevice(version)
		d.dispatch[createProgramWithIL] = inSlot
		d.dispatch[getExtensionFunction] = purego.NewCallback(func(_ uintptr, name *[25]byte) uintptr {
			if string(name[:]) != "clCreateProgramWithILKHR\x00" {
				return 0
			}
			return byExtension
		})
		if got := d.ilFunction(); got != want {
			t.Errorf("OpenCL %s: got %d, want %d", version, got, want)
		}
	}
	_, err := stubDevice("1.0").Alloc(4, 0)
	wantFault(t, err, "sub-buffers of OpenCL 1.1")
}

func TestEmptySlotsAreErrors(t *testing.T) {
	d := stubDevice("3.0")
	if _, err := d.installedDevices(); !errors.Is(err, errNoFunction) {
		t.Errorf("got %v", err)
	}
	if name := d.text(getDeviceInfo, 0, deviceName); name != "" {
		t.Errorf("got %q", name)
	}
	_, _, err := d.Compile([]string{""}, nil)
	wantFault(t, err, "lacks this function")
	_, _, err = d.Load(device.Binary{Bytes: []byte{1}, IL: true})
	wantFault(t, err, "takes no SPIR-V")
}

func TestROCmsRefusalToLoadIsExplained(t *testing.T) {
	d := stubDevice("2.1")
	d.info = device.Info{Platform: "AMD Accelerated Parallel Processing", DriverVersion: "3614.0 (HSA1.1,LC)"}
	d.dispatch[createKernel] = purego.NewCallback(func(_, _ uintptr, c *code) uintptr {
		*c = outOfHostMemory
		return 0
	})
	_, err := (&program{d: d}).kernel("k")
	wantFault(t, err, "its loader refused the code object")
}

func wantFault(t *testing.T, err error, text string) {
	t.Helper()
	if device.AsFault(err) == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want a fault with %q", err, text)
	}
}
