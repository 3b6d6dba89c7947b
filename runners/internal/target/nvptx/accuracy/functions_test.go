//go:build linux && amd64

package accuracy

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

// A function is one result of a builtin, in one type.
type function struct {
	name string
	of   spec.Scalar
	// call is OpenCL C over x, y and z, an int n, and the spare variables t and e. REAL converts an int.
	call  string
	limit float64 // in ulp; 0.5 is correctly rounded
	want  func(x, y, z float64, n int) exact
	// wantBits takes the place of want for an integer function.
	wantBits func(x, y, z uint64) uint64
	// within, unless nil, tells the arguments for which the limit holds.
	within        func(x, y float64) bool
	anyZero       bool // the sign of a zero is free
	libdeviceOnly bool // "native" leaves it to libclc
}

type reference = func(x, y, z float64, n int) exact

func c(name string) reference {
	f := longDouble(name)
	return func(x, y, _ float64, _ int) exact { return f(x, y) }
}

func plain(f func(x, y float64) float64) reference {
	return func(x, y, _ float64, _ int) exact { return exactly(f(x, y)) }
}

var sin, cos, pow = longDouble("sin"), longDouble("cos"), longDouble("pow")

// halfTurns returns sin(pi (x + quarters/2)), but for the sign of a zero.
func halfTurns(x float64, quarters int) exact {
	const piTail = 1.2246467991473532e-16
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return exactly(math.NaN())
	}
	x = math.Mod(x, 2)
	q := math.Round(2 * x)
	r, scale := x-q/2, 0
	quarters += int(q)
	if quarters&1 == 0 && math.Abs(r) < 0x1p-900 {
		r, scale = r*0x1p500, 500
	}
	head := r * math.Pi
	tail := math.FMA(r, math.Pi, -head) + r*piTail
	v, slope := sin(head, 0), math.Cos(head)
	if quarters&1 != 0 {
		v, slope = cos(head, 0), -math.Sin(head)
	}
	if v.head == 0 {
		return exact{}
	}
	sign := float64(1 - quarters&2)
	return exact{sign * v.head, sign * (v.tail + math.Ldexp(slope*tail, -v.exponent)), v.exponent - scale}
}

func sinpi(x, _, _ float64, _ int) exact {
	if x == math.Trunc(x) {
		return exactly(x * 0)
	}
	return halfTurns(x, 0)
}

func rsqrt(x, _, _ float64, _ int) exact {
	if x > 0 {
		return pow(x, -0.5)
	}
	return exactly(1 / math.Sqrt(x))
}

func powr(x, y, _ float64, _ int) exact {
	if x < 0 || math.IsNaN(x) || math.IsNaN(y) || y == 0 && (x == 0 || math.IsInf(x, 0)) || x == 1 && math.IsInf(y, 0) {
		return exactly(math.NaN())
	}
	return pow(math.Abs(x), y)
}

func ldexp(x, _, _ float64, n int) exact {
	v := exactly(x)
	v.exponent += min(max(n, -5000), 5000)
	return v
}

func fract(s spec.Scalar) reference {
	belowOne := s.Float(s.FloatBits(1) - 1)
	return plain(func(x, _ float64) float64 {
		if x == 0 || math.IsInf(x, 0) {
			return math.Copysign(0, x)
		}
		return min(x-math.Floor(x), belowOne)
	})
}

// unlessNaN is f with a NaN argument ignored.
func unlessNaN(f func(x, y float64) float64) reference {
	return plain(func(x, y float64) float64 {
		if math.IsNaN(x) {
			return y
		} else if math.IsNaN(y) {
			return x
		}
		return f(x, y)
	})
}

