kernel void twice(global int *y, global const int *x) {
  size_t i = get_global_id(0);
  y[i] = 2 * x[i];
}
