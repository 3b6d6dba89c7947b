// What a toolchain must get right before clgap trusts it with a user's kernel:
// every work-item function, local and constant memory, barriers and the math library.

#define FIELDS 8

constant uint primes[4] = {2, 3, 5, 7};

kernel void canary(global uint *ids, global float *math, global const float *x, local uint *tile) {
  size_t column = get_global_id(0) - get_global_offset(0), row = get_global_id(1) - get_global_offset(1);
  size_t i = row * get_global_size(0) + column;
  size_t own = get_local_id(1) * get_local_size(0) + get_local_id(0);
  size_t items = get_local_size(0) * get_local_size(1);

  tile[own] = (uint)i;
  barrier(CLK_LOCAL_MEM_FENCE);

  // A wrong id must show as a wrong answer, not as a write far outside the buffers.
  if (i >= ITEMS) return;
  global uint *out = ids + FIELDS * i;
  out[0] = get_global_id(0);
  out[1] = get_global_id(1);
  out[2] = get_group_id(0);
  out[3] = get_group_id(1);
  out[4] = get_num_groups(0);
  out[5] = get_num_groups(1);
  out[6] = get_work_dim() * primes[i % 4];
  out[7] = tile[(own + 1) & (items - 1)];
  math[i] = sqrt(x[i]) + rsqrt(x[i]) + exp(x[i]) + log(x[i]);
}
