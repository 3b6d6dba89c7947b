// What lets one source build as CUDA and as HIP. A warp has 32 lanes in both: half a wave, where that has 64.
#pragma once

#ifdef __HIP__
#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>
#include <hip/hip_bfloat16.h>
typedef hip_bfloat16 bfloat;
#define SHUFFLE(how, value, lane) __shfl##how(value, lane, 32)
#else
#include <cuda_bf16.h>
#include <cuda_fp16.h>
typedef __nv_bfloat16 bfloat;
#define SHUFFLE(how, value, lane) __shfl##how##_sync(0xffffffffu, value, lane)
#endif

constexpr int WARP = 32;

// Every lane gets the sum over its warp.
__device__ inline float warp_sum(float value) {
  for (int distance = WARP / 2; distance > 0; distance /= 2) value += SHUFFLE(_xor, value, distance);
  return value;
}
