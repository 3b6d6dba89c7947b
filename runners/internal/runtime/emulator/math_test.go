package emulator_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/clgap/clgap/internal/spec"
)

// A precision is an OpenCL float type. Its values travel as doubles.
type precision struct {
	name                 string
	digits, least, above int // the exponents of the least denormal and of infinity
	round                func(float64) float64
}

var precisions = []precision{
	{"half", 11, -24, 16, func(x float64) float64 { return float64(float16.Fromfloat32(float32(x)).Float32()) }},
	{"float", 24, -149, 128, func(x float64) float64 { return float64(float32(x)) }},
	{"double", 53, -1074, 1024, func(x float64) float64 { return x }},
}

// sample returns numbers of every size, with many at the ends of the range.
func (p precision) sample(r *rand.Rand) float64 {
	if r.IntN(16) == 0 {
		return []float64{0, math.Inf(1), math.Inf(-1), math.NaN(), 1, -1}[r.IntN(6)]
	}
	exponent := []int{
		r.IntN(8) - 4, p.least + r.IntN(p.above-p.least), p.least + r.IntN(2*p.digits), p.above - 1 - r.IntN(4),
	}[r.IntN(4)]
	return p.round(math.Ldexp((1+r.Float64())*float64(r.IntN(2)*2-1), exponent))
}

func (p precision) near(got, want, ulps float64) bool {
	if want = p.round(want); got == want || math.IsNaN(want) {
		return math.IsNaN(got) == math.IsNaN(want)
	}
	_, exponent := math.Frexp(want)
	if want == 0 {
		exponent = p.least
	}
	return math.Abs(got-want) <= ulps*math.Ldexp(1, max(exponent-p.digits, p.least))
}

var mathFunctions = []struct {
	call string
	ulps float64
	want func(x, y float64) float64
}{
	{"x / y", 0, func(x, y float64) float64 { return x / y }},
	{"x * y", 0, func(x, y float64) float64 { return x * y }},
	{"x - y", 0, func(x, y float64) float64 { return x - y }},
	{"sqrt(x)", 3, func(x, _ float64) float64 { return math.Sqrt(x) }},
	{"rsqrt(x)", 3, func(x, _ float64) float64 { return 1 / math.Sqrt(x) }},
	{"cbrt(x)", 3, func(x, _ float64) float64 { return math.Cbrt(x) }},
	{"2 + sin(x)", 4, func(x, _ float64) float64 { return 2 + math.Sin(x) }}, // Go's is inexact near its zeros
	{"exp2(x)", 4, func(x, _ float64) float64 { return math.Exp2(x) }},
	{"log1p(x)", 3, func(x, _ float64) float64 { return math.Log1p(x) }},
	{"atan(x)", 6, func(x, _ float64) float64 { return math.Atan(x) }},
	{"hypot(x, y)", 5, math.Hypot},
	{"fmod(x, y)", 0, math.Mod},
	{"rint(x)", 0, func(x, _ float64) float64 { return math.RoundToEven(x) }},
	{"logb(x)", 0, func(x, _ float64) float64 { return math.Logb(x) }},
}

// The generated kernels keep to moderate numbers, and PoCL has no half.
func TestMathHoldsOverTheWholeRange(t *testing.T) {
	source := "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
	for _, p := range precisions {
		source += fmt.Sprintf("kernel void k_%[1]s(global double *out, global double2 *in) {\n"+
			"size_t i = get_global_id(0); %[1]s x = in[i].x, y = in[i].y; out += i * %d;\n", p.name, len(mathFunctions))
		for _, f := range mathFunctions {
			source += "*out++ = " + f.call + ";\n"
		}
		source += "}\n"
	}
	const exact = "-O2 -cl-fp32-correctly-rounded-divide-sqrt"
	eachBuild(t, []build{
		{"gfx803", "clang-19", exact}, {"gfx942", "clang-22", exact},
	}, func(t *testing.T, b build) {
		program := b.load(t, source)
		for _, p := range precisions {
			// gfx803 flushes denormal floats, unless told otherwise.
			p.check(t, program, p.name == "float" && strings.HasPrefix(b.processor, "gfx8"))
		}
	})
}

func (p precision) check(t *testing.T, program loaded, flushed bool) {
	const items = 2048
	denormal := func(x float64) bool { return flushed && x != 0 && math.Abs(x) < math.Ldexp(1, p.least+p.digits) }
	r := rand.New(rand.NewPCG(3, 4))
	in, out := make([]float64, 2*items), make([]float64, items*len(mathFunctions))
	for i := range in {
		if in[i] = p.sample(r); denormal(in[i]) {
			in[i] = 0
		}
	}
	must(t, program.run(t, spec.Step{Entry: "k_" + p.name, Global: []int{items}}, out, in))
	for j, f := range mathFunctions {
		for i := range items {
			x, y, got := in[2*i], in[2*i+1], out[i*len(mathFunctions)+j]
			if want := f.want(x, y); !p.near(got, want, f.ulps) && (!denormal(want) || got != 0) {
				t.Errorf("%s %s with x = %x, y = %x is %x, want %x", p.name, f.call, x, y, got, p.round(want))
				break
			}
		}
	}
}
