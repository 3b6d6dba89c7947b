package corpus

func init() { register("warpscan", kernel{reference: warpscan}) }

func warpscan(v *view) {
	columns, sums := v.size("columns"), output[int32](v, "sums")
	for i, value := range input[int32](v, "x") {
		if sums[i] = value; i%columns > 0 {
			sums[i] += sums[i-1]
		}
	}
}
