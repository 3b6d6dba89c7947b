// The canary for CUDA and HIP: the ids, dynamic shared and constant memory, barriers and the math library.

#define FIELDS 8

__constant__ unsigned primes[4] = {2, 3, 5, 7};

extern "C" __global__ void canary(unsigned *ids, float *math, const float *x) {
  extern __shared__ unsigned tile[];
  unsigned column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  unsigned i = row * gridDim.x * blockDim.x + column;
  unsigned own = threadIdx.y * blockDim.x + threadIdx.x, threads = blockDim.x * blockDim.y;

  tile[own] = i;
  __syncthreads();

  // A wrong id must show as a wrong answer, not as a write far outside the buffers.
  if (i >= ITEMS) return;
  unsigned *out = ids + FIELDS * i;
  out[0] = column;
  out[1] = row;
  out[2] = blockIdx.x;
  out[3] = blockIdx.y;
  out[4] = gridDim.x;
  out[5] = gridDim.y;
  out[6] = 2 * primes[i % 4];
  out[7] = tile[(own + 1) & (threads - 1)];
  math[i] = sqrtf(x[i]) + rsqrtf(x[i]) + expf(x[i]) + logf(x[i]);
}
