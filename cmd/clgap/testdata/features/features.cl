// One kernel for each thing that real programs use. The answers are in suite.toml.

#if defined(HALF)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global half *y, global const half *x, half a) {
  size_t i = get_global_id(0);
  y[i] = a * x[i];
}
#elif defined(PRINTF)
kernel void k(global int *y) {
  printf("item %d\n", (int)get_global_id(0));
  y[get_global_id(0)] = 1;
}
#elif defined(GENERIC)
void twice(int *p) { *p *= 2; }
kernel void k(global int *y) {
  int own = get_global_linear_id();
  twice(&own);
  y[get_global_id(0)] = own;
  twice(y + get_global_id(0));
}
#elif defined(VERSION)
kernel void k(global int *y) { y[0] = __OPENCL_C_VERSION__; }
#elif defined(INLINE)
inline int square(int x) { return x * x; }
kernel void k(global int *y) { y[get_global_id(0)] = square(get_global_id(0)); }
#else
kernel void scalars(global long *y, char a, uchar b, short c, ushort d, int e, uint f, long g, ulong h, float i, double j) {
  long all[] = {a, b, c, d, e, f, g, h >> 1, 2 * i, 4 * j};
  y[get_global_id(0)] = all[get_global_id(0)];
}

kernel void vectors(global float3 *y, global const short3 *x, char3 a, double2 b, global half *stored) {
  size_t i = get_global_id(0);
  y[i] = convert_float3(x[i]) + convert_float3(a) * (float)b.y;
  vstore_half(y[i].z, i, stored);
}

kernel __attribute__((reqd_work_group_size(2, 1, 2))) void spaces(global int *y, constant int *weights, local int *tile) {
  size_t own = 2 * get_local_id(2) + get_local_id(0);
  tile[own] = weights[0] * get_global_id(0) + weights[1] * get_global_id(1) + weights[2] * get_global_id(2);
  barrier(CLK_LOCAL_MEM_FENCE);
  y[own] = tile[3 - own];
}

kernel void special(global float *y, global const float *x) { y[get_global_id(0)] = -x[get_global_id(0)]; }

kernel void gather(global int2 *y, global int *count) {
  int i = get_global_id(0);
  y[atomic_inc(count)] = (int2)(i, 10 - i);
}

kernel void start(global int *t) { t[get_global_id(0)] = get_global_id(0); }
kernel void shift(global int *t, int digit) { t[get_global_id(0)] = 10 * t[get_global_id(0)] + digit; }
kernel void copy(global int *y, global const int *t) { y[get_global_id(0)] = t[get_global_id(0)]; }
#endif
