// An installable OpenCL driver that forwards every call. The table's order is that of the Khronos header.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#define FUNCTIONS(X)                                                                                        \
  X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateContext) X(clCreateContextFromType)   \
  X(clGetContextInfo) X(clCreateCommandQueue) X(clCreateBuffer) X(clCreateSubBuffer) X(clReleaseMemObject)  \
  X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clCreateProgramWithIL) X(clReleaseProgram)    \
  X(clBuildProgram) X(clGetProgramInfo) X(clGetProgramBuildInfo) X(clCreateKernel) X(clReleaseKernel)       \
  X(clSetKernelArg) X(clGetKernelInfo) X(clGetKernelWorkGroupInfo) X(clWaitForEvents) X(clGetEventInfo)     \
  X(clReleaseEvent) X(clGetEventProfilingInfo) X(clFinish) X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer)   \
  X(clEnqueueCopyBuffer) X(clEnqueueNDRangeKernel)

static cl_icd_dispatch table;
#define HANDLE_START &table
#include "forward.h"

#define STUB(name) static FORWARD(name##Stub, #name)
FUNCTIONS(STUB)
STUB(clIcdGetPlatformIDsKHR)

#define SLOT(name) .name = (void *)name##Stub,
static cl_icd_dispatch table = {FUNCTIONS(SLOT)};

void *clGetExtensionFunctionAddress(const char *name) {
  return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)clIcdGetPlatformIDsKHRStub : NULL;
}
