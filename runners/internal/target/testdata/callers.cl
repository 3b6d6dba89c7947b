__attribute__((noinline)) float inner(float x) { return 1 / x; }
__attribute__((noinline)) float outer(float x) { return inner(x) * inner(x + 1); }
__attribute__((noinline)) float unused(float x) { return __builtin_sqrtf(x); }
constant float table[] = {1, 5, 2, 9};
kernel void calls(global float *p, int i) { *p = outer(table[i]); }
kernel void alone(global volatile float4 *p, local volatile int *shared, int i) {
  volatile int own[64];
  own[i] = *shared;
  p[*shared] *= 3;
}
