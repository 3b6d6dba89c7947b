// Layer normalisation in bfloat16. A block takes one row, which it keeps in dynamic shared memory.
#include "portable.h"

namespace layers {

__device__ inline float block_sum(float value) {
  __shared__ float ofWarps[WARP];
  value = warp_sum(value);
  __syncthreads();
  if (threadIdx.x % WARP == 0) ofWarps[threadIdx.x / WARP] = value;
  __syncthreads();
  return warp_sum(threadIdx.x % WARP < blockDim.x / WARP ? ofWarps[threadIdx.x % WARP] : 0.0f);
}

__global__ void normalize(bfloat *y, const bfloat *x, const float *gain, const float *bias, int columns) {
  extern __shared__ float row[];
  size_t first = (size_t)blockIdx.x * columns;
  float sum = 0, squares = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) sum += row[i] = float(x[first + i]);
  float mean = block_sum(sum) / columns;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) squares += (row[i] - mean) * (row[i] - mean);
  float scale = rsqrtf(block_sum(squares) / columns + 1e-5f);
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    y[first + i] = bfloat((row[i] - mean) * scale * gain[i] + bias[i]);
}

}
