package corpus

import "github.com/clgap/clgap/kernels/internal/parallel"

func init() { register("transpose", kernel{reference: transpose}) }

func transpose(v *view) {
	rows, columns := v.size("rows"), v.size("columns")
	matrix, turned := input[float32](v, "matrix"), output[float32](v, "turned")
	parallel.For(columns, func(column int) {
		for row := range rows {
			turned[column*rows+row] = matrix[row*columns+column]
		}
	})
}
