struct Params { float factor; int shift; };
__constant__ float weights[3];

namespace ops {
template <class T, int Scale> __global__ void scale(T *y, Params p) {
  extern __shared__ T tile[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = y[i];
  __syncthreads();
  y[i] = Scale * p.factor * weights[i % 3] * tile[(threadIdx.x + p.shift) % blockDim.x];
}
}
