package corpus

import (
	"slices"

	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("spmv", kernel{inputs: spmvPattern, reference: spmv}) }

// spmvPattern places the entries of a square band matrix. Each block of rows cuts
// an equal share of them at random, so that lengths are near to geometric, some
// rows are empty, and none is longer than a share.
func spmvPattern(v *view) {
	starts, columns := input[uint32](v, "starts"), input[uint32](v, "columns")
	rows, block, band := len(starts)-1, v.size("block"), v.size("band")
	share := len(columns) / (rows / block)
	random := v.random("pattern")

	for first := 0; first < rows; first += block {
		cuts, base := starts[first:][:block], first/block*share
		cuts[0] = uint32(base)
		for i := 1; i < block; i++ {
			cuts[i] = uint32(base + random.IntN(share+1))
		}
		slices.Sort(cuts)
	}
	starts[rows] = uint32(len(columns))

	// One entry falls in each equal part of the band, so columns rise strictly.
	for row := range rows {
		entries := columns[starts[row]:starts[row+1]]
		left, part := min(max(row-band/2, 0), rows-band), band/max(len(entries), 1)
		for i := range entries {
			entries[i] = uint32(left + i*part + random.IntN(part))
		}
	}
}

func spmv(v *view) {
	starts, columns := input[uint32](v, "starts"), input[uint32](v, "columns")
	values, x, y := input[float32](v, "values"), input[float32](v, "x"), output[float32](v, "y")
	parallel.For(len(y), func(row int) {
		var sum float64
		for i := starts[row]; i < starts[row+1]; i++ {
			sum += float64(values[i]) * float64(x[columns[i]])
		}
		y[row] = float32(sum)
	})
}
