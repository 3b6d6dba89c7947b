// OpenCL's work-item functions as NVIDIA's driver means them. These replace
// libclc's, which read the hardware's grid alone and so go wrong under a global
// offset, and when the driver splits a large range into several launches.
//
// For dimension d the driver sets:
//   %envreg(d)      the group that this launch starts at
//   %envreg(3 + d)  the global id that this launch starts at
//   %envreg(6 + d)  the number of groups in the whole range
//   %envreg9        the number of dimensions

#define BUILTIN __attribute__((overloadable, always_inline, const))

#define ENVREG(n) ({ uint value; __asm__("mov.b32 %0, %%envreg" #n ";" : "=r"(value)); value; })
#define BY_DIMENSION(x, y, z, beyond) (d == 0 ? (x) : d == 1 ? (y) : d == 2 ? (z) : (beyond))
#define SREG(name, beyond) \
  (uint) BY_DIMENSION(__nvvm_read_ptx_sreg_##name##_x(), __nvvm_read_ptx_sreg_##name##_y(), __nvvm_read_ptx_sreg_##name##_z(), beyond)

#define FIRST_GROUP BY_DIMENSION(ENVREG(0), ENVREG(1), ENVREG(2), 0)
#define FIRST_ID BY_DIMENSION(ENVREG(3), ENVREG(4), ENVREG(5), 0)

BUILTIN uint get_work_dim(void) { return ENVREG(9); }

BUILTIN size_t get_local_id(uint d) { return SREG(tid, 0); }

BUILTIN size_t get_local_size(uint d) { return SREG(ntid, 1); }

BUILTIN size_t get_enqueued_local_size(uint d) { return get_local_size(d); }

BUILTIN size_t get_group_id(uint d) { return FIRST_GROUP + SREG(ctaid, 0); }

BUILTIN size_t get_num_groups(uint d) { return BY_DIMENSION(ENVREG(6), ENVREG(7), ENVREG(8), 1); }

BUILTIN size_t get_global_size(uint d) { return get_num_groups(d) * get_local_size(d); }

BUILTIN size_t get_global_offset(uint d) { return FIRST_ID - FIRST_GROUP * SREG(ntid, 1); }

BUILTIN size_t get_global_id(uint d) { return FIRST_ID + SREG(ctaid, 0) * get_local_size(d) + get_local_id(d); }

BUILTIN size_t get_global_linear_id(void) {
  size_t id = 0;
  for (int d = 2; d >= 0; d--) id = id * get_global_size(d) + get_global_id(d) - get_global_offset(d);
  return id;
}
