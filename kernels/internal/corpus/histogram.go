package corpus

func init() { register("histogram", kernel{reference: histogram}) }

func histogram(v *view) {
	bins := output[uint32](v, "bins")
	for _, word := range input[uint32](v, "data") {
		for i := range 4 {
			bins[byte(word>>(8*i))]++
		}
	}
}
