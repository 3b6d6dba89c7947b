// Prefix sums of rows, from shuffles within each warp and one more scan over the warps' totals.
#include "portable.h"

template <class T> __device__ T warp_scan(T value) {
  for (int distance = 1; distance < WARP; distance *= 2) {
    T lower = SHUFFLE(_up, value, distance);
    if (threadIdx.x % WARP >= distance) value += lower;
  }
  return value;
}

template <class T, int THREADS = 256> __global__ void warpscan(T *sums, const T *x, int columns) {
  __shared__ T totals[THREADS / WARP];
  int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  T carry = 0;
  for (int i = threadIdx.x; i < columns; i += THREADS) {
    size_t at = (size_t)blockIdx.x * columns + i;
    T own = warp_scan(x[at]);
    __syncthreads();
    if (lane == WARP - 1) totals[warp] = own;
    __syncthreads();
    T upTo = warp_scan(lane < THREADS / WARP ? totals[lane] : T(0));
    sums[at] = carry + own + SHUFFLE(, upTo, warp) - totals[warp];
    carry += SHUFFLE(, upTo, THREADS / WARP - 1);
  }
}
