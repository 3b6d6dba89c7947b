package corpus

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("fir", kernel{reference: fir}) }

func fir(v *view) {
	x, taps, y := v.floats("x"), v.floats("taps"), output[float32](v, "y")
	slices.Reverse(taps)
	parallel.For(len(y), func(i int) { y[i] = float32(floats.Dot(taps, x[i:][:len(taps)])) })
}
