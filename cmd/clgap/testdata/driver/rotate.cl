// Adds to each element of y a multiple of its neighbour in x, within the group.
kernel void rotate_add(global int *y, global const int *x, int a, local int *tile) {
  size_t i = get_global_id(0), own = get_local_id(0);
  tile[own] = x[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  y[i] += a * tile[(own + 1) & 3];
}
