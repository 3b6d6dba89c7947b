package emulator_test

import (
	"fmt"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

func (g *generator) exactStatement() {
	t := g.floatType()
	g.store(t, g.exact(t, 1+g.IntN(2)), 0)
}

// exact writes correctly rounded operations on tame numbers. Up to a depth of
// two they stay finite and normal.
func (g *generator) exact(t typ, depth int) string {
	if depth == 0 {
		if g.oneIn(5) {
			return g.let(t, "%s", t.splat(fmt.Sprintf("%xf", pick(g, 0.5, 1, -2, 4, float32(g.tameNumber())))))
		}
		return g.tame(t)
	}
	operand := func() string {
		return fmt.Sprintf(pick(g, "%s", "%s", "%s", "(-%s)", "fabs(%s)"), g.exact(t, g.IntN(depth)))
	}
	switch g.IntN(9) {
	case 0, 1, 2:
		return g.let(t, "%s %s %s", g.exact(t, depth-1), pick(g, "+", "-", "*"), operand())
	case 3:
		return g.let(t, "fma(%s, %s, %s)", operand(), operand(), operand())
	case 4:
		return g.let(t, "%s(%s)", pick(g, "floor", "ceil", "trunc", "rint", "round"), operand())
	case 5:
		// Adding zero settles the sign of a zero, which these leave open.
		call := pick(g, "fmin(%s, %s)", "fmax(%s, %s)", "fdim(%s, %s)", "step(%s, %s)",
			"fmax(fmin(%s, %s), "+t.splat(-1.5)+")", "clamp(%s * %s, "+t.splat(0)+", "+t.splat(1)+")")
		return g.let(t, call+" + 0", operand(), operand())
	case 6:
		return g.let(t, "%s %s %s ? %s : %s", operand(), g.comparison(), operand(), operand(), operand())
	case 7:
		return g.let(t, "ldexp(%s, %s >> 29)", operand(), g.integer(t.of(spec.Int), 0))
	default:
		return g.swizzle(t, g.tame)
	}
}

// A function is a math builtin with the error that OpenCL C allows it. In its
// call, X and Y are tame, W is wild, and N is a small int.
type function struct {
	call string
	ulp  uint64
}

var functions = []function{
	{"X / Y", 3}, {"X / Y", 3}, {"1 / X", 3}, {"sqrt(fabs(W))", 3}, {"sqrt(X)", 3}, {"rsqrt(fabs(X))", 2},
	{"cbrt(X)", 2},
	{"sin(X)", 4}, {"cos(X)", 4}, {"tan(X)", 5}, {"sin(W)", 4}, {"cos(W)", 4}, {"sinpi(X)", 4}, {"cospi(X)", 4},
	{"asin(X / 128)", 4}, {"acos(X / 128)", 4}, {"atan(W)", 5}, {"atan2(X, Y)", 6},
	{"sinh(X / 2)", 4}, {"cosh(X / 2)", 4}, {"tanh(X)", 5}, {"asinh(X)", 4}, {"acosh(fabs(X) + 1)", 4},
	{"atanh(X / 128)", 5},
	{"exp(X)", 3}, {"exp(W)", 3}, {"exp2(X)", 3}, {"exp10(X / 4)", 3}, {"expm1(X / 2)", 3},
	{"log(W)", 3}, {"log(fabs(X))", 3}, {"log2(fabs(W))", 3}, {"log10(fabs(X))", 3}, {"log1p(fabs(X))", 2},
	{"pow(fabs(X), Y / 8)", 16}, {"pown(X, N)", 16}, {"powr(fabs(X) + 1, Y / 8)", 16}, {"rootn(fabs(X), N | 1)", 16},
	{"hypot(X, Y)", 4}, {"erf(X / 16)", 16}, {"erfc(X / 16)", 16}, {"tgamma(fabs(X) / 8 + 1)", 16},
	{"fmod(X, Y)", 0}, {"remainder(X, Y)", 0}, {"logb(X)", 0},
}

func (g *generator) mathStatement() {
	t := typ{pick(g, spec.Float, spec.Double), pick(g, 1, 1, 1, 2)}
	f := pick(g, functions...)
	call := f.call
	// A division by a power of two is written as the product that it is, which is exact.
	for _, n := range []int{128, 16, 8, 4, 2} {
		call = strings.ReplaceAll(call, fmt.Sprint(" / ", n), fmt.Sprintf(" * %xf", 1/float32(n)))
	}
	for _, operand := range []struct {
		letter string
		write  func(typ) string
	}{
		{"X", g.tame}, {"Y", g.tame}, {"W", g.wild},
		{"N", func(t typ) string { return "(" + g.integer(t.of(spec.Int), 0) + " >> 28)" }},
	} {
		if strings.Contains(call, operand.letter) {
			call = strings.ReplaceAll(call, operand.letter, operand.write(t))
		}
	}
	g.store(t, g.let(t, "%s", call), 2*f.ulp) // the devices may err to opposite sides
}

// specialStatement works on infinities, NaNs and numbers of any size.
func (g *generator) specialStatement() {
	t := g.floatType()
	truth := t.signed()
	if t.lanes == 1 {
		truth.Scalar = spec.Int
	}
	a := g.wild(t)
	switch g.IntN(6) {
	case 0:
		g.store(truth, g.let(truth, "%s(%s)", pick(g, "isnan", "isinf", "isfinite", "isnormal", "signbit"), a), 0)
	case 1:
		g.store(truth, g.let(truth, "%s(%s %s %s)", pick(g, "", "!"), a, g.comparison(), g.wild(t)), 0)
	case 2:
		name := pick(g, "isordered", "isunordered", "islessgreater")
		g.store(truth, g.let(truth, "%s(%s, %s)", name, a, g.wild(t)), 0)
	case 3:
		form := pick(g, "%s + %s", "%s - %s", "%s * %s", "copysign(%s, %s)", "fmin(%s, %s) + 0", "fmax(%s, %s) + 0")
		g.store(t, g.let(t, form, a, g.wild(t)), 0)
	case 4:
		g.store(t, g.let(t, "%s(%s)", pick(g, "floor", "ceil", "trunc", "rint"), a), 0)
	default:
		exponent := g.let(t.of(spec.Int), "0")
		g.store(t, g.let(t, "frexp(%s, &%s)", g.tame(t), exponent), 0)
		g.store(t.of(spec.Int), exponent, 0)
	}
}

func (g *generator) rounding() string { return pick(g, "", "", "_rte", "_rtz", "_rtp", "_rtn") }

func (g *generator) conversionStatement() {
	float := g.floatType()
	integer := float.of(g.integerScalar())
	switch g.IntN(6) {
	case 0, 1:
		g.store(float, g.let(float, "convert_%s%s(%s)", float, g.rounding(), g.integer(integer, g.IntN(2))), 0)
	case 2:
		// The specification's result for a NaN is zero, but not every library gives it.
		value := g.let(float, "isnan(%[1]s) ? %s : %[1]s", g.wild(float), float.splat(0))
		g.store(integer, g.let(integer, "convert_%s_sat%s(%s)", integer, g.rounding(), value), 0)
	case 3, 4:
		value := g.tame(float)
		if !integer.IsSigned() {
			value = "fabs(" + value + ")"
		}
		// Scaled to half of the integer's range at most.
		g.store(integer, g.let(integer, "convert_%s%s(%s * 0x1p%df)", integer, g.rounding(), value,
			g.IntN(integer.bits()-7)-1), 0)
	default:
		if other := float.of(spec.Double); float.Scalar == spec.Float {
			g.store(float, g.let(float, "convert_%s%s(%s)", float, g.rounding(), g.exact(other, 1)), 0)
		} else {
			g.store(float, g.let(float, "%s", float.from(g.wild(float.of(spec.Float)))), 0)
		}
	}
}

func (g *generator) halfStatement() {
	t := g.floatType()
	value := g.tame(t)
	g.line("vstore_half%s%s(%s, id, %s);", t.width(), g.rounding(), value,
		g.reserve(t.of(spec.Half), g.items, value, 0))
	t.Scalar = spec.Float
	g.store(t, g.let(t, "vload_half%s((id + %d) %% 128, (global const half *)integers)", t.width(), g.IntN(128)), 0)
}
