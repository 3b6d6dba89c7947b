// This is spin.cl for CUDA and HIP.
extern "C" __global__ void spin(unsigned *out, unsigned turns, unsigned mask) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, x = i;
#pragma unroll 1
  for (unsigned turn = 0; turn < turns; turn++) x = (x ^ (x >> 15)) * 0x9E3779B1u + turn;
  out[i] = i + (x & mask);
}
