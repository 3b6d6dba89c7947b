// clgap never runs a file's host code, but that must still compile.

// nvcc gives every file these, and clang does not.
#ifdef __clang__
#include <assert.h>
#include <new>
#include <time.h>
extern "C" __device__ inline void __cxa_pure_virtual() { __builtin_trap(); }
#define CLGAP_MIN_MAX(A, B)                                                    \
  static inline auto min(A a, B b) -> decltype(a + b) { return a < b ? a : b; } \
  static inline auto max(A a, B b) -> decltype(a + b) { return a > b ? a : b; }
#define CLGAP_PAIRS(A, B) CLGAP_MIN_MAX(A, A) CLGAP_MIN_MAX(A, B) CLGAP_MIN_MAX(B, A) CLGAP_MIN_MAX(B, B)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Weverything"
CLGAP_PAIRS(int, unsigned) CLGAP_PAIRS(long, unsigned long) CLGAP_PAIRS(long long, unsigned long long)
CLGAP_PAIRS(float, double)
// clang declares these two and defines neither. With the attribute they are preferred, and never a redefinition.
static __device__ inline double nan(const char *) __attribute__((enable_if(true, ""))) { return __builtin_nan(""); }
static __device__ inline float nanf(const char *) __attribute__((enable_if(true, ""))) { return __builtin_nanf(""); }
namespace std { using ::nan; using ::nanf; }
#pragma clang diagnostic pop
#endif

// CUDA 13 has dropped these.
#if CUDART_VERSION >= 13000
#define cudaThreadSynchronize cudaDeviceSynchronize
#define cudaThreadExit cudaDeviceReset
#define cudaThreadSetCacheConfig cudaDeviceSetCacheConfig
#define cudaThreadSetLimit cudaDeviceSetLimit
struct clgapDeviceProp : cudaDeviceProp {
  int clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode, maxTexture1DLinear,
      singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch;
};
#define cudaDeviceProp clgapDeviceProp
#endif
