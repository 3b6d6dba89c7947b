// Math functions that spend the room which OpenCL's error limits leave. They rest on
// three instructions, which the file before this one supplies, and on the PTX ISA's
// bounds for them:
//   ex2_normal  2^x for a normal result, within 2 ulp of the correctly rounded one
//   rcp_normal  1/x for a normal argument and result, within 1 ulp
//   div_full    x/y, within 2 ulp
// The polynomials interpolate at Chebyshev nodes. Rare arguments leave by one branch,
// after the common result is computed, so that sin and cos of one angle share their work.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

#define INLINE static inline __attribute__((always_inline))
#define RARE static __attribute__((noinline, const))
#define UNLIKELY(condition) __builtin_expect(condition, 0)
#define FMA __builtin_fmaf
#define FMA64 __builtin_fma
#define ABS __builtin_fabsf

// Adding one of these rounds to an integer, and leaves it in the sum's low bits.
#define ROUNDER 0x1.8p23f
#define ROUNDER64 0x1.8p52

INLINE float power_of_two(int n) { return as_float((n + 127) << 23); }

// base^x, where log2(base) = head + tail, and beyond +-bound the result is 0 or infinite.
INLINE float exponential(float x, float head, float tail, float bound) {
  x = ABS(x) > bound ? __builtin_copysignf(bound, x) : x;
  float sum = FMA(x, head, ROUNDER), fraction = FMA(x, tail, FMA(x, head, ROUNDER - sum));
  int n = (short)as_int(sum);
  // Two ulp above 1 would be four of those below it.
  float value = fraction < 0 ? __builtin_fminf(ex2_normal(fraction), 1) : ex2_normal(fraction);
  return value * power_of_two(n >> 1) * power_of_two(n - (n >> 1));
}

INLINE float own_exp(float x) { return exponential(x, 0x1.715476p+0f, 0x1.4ae0cp-26f, 110); }
INLINE float own_exp10(float x) { return exponential(x, 0x1.a934fp+1f, 0x1.2f346ep-24f, 48); }

// The sine and cosine of r + quadrant pi/2, for |r| <= pi/4.
INLINE float2 turn(float r, uint quadrant) {
  float z = r * r;
  float s = FMA(z, -0x1.9ab9cep-13f, 0x1.110c0cp-7f);
  s = FMA(z, s, -0x1.555552p-3f);
  float c = FMA(z, 0x1.9a5e3ap-16f, -0x1.6c0dd4p-10f);
  c = FMA(z, c, 0x1.55554cp-5f);
  c = FMA(z, c, -0x1p-1f);
  float sine = FMA(FMA(r, z, 0), s, r), cosine = FMA(z, c, 1); // the added 0 keeps sin(-0) negative
  return (float2)(as_float(as_uint(quadrant & 1 ? cosine : sine) ^ (quadrant << 30 & 0x80000000)),
                  as_float(as_uint(quadrant & 1 ? sine : cosine) ^ ((quadrant + 1) << 30 & 0x80000000)));
}

// 1/(2 pi) in binary, from 32 places before the point.
static constant uint turns_per_radian[] = {0, 0x28be60db, 0x9391054a, 0x7f09d5f4, 0x7d4d3770, 0x36d8a566, 0x4f10e410, 0x7f9458ea};

// With |x| = m 2^e, only the 96 bits of 1/(2 pi) from place e on reach the fraction of a turn.
RARE float2 sincos_far(float x) {
  uint m = (as_uint(x) & 0x7fffff) | 0x800000, place = (as_uint(x) >> 23 & 0xff) - 150 + 32;
  constant uint *word = turns_per_radian + place / 32;
#define WINDOW(k) (((ulong)word[k] << 32 | word[k + 1]) << place % 32 >> 32)
  ulong turns = (m * WINDOW(0) << 32) + m * WINDOW(1) + (m * WINDOW(2) >> 32);
  if (x < 0) turns = -turns;
  ulong quadrant = (turns + (1UL << 61)) >> 62;
  float r = (double)(long)(turns - (quadrant << 62)) * (M_PI * 0x1p-63);
  return turn(FMA(x, 0, r), quadrant); // NaN for an infinite x
}

