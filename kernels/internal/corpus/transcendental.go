package corpus

import (
	"math"

	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("transcendental", kernel{reference: transcendental}) }

func transcendental(v *view) {
	x, y, means := input[float32](v, "x"), input[float32](v, "y"), output[float32](v, "means")
	samples := scalar[uint32](v, "samples")
	parallel.For(len(x), func(i int) {
		var sums [4]float64
		for sample := range samples {
			// The points are float32 by definition. The shift is exact, so every device gets the same ones.
			shift := float32(sample) / 8
			a, b := float64(x[i]+shift), float64(y[i]-shift)
			sums[0] += math.Sin(a)*math.Cos(b) + math.Atan2(b, a)
			sums[1] += math.Pow(a, b) + math.Exp2(b)
			sums[2] += math.Tanh(a) + math.Erf(b)
			sums[3] += math.Log2(a) + math.Cbrt(b)
		}
		for lane, sum := range sums {
			means[4*i+lane] = float32(sum / float64(samples))
		}
	})
}
