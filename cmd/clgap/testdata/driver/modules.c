// The HIP runtime and the CUDA driver, as far as clgap calls them. Every call is forwarded.
#define HANDLE_START NULL
#include "forward.h"

#define F(name) FORWARD(name, #name)
F(hipRuntimeGetVersion) F(hipGetDeviceCount) F(hipGetDeviceProperties) F(hipDeviceGetPCIBusId) F(hipSetDevice)
F(hipDeviceSynchronize) F(hipMalloc) F(hipFree) F(hipMemcpyHtoD) F(hipMemcpyDtoH) F(hipMemcpyDtoD)
F(hipModuleLoadData) F(hipModuleUnload) F(hipModuleGetFunction) F(hipModuleGetGlobal)
F(hipEventCreateWithFlags) F(hipEventElapsedTime) F(hipExtModuleLaunchKernel)

F(cuInit) F(cuDriverGetVersion) F(cuDeviceGetCount) F(cuDeviceGet) F(cuDeviceGetName) F(cuDeviceGetPCIBusId)
F(cuDeviceGetUuid_v2) F(cuDeviceTotalMem_v2) F(cuDeviceGetAttribute) F(cuDevicePrimaryCtxRetain) F(cuCtxSetCurrent)
F(cuCtxSynchronize) F(cuMemAlloc_v2) F(cuMemFree_v2) F(cuMemcpyHtoD_v2) F(cuMemcpyDtoH_v2) F(cuMemcpyDtoD_v2)
F(cuModuleLoadData) F(cuModuleUnload) F(cuModuleGetFunction) F(cuModuleGetGlobal_v2)
F(cuEventCreate) F(cuEventRecord) F(cuEventElapsedTime) F(cuStreamCreate) F(cuStreamWaitValue32_v2)
F(cuMemHostAlloc) F(cuMemHostGetDevicePointer_v2) F(cuFuncSetAttribute) F(cuLaunchKernel)

const char *hipGetErrorName(int status) { return status == 1 ? "hipErrorInvalidValue" : "hipErrorLaunchFailure"; }

int cuGetErrorName(int status, const char **name) {
  *name = status == 1 ? "CUDA_ERROR_INVALID_VALUE" : "CUDA_ERROR_LAUNCH_FAILED";
  return 0;
}