INLINE float2 own_sincos(float x) {
  float sum = FMA(x, M_2_PI_F, ROUNDER), q = sum - ROUNDER;
  float2 both = turn(FMA(q, -0x1.846988p-48f, FMA(q, -0x1.4442dp-24f, FMA(q, -0x1.921fb4p+0f, x))), as_uint(sum));
  if (UNLIKELY(ABS(x) > 0x1p16f)) both = sincos_far(x);
  return both;
}

// Good up to NEAR64 in magnitude.
#define NEAR64 0x1p30
INLINE double2 own_sincos_near(double x) {
  double sum = FMA64(x, M_2_PI, ROUNDER64), q = sum - ROUNDER64;
  double r = FMA64(q, -0x1.c1cd129024e08p-107, FMA64(q, -0x1.1a62633145c06p-54, FMA64(q, -0x1.921fb54442d18p+0, x)));
  double z = r * r;
  double s = FMA64(z, 0x1.5e0ae5873e651p-33, -0x1.ae600a711c40ep-26);
  s = FMA64(z, s, 0x1.71de3795fe529p-19);
  s = FMA64(z, s, -0x1.a01a019e833f2p-13);
  s = FMA64(z, s, 0x1.1111111110bb1p-7);
  s = FMA64(z, s, -0x1.5555555555555p-3);
  double c = FMA64(z, -0x1.8ff9970b99f47p-37, 0x1.1eea7ebdce6ffp-29);
  c = FMA64(z, c, -0x1.27e4f8e41fe93p-22);
  c = FMA64(z, c, 0x1.a01a019de09b1p-16);
  c = FMA64(z, c, -0x1.6c16c16c15d74p-10);
  c = FMA64(z, c, 0x1.5555555555551p-5);
  c = FMA64(z, c, -0x1p-1);
  double sine = FMA64(FMA64(r, z, 0), s, r), cosine = FMA64(z, c, 1);
  uint quadrant = as_ulong(sum);
  return (double2)(as_double(as_ulong(quadrant & 1 ? cosine : sine) ^ (ulong)(quadrant & 2) << 62),
                   as_double(as_ulong(quadrant & 1 ? sine : cosine) ^ (ulong)((quadrant + 1) & 2) << 62));
}

INLINE bool is_positive_normal(float x) { return as_uint(x) - 0x00800000 < 0x7f000000; }

// log2(x) + shift as a sum of two floats, good to 2^-28, for a positive normal x.
// With x = 2^e m and s = (m - 1)/(m + 1), log2 x = e + (2/log 2)(s + s^3/3 + ...).
INLINE float2 log2_split(float x, float shift) {
  const float head = 0x1.715476p+1f, tail = 0x1.4ae0cp-25f;
  uint exponent = (as_uint(x) - 0x3f3504f3) & 0xff800000;
  float m = as_float(as_uint(x) - exponent), e = FMA((float)(int)exponent, 0x1p-23f, shift);
  float f = m - 1, inverse = rcp_normal(m + 1), s = f * inverse, z = s * s;
  float s_error = inverse * FMA(-s, f, FMA(-2, s, f));
  float p = FMA(z, 0x1.58abc4p-2f, 0x1.a5c966p-2f);
  p = FMA(z, p, 0x1.2777p-1f);
  p = FMA(z, p, 0x1.ec709ep-1f);
  float high = FMA(s, head, e);
  float low = FMA(s, FMA(z, p, tail), FMA(s_error, FMA(z, head, head), FMA(s, head, e - high)));
  float sum = high + low;
  return (float2)(sum, low - (sum - high));
}

