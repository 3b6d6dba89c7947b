// A filter with a finite impulse response, whose taps the host puts into constant memory.
#include "portable.h"

constexpr int TAPS = 64, THREADS = 256, EACH = 4;

__constant__ float taps[TAPS];

extern "C" __global__ void fir(float *y, const float *x) {
  __shared__ float window[THREADS * EACH + TAPS];
  size_t first = (size_t)blockIdx.x * THREADS * EACH;
  for (int i = threadIdx.x; i < THREADS * EACH + TAPS - 1; i += THREADS) window[i] = x[first + i];
  __syncthreads();
  for (int i = threadIdx.x; i < THREADS * EACH; i += THREADS) {
    float sum = 0;
    for (int t = 0; t < TAPS; t++) sum += taps[t] * window[i + TAPS - 1 - t];
    y[first + i] = sum;
  }
}
