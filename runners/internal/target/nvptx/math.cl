// The functions that libclc expects from CUDA's libdevice, for hosts that have
// only the driver. Each keeps to OpenCL's limit for the builtin behind it.
// This file is linked after libclc, so it can call no OpenCL builtin.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

int __nv_isinff(float x) { return __builtin_fabsf(x) == INFINITY; }
int __nv_isinfd(double x) { return __builtin_fabs(x) == (double)INFINITY; }

float __nv_sqrtf(float x) { return __builtin_sqrtf(x); }
double __nv_sqrt(double x) { return __builtin_sqrt(x); }

#ifdef __NVPTX__
float __nv_rsqrtf(float x) { return __nvvm_rsqrt_approx_f(x); }
#endif
double __nv_rsqrt(double x) { return 1.0 / __builtin_sqrt(x); }

// With x = 2^e * m, m within a factor sqrt(2) of 1, and s = (m - 1) / (m + 1):
//   log x = e log 2 + 2s + 2s^3/3 + 2s^5/5 + ...
// Since 2s = f - s f for f = m - 1, which is exact, the division's error
// reaches only the small terms. log 2 is split so that e times its head is exact.
#define DEFINE_LOG(name, real, integer, fma, digits, tiny, root_half_bits, terms, ln2_head, ln2_tail) \
  real name(real x) {                                                                                 \
    if (!(x > 0 && x < (real)INFINITY)) return x == 0 ? -(real)INFINITY : x > 0 ? x : (real)NAN;      \
    int scale = x < tiny ? digits : 0;                                                                \
    integer bits = as_##integer(x * (real)((integer)1 << scale));                                     \
    integer exponent = (bits - root_half_bits) >> digits;                                             \
    real f = as_##real(bits - exponent * ((integer)1 << digits)) - 1;                                 \
    real e = (int)exponent - scale, s = f / (2 + f), series = 0;                                      \
    _Pragma("unroll") for (int k = terms; k > 0; k--) series = (series + (real)(2.0 / (2 * k + 1))) * (s * s); \
    return fma(e, ln2_head, f + fma(e, ln2_tail, s * (series - f)));                                  \
  }

DEFINE_LOG(__nv_logf, float, int, __builtin_fmaf, 23, 0x1p-126f, 0x3f3504f3, 5, 0x1.62ep-1f, 0x1.0bfbe8p-15f)
DEFINE_LOG(__nv_log, double, long, __builtin_fma, 52, 0x1p-1022, 0x3fe6a09e667f3bcdL, 11, 0x1.62e42fep-1, 0x1.f473de6af278fp-30)

// With x = q/2 + r and |r| <= 1/4, which is exact, sin(pi x) is plus or minus
// the sine or the cosine of pi r. Both are Taylor series in nested form.
#define DEFINE_SINPI(name, real, f, whole, terms)                                                     \
  real name(real x) {                                                                                 \
    real size = __builtin_fabs##f(x);                                                                 \
    if (!(size < whole)) return size < (real)INFINITY ? __builtin_copysign##f(0, x) : (real)NAN;      \
    real q = __builtin_rint##f(2 * x), r = x - q / 2, t = r * (real)M_PI, series = 1;                 \
    long quadrant = (long)q;                                                                          \
    bool cosine = quadrant & 1;                                                                       \
    if (r == 0 && !cosine) return __builtin_copysign##f(0, x);                                        \
    _Pragma("unroll") for (int k = 2 * terms; k > 0; k -= 2) {                                        \
      real step = cosine ? (real)(1.0 / (k * (k - 1))) : (real)(1.0 / (k * (k + 1)));                 \
      series = __builtin_fma##f(-t * t * step, series, 1);                                            \
    }                                                                                                 \
    real value = cosine ? series : t * series;                                                        \
    return quadrant & 2 ? -value : value;                                                             \
  }

DEFINE_SINPI(__nv_sinpif, float, f, 0x1p23f, 5)
DEFINE_SINPI(__nv_sinpi, double, , 0x1p52, 9)
