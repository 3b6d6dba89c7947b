// Causal attention in one pass: a thread keeps one query, and rescales its sums whenever a larger score comes.
#include "portable.h"

template <int DIM, int TILE>
__global__ void __launch_bounds__(TILE) attention(float *out, const __half *queries, const __half *keys,
                                                  const __half *values, int length) {
  __shared__ float key[TILE][DIM], value[TILE][DIM];
  size_t head = (size_t)blockIdx.y * length * DIM;
  int row = blockIdx.x * TILE + threadIdx.x;
  float query[DIM], sums[DIM] = {}, peak = -1e30f, total = 0;
  for (int d = 0; d < DIM; d++) query[d] = __half2float(queries[head + row * DIM + d]) * rsqrtf(DIM);

  for (int first = 0; first <= (int)blockIdx.x * TILE; first += TILE) {
    __syncthreads();
    for (int i = threadIdx.x; i < TILE * DIM; i += TILE) {
      key[i / DIM][i % DIM] = __half2float(keys[head + first * DIM + i]);
      value[i / DIM][i % DIM] = __half2float(values[head + first * DIM + i]);
    }
    __syncthreads();
    for (int j = 0; j < TILE && first + j <= row; j++) {
      float score = 0;
      for (int d = 0; d < DIM; d++) score += query[d] * key[j][d];
      float higher = fmaxf(peak, score), kept = expf(peak - higher), weight = expf(score - higher);
      for (int d = 0; d < DIM; d++) sums[d] = sums[d] * kept + weight * value[j][d];
      total = total * kept + weight;
      peak = higher;
    }
  }
  for (int d = 0; d < DIM; d++) out[head + row * DIM + d] = sums[d] / total;
}
