package corpus

import "github.com/clgap/clgap/kernels/internal/parallel"

func init() { register("qgemv", kernel{reference: qgemv}) }

func qgemv(v *view) {
	weights, scales, x, y := input[uint32](v, "weights"), v.floats("scales"), v.floats("x"), output[float32](v, "y")
	parallel.For(len(y), func(row int) {
		sum := 0.0
		for column, value := range x {
			at := row*len(x) + column
			sum += (float64(weights[at/8]>>(at%8*4)&15) - 8) * scales[at/128] * value
		}
		y[row] = float32(sum)
	})
}
