package corpus

import "github.com/clgap/clgap/kernels/internal/parallel"

func init() { register("stencil3d", kernel{reference: stencil3d}) }

// stencil3d adds to each cell what flows in through its faces.
func stencil3d(v *view) {
	heat, next := input[float32](v, "heat"), output[float32](v, "next")
	nx, ny, nz := v.size("nx"), v.size("ny"), v.size("nz")
	axes := [...]struct {
		cells, stride int
		rate          float64
	}{
		{nx, 1, float64(scalar[float32](v, "along_x"))},
		{ny, nx, float64(scalar[float32](v, "along_y"))},
		{nz, nx * ny, float64(scalar[float32](v, "along_z"))},
	}
	parallel.For(ny*nz, func(line int) {
		at := [...]int{0, line % ny, line / ny}
		for at[0] = range nx {
			i := line*nx + at[0]
			here, inflow := float64(heat[i]), 0.0
			for d := range axes {
				axis := &axes[d]
				if at[d] > 0 {
					inflow += axis.rate * (float64(heat[i-axis.stride]) - here)
				}
				if at[d]+1 < axis.cells {
					inflow += axis.rate * (float64(heat[i+axis.stride]) - here)
				}
			}
			next[i] = float32(here + inflow)
		}
	})
}
