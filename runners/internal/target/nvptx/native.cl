// OpenCL's builtins on PTX instructions, on sequences.cl and, with LIBDEVICE, on
// CUDA's libdevice, within the limits of OpenCL's full profile. What is not here falls to
// libclc. Package accuracy checks every function on the device.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// FROM_LIBDEVICE1(float, f, sin) gives sin to __nv_sinf.
#define FROM_LIBDEVICE1(T, f, name) T __nv_##name##f(T); UNARY(T, name, __nv_##name##f(x))
#define FROM_LIBDEVICE2(T, f, name) T __nv_##name##f(T, T); BINARY(T, name, __nv_##name##f(x, y))

#define EXACT(T, f, below_one)                                                            \
  UNARY(T, fabs, __builtin_fabs##f(x))                                                    \
  UNARY(T, floor, __builtin_floor##f(x))                                                  \
  UNARY(T, ceil, __builtin_ceil##f(x))                                                    \
  UNARY(T, trunc, __builtin_trunc##f(x))                                                  \
  UNARY(T, rint, __builtin_rint##f(x))                                                    \
  BINARY(T, copysign, __builtin_copysign##f(x, y))                                        \
  BINARY(T, fmin, __builtin_fmin##f(x, y)) SCALAR_SECOND(T, fmin, T)                      \
  BINARY(T, fmax, __builtin_fmax##f(x, y)) SCALAR_SECOND(T, fmax, T)                      \
  BINARY(T, fdim, x <= y ? 0 : x - y)                                                     \
  TERNARY(T, fma, __builtin_fma##f(x, y, z))                                              \
  TERNARY(T, mad, __builtin_fma##f(x, y, z))                                              \
  TWO_RESULTS(T, modf, T, (second = trunc(x), copysign(fabs(x) == INFINITY ? 0 : x - second, x))) \
  TWO_RESULTS(T, fract, T, (second = floor(x), x == 0 || x != x ? x                       \
                            : fabs(x) == INFINITY ? copysign((T)0, x) : fmin(x - second, below_one)))

EXACT(float, f, 0x1.fffffep-1f)
EXACT(double, , 0x1.fffffffffffffp-1)

// The product is exact as a double, so it is rounded once.
BINARY_WITH(float, ldexp, int, x * as_double((long)((y < -300 ? -300 : y > 300 ? 300 : y) + 1023) << 52))
SCALAR_SECOND(float, ldexp, int)

UNARY(float, sqrt, __nvvm_sqrt_approx_f(x))
UNARY(float, rsqrt, __nvvm_rsqrt_approx_f(x))
UNARY(float, exp2, __nvvm_ex2_approx_f(x))
UNARY(double, sqrt, __builtin_sqrt(x))

UNARY(float, sin, own_sincos(x).x)
UNARY(float, cos, own_sincos(x).y)
TWO_RESULTS(float, sincos, float, (second = cos(x), sin(x)))
BINARY(float, pow, own_pow(x, y))
BINARY(float, powr, own_powr(x, y))
BINARY(float, atan2, own_atan2(x, y))

#ifndef VECTORS
#ifdef LIBDEVICE
void __nv_sincos(double, double *, double *);
RARE double2 sincos_far64(double x) { double s, c; __nv_sincos(x, &s, &c); return (double2)(s, c); }
#else
__attribute__((overloadable)) double sincos(double, private double *); // libclc's
RARE double2 sincos_far64(double x) { double c, s = sincos(x, &c); return (double2)(s, c); }
#endif

INLINE double2 sincos64(double x) {
  double2 both = own_sincos_near(x);
  if (UNLIKELY(fabs(x) > NEAR64)) both = sincos_far64(x);
  return both;
}
#endif

UNARY(double, sin, sincos64(x).x)
UNARY(double, cos, sincos64(x).y)

#ifdef LIBDEVICE

// libclc keeps remquo, of whose quotient libdevice gives 3 bits and not 7, and the float
// acosh, whose documented error is up to half an ulp over the limit. The sign of a zero
// from sinpi and cospi, and ilogb of NaN, are OpenCL's own.
#define IN_BOTH_PRECISIONS(T, f)                                                             \
  FROM_LIBDEVICE1(T, f, acos) FROM_LIBDEVICE1(T, f, asin) FROM_LIBDEVICE1(T, f, atan)        \
  FROM_LIBDEVICE1(T, f, asinh) FROM_LIBDEVICE1(T, f, atanh) FROM_LIBDEVICE1(T, f, tan)       \
  FROM_LIBDEVICE1(T, f, cosh) FROM_LIBDEVICE1(T, f, sinh) FROM_LIBDEVICE1(T, f, tanh)        \
  FROM_LIBDEVICE1(T, f, exp) FROM_LIBDEVICE1(T, f, exp10) FROM_LIBDEVICE1(T, f, expm1)       \
  FROM_LIBDEVICE1(T, f, log) FROM_LIBDEVICE1(T, f, log2) FROM_LIBDEVICE1(T, f, log10)        \
  FROM_LIBDEVICE1(T, f, log1p) FROM_LIBDEVICE1(T, f, logb) FROM_LIBDEVICE1(T, f, cbrt)       \
  FROM_LIBDEVICE1(T, f, erf) FROM_LIBDEVICE1(T, f, erfc) FROM_LIBDEVICE1(T, f, round)        \
  FROM_LIBDEVICE1(T, f, lgamma) FROM_LIBDEVICE1(T, f, tgamma)                                \
  FROM_LIBDEVICE2(T, f, fmod) FROM_LIBDEVICE2(T, f, remainder)                               \
  FROM_LIBDEVICE2(T, f, hypot) FROM_LIBDEVICE2(T, f, nextafter)                              \
  T __nv_sinpi##f(T), __nv_cospi##f(T), __nv_frexp##f(T, int *);                             \
  int __nv_ilogb##f(T);                                                                      \
  UNARY(T, sinpi, x == trunc(x) ? x * 0 : __nv_sinpi##f(x))                                  \
  UNARY(T, cospi, __nv_cospi##f(x) + 0)                                                      \
  UNARY_TO(int, ilogb, T, x != x ? FP_ILOGBNAN : __nv_ilogb##f(x))                           \
  TWO_RESULTS(T, frexp, int, __nv_frexp##f(x, &second))

IN_BOTH_PRECISIONS(float, f)
IN_BOTH_PRECISIONS(double, )

FROM_LIBDEVICE1(double, , acosh)
FROM_LIBDEVICE1(double, , exp2)
FROM_LIBDEVICE1(double, , rsqrt)
FROM_LIBDEVICE2(double, , atan2)
FROM_LIBDEVICE2(double, , pow)
BINARY(double, powr, POWR_UNDEFINED(x, y) ? NAN : pow(fabs(x), y))
BINARY_WITH(double, pown, int, pow(x, (double)y))
TWO_RESULTS(double, sincos, double, (second = cos(x), sin(x)))
double __nv_ldexp(double, int);
BINARY_WITH(double, ldexp, int, __nv_ldexp(x, y))
SCALAR_SECOND(double, ldexp, int)

#else

UNARY(float, exp, own_exp(x))
UNARY(float, exp10, own_exp10(x))
UNARY(float, log, own_log(x))
UNARY(float, log2, own_log2(x))
UNARY(float, log10, own_log10(x))

#endif

// The half_ functions may be 8192 ulp off. Near a zero of the function the
// instructions for sine and logarithm are further off than that.
#define ROUGH(prefix)                                                     \
  UNARY(float, prefix##sqrt, sqrt(x))                                     \
  UNARY(float, prefix##rsqrt, rsqrt(x))                                   \
  UNARY(float, prefix##exp, exp2(x * M_LOG2E_F))                          \
  UNARY(float, prefix##exp2, exp2(x))                                     \
  UNARY(float, prefix##exp10, exp2(x * (float)(M_LN10 / M_LN2)))          \
  UNARY(float, prefix##recip, div_full(1, x))

ROUGH(half_)
BINARY(float, half_divide, div_full(x, y))
UNARY(float, half_sin, sin(x))
UNARY(float, half_cos, cos(x))
UNARY(float, half_tan, div_full(sin(x), cos(x)))
UNARY(float, half_log, log(x))
UNARY(float, half_log2, log2(x))
UNARY(float, half_log10, log10(x))
BINARY(float, half_powr, powr(x, y))

ROUGH(native_)
BINARY(float, native_divide, __nvvm_div_approx_f(x, y))
UNARY(float, native_sin, __nvvm_sin_approx_f(x))
UNARY(float, native_cos, __nvvm_cos_approx_f(x))
UNARY(float, native_tan, native_divide(native_sin(x), native_cos(x)))
UNARY(float, native_log2, __nvvm_lg2_approx_f(x))
UNARY(float, native_log, native_log2(x) * M_LN2_F)
UNARY(float, native_log10, native_log2(x) * (float)(M_LN2 / M_LN10))
BINARY(float, native_powr, exp2(y * native_log2(x)))

// U is T without a sign, Wide has twice its bits, and l ends the name of clang's builtin.
#define INTEGER(T, U, Wide, bits, l)                               \
  BINARY(T, mul_hi, (Wide)x * y >> bits)                           \
  TERNARY(T, mad_hi, (U)mul_hi(x, y) + (U)z)                       \
  BINARY(T, hadd, (x & y) + ((x ^ y) >> 1))                        \
  BINARY(T, rhadd, (x | y) - ((x ^ y) >> 1))                       \
  BINARY(T, rotate, __builtin_rotateleft##bits(x, y))              \
  UNARY(T, clz, x ? __builtin_clz##l(x) : bits)                    \
  UNARY(T, popcount, __builtin_popcount##l(x))

INTEGER(int, uint, long, 32, )
INTEGER(uint, uint, ulong, 32, )
INTEGER(long, ulong, __int128, 64, l)
INTEGER(ulong, ulong, unsigned __int128, 64, l)

// Beyond 24 bits the result is the implementation's choice, and the full product is the fastest.
BINARY(int, mul24, (uint)x * (uint)y)
BINARY(uint, mul24, x * y)
TERNARY(int, mad24, (uint)x * (uint)y + (uint)z)
TERNARY(uint, mad24, x * y + z)
