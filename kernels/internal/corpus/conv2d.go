package corpus

import "github.com/clgap/clgap/kernels/internal/parallel"

func init() { register("conv2d", kernel{reference: conv2d}) }

func conv2d(v *view) {
	width, taps := v.size("width"), v.size("taps")
	image, filter, result := input[float32](v, "image"), input[float32](v, "filter"), output[float32](v, "result")
	border := taps - 1
	parallel.For(len(result)/width, func(y int) {
		sums := make([]float64, width)
		for i, weight := range filter {
			shifted := image[(y+border-i/taps)*(width+border)+border-i%taps:]
			for x, pixel := range shifted[:width] {
				sums[x] += float64(weight) * float64(pixel)
			}
		}
		for x, sum := range sums {
			result[y*width+x] = float32(sum)
		}
	})
}
