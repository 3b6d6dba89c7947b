// Rotary position embedding: each pair of a vector is turned by an angle that grows with its token's position.
#include "portable.h"

extern "C" __global__ void rope(__half2 *x, int pairs, int heads, float base) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int pair = i % pairs, position = i / pairs / heads;
  float sine, cosine;
  sincosf(position * powf(base, -(float)pair / pairs), &sine, &cosine);
  float2 v = __half22float2(x[i]);
  x[i] = __floats2half2_rn(v.x * cosine - v.y * sine, v.x * sine + v.y * cosine);
}