// mathFunctions has the limits of the OpenCL C specification's full profile.
func mathFunctions(s spec.Scalar) (all []function) {
	single := s == spec.Float
	// add takes the reference from the C library if want is nil.
	add := func(libdeviceOnly bool, limit float64, want reference, calls ...string) {
		for _, call := range calls {
			name, _, found := strings.Cut(strings.TrimPrefix(call, "REAL("), "(")
			if !found {
				call += "(x)"
			}
			f := function{name: call, of: s, call: call, limit: limit, want: want, libdeviceOnly: libdeviceOnly,
				anyZero: name == "fmin" || name == "fmax"}
			if want == nil {
				f.want = c(name)
			}
			all = append(all, f)
		}
	}
	const both, libdevice = false, true
	add(both, 0, nil, "fabs", "floor", "ceil", "trunc", "rint", "copysign(x,y)")
	add(both, 0, unlessNaN(math.Min), "fmin(x,y)")
	add(both, 0, unlessNaN(math.Max), "fmax(x,y)")
	add(both, 0.5, plain(func(x, y float64) float64 {
		if x <= y {
			return 0
		}
		return x - y
	}), "fdim(x,y)")
	add(both, 0.5, func(x, y, z float64, _ int) exact { return exactly(math.FMA(x, y, z)) }, "fma(x,y,z)", "mad(x,y,z)")
	add(both, 0, plain(func(x, _ float64) float64 {
		if math.IsInf(x, 0) {
			return math.Copysign(0, x)
		}
		return math.Copysign(x-math.Trunc(x), x)
	}), "modf(x,&t)")
	add(both, 0, c("trunc"), "modf(x,&t),t")
	add(both, 0.5, fract(s), "fract(x,&t)")
	add(both, 0, c("floor"), "fract(x,&t),t")
	add(both, 4, nil, "sin", "cos")
	add(!single, 0.5, ldexp, "ldexp(x,n)")
	add(!single, 2, rsqrt, "rsqrt")
	add(!single, 3, nil, "exp", "exp2", "exp10", "log", "log2", "log10")
	add(!single, 4, c("sin"), "sincos(x,&t)")
	add(!single, 4, c("cos"), "sincos(x,&t),t")
	add(!single, 6, nil, "atan2(x,y)")
	add(!single, 16, nil, "pow(x,y)")
	add(!single, 16, powr, "powr(x,y)")
	add(libdevice, 0, nil, "logb", "round", "fmod(x,y)", "remainder(x,y)")
	add(libdevice, 2, nil, "cbrt", "log1p")
	add(libdevice, 3, nil, "expm1")
	add(libdevice, 4, nil, "acos", "asin", "asinh", "cosh", "sinh", "hypot(x,y)")
	add(libdevice, 4, sinpi, "sinpi")
	add(libdevice, 4, func(x, _, _ float64, _ int) exact { return halfTurns(x, 1) }, "cospi")
	add(libdevice, 5, nil, "atan", "atanh", "tan", "tanh")
	add(libdevice, 16, nil, "erf", "erfc", "tgamma")
	add(libdevice, 16, nil, "lgamma") // OpenCL sets no limit; this one holds away from the negative zeros
	all[len(all)-1].within = func(x, _ float64) bool { return !(x < 0 && x > -24) || x == math.Trunc(x) }
	add(libdevice, 0, plain(func(x, _ float64) float64 { m, _ := math.Frexp(x); return m }), "frexp(x,&e)")
	add(libdevice, 0, plain(func(x, _ float64) float64 { _, e := math.Frexp(x); return float64(e) }),
		"frexp(x,&e),REAL(e)")
	add(libdevice, 0.5, plain(func(x, _ float64) float64 { return float64(math.Ilogb(x)) }), "REAL(ilogb(x))")
	add(libdevice, 0, plain(func(x, y float64) float64 {
		if x == y {
			return y
		} else if single {
			return float64(math.Nextafter32(float32(x), float32(y)))
		}
		return math.Nextafter(x, y)
	}), "nextafter(x,y)")
	if single {
		add(both, 3, nil, "sqrt")
		return append(all, roughFunctions()...)
	}
	add(both, 0.5, plain(func(x, _ float64) float64 { return math.Sqrt(x) }), "sqrt")
	add(libdevice, 4, nil, "acosh")
	add(libdevice, 16, func(x, _, _ float64, n int) exact { return pow(x, float64(n)) }, "pown(x,n)")
	return all
}

