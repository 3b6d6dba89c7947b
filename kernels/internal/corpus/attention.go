package corpus

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("attention", kernel{reference: attention}) }

// attention follows the definition: a softmax over each query's scores with the keys up to its own.
func attention(v *view) {
	length, dim := v.size("length"), v.size("dim")
	queries, keys, values, out := v.floats("queries"), v.floats("keys"), v.floats("values"), output[float32](v, "out")
	parallel.For(len(out)/dim, func(row int) {
		sums, total := make([]float64, dim), 0.0
		for j := row - row%length; j <= row; j++ {
			weight := math.Exp(floats.Dot(queries[row*dim:][:dim], keys[j*dim:][:dim]) / math.Sqrt(float64(dim)))
			floats.AddScaled(sums, weight, values[j*dim:][:dim])
			total += weight
		}
		for d, sum := range sums {
			out[row*dim+d] = float32(sum / total)
		}
	})
}
