// The work-item functions in which libclc follows Mesa's layout of the hidden
// arguments: a 32-bit dimension count and three 32-bit offsets. Under ROCm a
// version 4 code object has three 64-bit offsets there.

#define BUILTIN __attribute__((overloadable, always_inline))

BUILTIN size_t get_global_offset(uint d) {
  return d < 3 ? ((constant ulong *)__builtin_amdgcn_implicitarg_ptr())[d] : 0;
}

// The dispatch packet has the count in its second 16-bit field, and the group's size in the next three.
BUILTIN uint get_work_dim(void) { return ((constant ushort *)__builtin_amdgcn_dispatch_ptr())[1] & 3; }

BUILTIN size_t get_global_id(uint d) {
  if (d >= 3) return 0;
  size_t size = ((constant ushort *)__builtin_amdgcn_dispatch_ptr())[2 + d];
  return get_global_offset(d) + get_group_id(d) * size + get_local_id(d);
}