// roughFunctions are those called half_ and native_. The latter have no limit;
// they are held to that of the former on arguments that are easy.
func roughFunctions() (all []function) {
	for _, r := range []struct {
		call string
		want reference
	}{
		{"sqrt(x)", c("sqrt")}, {"rsqrt(x)", rsqrt},
		{"exp(x)", c("exp")}, {"exp2(x)", c("exp2")}, {"exp10(x)", c("exp10")},
		{"log(x)", c("log")}, {"log2(x)", c("log2")}, {"log10(x)", c("log10")}, {"powr(x,y)", powr},
		{"sin(x)", c("sin")}, {"cos(x)", c("cos")}, {"tan(x)", c("tan")},
		{"recip(x)", plain(func(x, _ float64) float64 { return 1 / x })},
		{"divide(x,y)", plain(func(x, y float64) float64 { return x / y })},
	} {
		half := function{name: "half_" + r.call, call: "half_" + r.call, of: spec.Float, limit: 8192, want: r.want}
		native := half
		native.name, native.call = "native_"+r.call, "native_"+r.call
		native.within = func(x, y float64) bool { return x > 0.1 && x < 0.9 && math.Abs(y) > 0.1 && math.Abs(y) < 8 }
		all = append(all, half, native)
	}
	return all
}

func integerFunctions(s spec.Scalar) (all []function) {
	width := 8 * s.Size()
	value := func(x uint64) *big.Int {
		if s.IsSigned() {
			return big.NewInt(int64(x) << (64 - width) >> (64 - width))
		}
		return new(big.Int).SetUint64(x)
	}
	mask := new(big.Int).SetUint64(math.MaxUint64)
	shifted := func(v *big.Int, by int) uint64 { return v.And(v.Rsh(v, uint(by)), mask).Uint64() }
	high := func(x, y uint64) uint64 { return shifted(new(big.Int).Mul(value(x), value(y)), width) }
	mean := func(x, y uint64, up int64) uint64 {
		v := big.NewInt(up)
		return shifted(v.Add(v.Add(v, value(x)), value(y)), 1)
	}
	add := func(name, call string, want func(x, y, z uint64) uint64) {
		all = append(all, function{name: name, call: cmp.Or(call, name), of: s, wantBits: want})
	}
	add("mul_hi(x,y)", "", func(x, y, _ uint64) uint64 { return high(x, y) })
	add("mad_hi(x,y,z)", "", func(x, y, z uint64) uint64 { return high(x, y) + z })
	add("hadd(x,y)", "", func(x, y, _ uint64) uint64 { return mean(x, y, 0) })
	add("rhadd(x,y)", "", func(x, y, _ uint64) uint64 { return mean(x, y, 1) })
	add("rotate(x,y)", "", func(x, y, _ uint64) uint64 { by := int(y) & (width - 1); return x<<by | x>>(width-by) })
	add("clz(x)", "", func(x, _, _ uint64) uint64 { return uint64(width - bits.Len64(x)) })
	add("popcount(x)", "", func(x, _, _ uint64) uint64 { return uint64(bits.OnesCount64(x)) })
	if width == 32 {
		product := func(x, y uint64) uint64 { return shifted(value(x), 8) * shifted(value(y), 8) }
		add("mul24(x,y)", "mul24(x>>8,y>>8)", func(x, y, _ uint64) uint64 { return product(x, y) })
		add("mad24(x,y,z)", "mad24(x>>8,y>>8,z)", func(x, y, z uint64) uint64 { return product(x, y) + z })
	}
	return all
}