// The same for any positive finite x.
INLINE float2 log2_split_any(float x) { return log2_split(x < FLT_MIN ? x * 0x1p24f : x, x < FLT_MIN ? -24 : 0); }

// The logarithm to the base b with log_b(2) = head + tail.
INLINE float logarithm(float x, float head, float tail) {
  float2 l = log2_split_any(x);
  float value = FMA(l.x, head, FMA(l.x, tail, l.y * head));
  return x > 0 ? (x < INFINITY ? value : x) : x == 0 ? -INFINITY : NAN;
}

INLINE float own_log(float x) { return logarithm(x, 0x1.62e43p-1f, -0x1.05c61p-29f); }
INLINE float own_log2(float x) { return logarithm(x, 1, 0); }
INLINE float own_log10(float x) { return logarithm(x, 0x1.344136p-2f, -0x1.ec10cp-27f); }

// 2^(y l) over 2^t, where t is the rounded y l.x.
INLINE float power_rest(float2 l, float y, float t) { return FMA(FMA(y, l.y, FMA(y, l.x, -t)), M_LN2_F, 1); }

RARE float power_far(float a, float y) {
  if (a == 1 || y == 0) return 1;
  if (a != a || y != y) return NAN;
  if (a == 0 || a == INFINITY) return (a == 0) == (y < 0) ? INFINITY : 0;
  float2 l = log2_split_any(a);
  float t = y * l.x;
  if (ABS(t) > 160) return t > 0 ? INFINITY : 0;
  int shift = t > 64 ? 64 : t < -64 ? -64 : 0;
  return ex2_normal(FMA(shift, -1, t)) * power_rest(l, y, t) * power_of_two(shift);
}

// pow(a, y) for an a with no sign.
INLINE float power(float a, float y) {
  float2 l = log2_split(a, 0);
  float t = y * l.x, value = ex2_normal(t) * power_rest(l, y, t);
  if (UNLIKELY(!(is_positive_normal(a) & (ABS(t) < 125)))) value = power_far(a, y);
  return value;
}

INLINE float own_pow(float x, float y) {
  float value = power(ABS(x), y);
  if (UNLIKELY(as_int(x) < 0)) {
    if (__builtin_truncf(y) != y) return x < 0 && x > -INFINITY ? NAN : value;
    if (__builtin_truncf(0.5f * y) != 0.5f * y) return -value;
  }
  return value;
}

// Where powr is NaN though pow may not be.
#define POWR_UNDEFINED(x, y) \
  (!(x >= 0) || y != y || (y == 0 && (x == 0 || x == INFINITY)) || (x == 1 && (y == INFINITY || y == -INFINITY)))

INLINE float own_powr(float x, float y) { return POWR_UNDEFINED(x, y) ? NAN : power(ABS(x), y); }

INLINE float own_atan2(float y, float x) {
  bool steep = ABS(y) > ABS(x);
  float large = steep ? ABS(y) : ABS(x), small = steep ? ABS(x) : ABS(y), t = small * rcp_normal(large);
  if (UNLIKELY(!(large > 0x1p-100f && large < 0x1p100f)))
    t = large == 0 ? small : small == large ? 1 : div_full(small, large);
  float z = t * t;
  float p = FMA(z, -0x1.38de56p-9f, 0x1.ba9f66p-7f);
  p = FMA(z, p, -0x1.25dc12p-5f);
  p = FMA(z, p, 0x1.0001c6p-4f);
  p = FMA(z, p, -0x1.6295f8p-4f);
  p = FMA(z, p, 0x1.c3f168p-4f);
  p = FMA(z, p, -0x1.246cd2p-3f);
  p = FMA(z, p, 0x1.99983cp-3f);
  p = FMA(z, p, -0x1.555554p-2f);
  float angle = FMA(t * z, p, t);
  if (steep) angle = M_PI_2_F - angle;
  if (as_int(x) < 0) angle = M_PI_F - angle;
  return __builtin_copysignf(angle, y);
}
