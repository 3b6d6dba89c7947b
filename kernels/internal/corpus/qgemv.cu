// A matrix of 4-bit weights times a vector, as in a language model's decoding. A warp takes one row.
#include "portable.h"

// Each word has eight weights from -8 to 7, and every 16 words share a scale.
extern "C" __global__ void qgemv(float *y, const unsigned *__restrict__ weights, const __half *__restrict__ scales,
                                 const __half2 *__restrict__ x, int words) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / WARP, lane = threadIdx.x % WARP;
  float sum = 0;
  for (int w = lane; w < words; w += WARP) {
    size_t at = (size_t)row * words + w;
    unsigned word = weights[at];
    float part = 0;
    for (int pair = 0; pair < 4; pair++, word >>= 8) {
      float2 two = __half22float2(x[4 * w + pair]);
      part += ((int)(word & 15) - 8) * two.x + ((int)(word >> 4 & 15) - 8) * two.y;
    }
    sum += part * __half2float(scales[at / 16]);
  }
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}
