package corpus

func init() { register("scan", kernel{reference: scan}) }

func scan(v *view) {
	y, totals, running := output[uint32](v, "y"), output[uint32](v, "totals"), output[uint32](v, "running")
	span := len(y) / len(totals)
	var sum uint32
	for i, x := range input[uint32](v, "x") {
		sum += x
		y[i], running[i/span] = sum, sum
		totals[i/span] += x
	}
}
