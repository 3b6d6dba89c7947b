package corpus

import "github.com/clgap/clgap/kernels/internal/parallel"

func init() { register("sgemm", kernel{reference: sgemm}) }

func sgemm(v *view) {
	n := v.size("n")
	a, b, c := input[float32](v, "a"), input[float32](v, "b"), output[float32](v, "c")
	parallel.For(n, func(row int) {
		sums := make([]float64, n)
		for k, factor := range a[row*n:][:n] {
			for column, x := range b[k*n:][:n] {
				sums[column] += float64(factor) * float64(x)
			}
		}
		for column, sum := range sums {
			c[row*n+column] = float32(sum)
		}
	})
}
