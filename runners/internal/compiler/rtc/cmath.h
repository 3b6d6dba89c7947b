// <cmath>, for a compiler that has its functions only in the global namespace.
#pragma once
#include <clgap-libc.h>

namespace std {
using ::abs; using ::isfinite; using ::isinf; using ::isnan; using ::signbit;
#define CLGAP(name) using ::name; using ::name##f;
CLGAP(acos) CLGAP(acosh) CLGAP(asin) CLGAP(asinh) CLGAP(atan) CLGAP(atan2) CLGAP(atanh) CLGAP(cbrt) CLGAP(ceil)
CLGAP(copysign) CLGAP(cos) CLGAP(cosh) CLGAP(erf) CLGAP(erfc) CLGAP(exp) CLGAP(exp2) CLGAP(expm1) CLGAP(fabs)
CLGAP(fdim) CLGAP(floor) CLGAP(fma) CLGAP(fmax) CLGAP(fmin) CLGAP(fmod) CLGAP(frexp) CLGAP(hypot) CLGAP(ilogb)
CLGAP(ldexp) CLGAP(lgamma) CLGAP(llrint) CLGAP(llround) CLGAP(log) CLGAP(log10) CLGAP(log1p) CLGAP(log2) CLGAP(logb)
CLGAP(lrint) CLGAP(lround) CLGAP(modf) CLGAP(nan) CLGAP(nearbyint) CLGAP(nextafter) CLGAP(pow) CLGAP(remainder)
CLGAP(remquo) CLGAP(rint) CLGAP(round) CLGAP(scalbn) CLGAP(sin) CLGAP(sinh) CLGAP(sqrt) CLGAP(tan) CLGAP(tanh)
CLGAP(tgamma) CLGAP(trunc)
#undef CLGAP
__device__ inline double pow(float x, double y) { return ::pow(double(x), y); }
__device__ inline double pow(double x, float y) { return ::pow(x, double(y)); }
}
