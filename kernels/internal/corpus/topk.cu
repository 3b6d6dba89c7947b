// The router of a mixture of experts: a warp finds a token's K best experts, and counts each expert's tokens.
#include "portable.h"

template <int EXPERTS, int K> __global__ void topk(int *chosen, unsigned *loads, const float *scores) {
  constexpr int OWN = EXPERTS / WARP;
  int token = (blockIdx.x * blockDim.x + threadIdx.x) / WARP, lane = threadIdx.x % WARP;
  float own[OWN];
  for (int i = 0; i < OWN; i++) own[i] = scores[(size_t)token * EXPERTS + i * WARP + lane];

  for (int rank = 0; rank < K; rank++) {
    float best = own[0];
    int expert = lane;
    for (int i = 1; i < OWN; i++)
      if (own[i] > best) best = own[i], expert = i * WARP + lane;
    for (int distance = WARP / 2; distance > 0; distance /= 2) {
      float score = SHUFFLE(_xor, best, distance);
      int other = SHUFFLE(_xor, expert, distance);
      if (score > best || (score == best && other < expert)) best = score, expert = other;
    }
    for (int i = 0; i < OWN; i++)
      if (i * WARP + lane == expert) own[i] = -1e30f;
    if (lane == 0) {
      chosen[token * K + rank] = expert;
      atomicAdd(&loads[expert], 1u);
    }
  }
}
