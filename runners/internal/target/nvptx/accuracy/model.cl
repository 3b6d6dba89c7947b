// The instructions of instructions.cl for any device, as wrong as the PTX ISA lets
// them be: each is off by its whole bound, up or down by a hash of its argument.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

static bool upwards(float x) { return as_uint(x) * 0x9e3779b1u >> 31; }

static float off(float rounded, int ulp, bool up) {
  if (!isfinite(rounded) || rounded == 0) return rounded;
  for (int i = 0; i < ulp; i++) rounded = copysign(nextafter(fabs(rounded), up ? INFINITY : 0), rounded);
  return rounded;
}

static float flushed(float x) { return fabs(x) < FLT_MIN ? copysign(0.0f, x) : x; }

// 2^0 is exact in the ISA's table of special cases.
static float ex2_normal(float x) { return x == 0 ? 1 : flushed(off(exp2((double)x), 2, upwards(x))); }

static float rcp_normal(float x) { return flushed(off(1.0 / flushed(x), 1, upwards(x))); }

static float div_full(float x, float y) { return off((double)x / y, 2, upwards(x)); }
