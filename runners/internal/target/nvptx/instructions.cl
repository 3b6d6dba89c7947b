// The approximate instructions that sequences.cl rests on.

#define ex2_normal __nvvm_ex2_approx_ftz_f
#define rcp_normal __nvvm_rcp_approx_ftz_f

static inline __attribute__((always_inline)) float div_full(float x, float y) {
  float quotient;
  __asm__("div.full.f32 %0, %1, %2;" : "=f"(quotient) : "f"(x), "f"(y));
  return quotient;
}
