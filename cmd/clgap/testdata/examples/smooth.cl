kernel void copy(global float *to, global const float *from) {
  to[get_global_id(0)] = from[get_global_id(0)];
}

kernel void smooth(global float *to, global const float *from, int distance) {
  size_t i = get_global_id(0);
  to[i] = 0.5f * (from[i] + from[(i + distance) % get_global_size(0)]);
}
