package corpus

func init() { register("saxpy", kernel{reference: saxpy}) }

func saxpy(v *view) {
	a := float64(scalar[float32](v, "a"))
	x, y := input[float32](v, "x"), output[float32](v, "y")
	for i := range scalar[uint32](v, "n") {
		y[i] = float32(a*float64(x[i]) + float64(y[i]))
	}
}
