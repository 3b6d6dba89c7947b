// What HIP 5's headers call, and neither today's clang nor today's device libraries have.
#include <hip/hip_runtime.h>

#define __llvm_amdgcn_rcp_f16(x) ((_Float16)1 / (x))
#define __llvm_amdgcn_rcp_2f16(x) ((_Float16)1 / static_cast<__half2_raw>(x).data)

#define CLGAP_FENCE(scope)                                                   \
  (order == __memory_order_acquire   ? __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, scope) \
   : order == __memory_order_release ? __builtin_amdgcn_fence(__ATOMIC_RELEASE, scope) \
                                     : __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, scope))

extern "C" __device__ inline void __atomic_work_item_fence(__cl_mem_fence_flags, __memory_order order,
                                                           __memory_scope scope) {
  if (scope == __memory_scope_all_svm_devices) CLGAP_FENCE("");
  else if (scope == __memory_scope_device) CLGAP_FENCE("agent");
  else CLGAP_FENCE("workgroup");
}
