package corpus

func init() { register("reduction", kernel{reference: reduction}) }

func reduction(v *view) {
	x, y, sums := input[float32](v, "x"), input[float32](v, "y"), output[float32](v, "sums")
	block := len(x) / len(sums)
	for group := range sums {
		var sum float64
		for i := group * block; i < (group+1)*block; i++ {
			sum += float64(x[i]) * float64(y[i])
		}
		sums[group] = float32(sum)
	}
}
