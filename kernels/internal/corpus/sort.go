package corpus

import "slices"

func init() { register("sort", kernel{reference: sortKeys}) }

func sortKeys(v *view) {
	y := output[uint32](v, "y")
	copy(y, input[uint32](v, "x"))
	slices.Sort(y)
}
