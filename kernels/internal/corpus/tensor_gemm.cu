// A times the transpose of B, from halves to floats, on the matrix cores of a target that has them.
#include "portable.h"

constexpr int SIDE = 64, DEPTH = 32, PITCH = DEPTH + 8, THREADS = 256;

// LANES threads share a tile of 16 by 16. row and column say where a lane's i-th sum lies,
// and multiply adds the products of 16 columns of a and of b, whose rows are PITCH apart.
#if __CUDA_ARCH__ >= 800
constexpr int LANES = 32;
__device__ inline int row(int lane, int i) { return lane / 4 + i / 2 % 2 * 8; }
__device__ inline int column(int lane, int i) { return lane % 4 * 2 + i % 2 + i / 4 * 8; }
__device__ inline void multiply(float *sums, const __half *a, const __half *b, int lane) {
  auto pair = [=](const __half *m, int down, int across) {
    return *(const unsigned *)(m + (lane / 4 + down) * PITCH + lane % 4 * 2 + across);
  };
  for (int n = 0; n < 2; n++, sums += 4)
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(pair(a, 0, 0)), "r"(pair(a, 8, 0)), "r"(pair(a, 0, 8)), "r"(pair(a, 8, 8)),
          "r"(pair(b, 8 * n, 0)), "r"(pair(b, 8 * n, 8)));
}
#elif defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
constexpr int LANES = 64;
__device__ inline int row(int lane, int i) { return lane / 16 * 4 + i; }
__device__ inline int column(int lane, int) { return lane % 16; }
__device__ inline void multiply(float *sums, const __half *a, const __half *b, int lane) {
  typedef _Float16 Halves __attribute__((ext_vector_type(4)));
  typedef float Floats __attribute__((ext_vector_type(4)));
  int at = lane % 16 * PITCH + lane / 16 * 4;
  Floats c = {sums[0], sums[1], sums[2], sums[3]};
  c = __builtin_amdgcn_mfma_f32_16x16x16f16(*(const Halves *)(a + at), *(const Halves *)(b + at), c, 0, 0, 0);
  for (int i = 0; i < 4; i++) sums[i] = c[i];
}
#else
constexpr int LANES = 32;
__device__ inline int row(int lane, int i) { return lane / 16 + 2 * i; }
__device__ inline int column(int lane, int) { return lane % 16; }
__device__ inline void multiply(float *sums, const __half *a, const __half *b, int lane) {
  for (int k = 0; k < 16; k++)
    for (int i = 0; i < 8; i++)
      sums[i] += __half2float(a[row(lane, i) * PITCH + k]) * __half2float(b[column(lane, i) * PITCH + k]);
}
#endif

extern "C" __global__ void __launch_bounds__(THREADS) tensor_gemm(float *c, const __half *a, const __half *b, int n, int k) {
  constexpr int TEAMS = THREADS / LANES, TILES = 16 / TEAMS, SUMS = 256 / LANES;
  __shared__ __align__(16) __half ofA[SIDE * PITCH];
  __shared__ __align__(16) __half ofB[SIDE * PITCH];
  int lane = threadIdx.x % LANES, team = threadIdx.x / LANES;
  int down = threadIdx.x / 4, across = threadIdx.x % 4 * 8;
  float sums[TILES][SUMS] = {};
  for (int first = 0; first < k; first += DEPTH) {
    __syncthreads();
    *(uint4 *)&ofA[down * PITCH + across] = *(const uint4 *)&a[(size_t)(blockIdx.y * SIDE + down) * k + first + across];
    *(uint4 *)&ofB[down * PITCH + across] = *(const uint4 *)&b[(size_t)(blockIdx.x * SIDE + down) * k + first + across];
    __syncthreads();
    for (int t = 0; t < TILES; t++)
      for (int step = 0, tile = team * TILES + t; step < DEPTH; step += 16)
        multiply(sums[t], ofA + tile / 4 * 16 * PITCH + step, ofB + tile % 4 * 16 * PITCH + step, lane);
  }
  for (int t = 0; t < TILES; t++)
    for (int i = 0, tile = team * TILES + t; i < SUMS; i++)
      c[(size_t)(blockIdx.y * SIDE + tile / 4 * 16 + row(lane, i)) * n + blockIdx.x * SIDE + tile % 4 * 16 + column(lane, i)] =
          sums[t][i];
}
