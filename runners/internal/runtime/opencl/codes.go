package opencl

import "fmt"

// A code is a cl_int error code.
type code int32

const (
	deviceNotFound       code = -1
	deviceNotAvailable   code = -2
	allocationFailure    code = -4
	outOfResources       code = -5
	outOfHostMemory      code = -6
	invalidBinary        code = -42
	invalidKernelName    code = -46
	invalidWorkGroupSize code = -54
	invalidWorkItemSize  code = -55
	invalidGlobalOffset  code = -56
	invalidGlobalSize    code = -63
	platformNotFound     code = -1001
)

var codeNames = map[code]string{
	-1: "DEVICE_NOT_FOUND", -2: "DEVICE_NOT_AVAILABLE", -3: "COMPILER_NOT_AVAILABLE",
	-4: "MEM_OBJECT_ALLOCATION_FAILURE", -5: "OUT_OF_RESOURCES", -6: "OUT_OF_HOST_MEMORY",
	-7: "PROFILING_INFO_NOT_AVAILABLE", -11: "BUILD_PROGRAM_FAILURE", -13: "MISALIGNED_SUB_BUFFER_OFFSET",
	-14: "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", -15: "COMPILE_PROGRAM_FAILURE",
	-16: "LINKER_NOT_AVAILABLE", -17: "LINK_PROGRAM_FAILURE",
	-30: "INVALID_VALUE", -31: "INVALID_DEVICE_TYPE", -32: "INVALID_PLATFORM", -33: "INVALID_DEVICE",
	-34: "INVALID_CONTEXT", -35: "INVALID_QUEUE_PROPERTIES", -36: "INVALID_COMMAND_QUEUE",
	-38: "INVALID_MEM_OBJECT", -41: "INVALID_SAMPLER",
	-42: "INVALID_BINARY", -43: "INVALID_BUILD_OPTIONS", -44: "INVALID_PROGRAM", -45: "INVALID_PROGRAM_EXECUTABLE",
	-46: "INVALID_KERNEL_NAME", -47: "INVALID_KERNEL_DEFINITION", -48: "INVALID_KERNEL", -49: "INVALID_ARG_INDEX",
	-50: "INVALID_ARG_VALUE", -51: "INVALID_ARG_SIZE", -52: "INVALID_KERNEL_ARGS", -53: "INVALID_WORK_DIMENSION",
	-54: "INVALID_WORK_GROUP_SIZE", -55: "INVALID_WORK_ITEM_SIZE", -56: "INVALID_GLOBAL_OFFSET",
	-58: "INVALID_EVENT", -59: "INVALID_OPERATION", -61: "INVALID_BUFFER_SIZE", -63: "INVALID_GLOBAL_WORK_SIZE",
	-64: "INVALID_PROPERTY", -66: "INVALID_COMPILER_OPTIONS", -67: "INVALID_LINKER_OPTIONS",
	-72: "MAX_SIZE_RESTRICTION_EXCEEDED", -1001: "PLATFORM_NOT_FOUND_KHR",
}

func (c code) Error() string {
	if name, ok := codeNames[c]; ok {
		return fmt.Sprintf("CL_%s (%d)", name, int32(c))
	}
	return fmt.Sprintf("OpenCL error %d", int32(c))
}

// Error returns the error for a status that a function of OpenCL gave, or nil for success.
func Error(status int32) error { return code(status).err() }

func (c code) err() error {
	if c == 0 {
		return nil
	}
	return c
}
