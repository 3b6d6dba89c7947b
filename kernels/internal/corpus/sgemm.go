package corpus

import "github.com/clgap/clgap/kernels/internal/parallel"

func init() { register("sgemm", kernel{reference: sgemm}) }

func sgemm(v *view) {
	n := v.size("n")
	sgemmProduct(output[float32](v, "c"), input[float32](v, "a"), input[float32](v, "b"), n, n)
}

// sgemmProduct sets c to a*b, where all are row-major and b is depth x columns.
func sgemmProduct(c, a, b []float32, columns, depth int) {
	parallel.For(len(c)/columns, func(row int) {
		sums := make([]float64, columns)
		for k, factor := range a[row*depth:][:depth] {
			for column, x := range b[k*columns:][:columns] {
				sums[column] += float64(factor) * float64(x)
			}
		}
		for column, sum := range sums {
			c[row*columns+column] = float32(sum)
		}
	})
}
