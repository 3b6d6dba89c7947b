package corpus

import "github.com/clgap/clgap/kernels/internal/parallel"

func init() { register("collatz", kernel{reference: collatz}) }

func collatz(v *view) {
	first, lengths, peaks := scalar[uint32](v, "first"), output[uint32](v, "lengths"), output[uint64](v, "peaks")
	parallel.For(len(lengths), func(i int) {
		steps, peak := uint32(0), uint64(1)
		for x := uint64(first) + uint64(i); x > 1; steps++ {
			peak = max(peak, x)
			if x%2 == 0 {
				x /= 2
			} else {
				x = 3*x + 1
			}
		}
		lengths[i], peaks[i] = steps, peak
	})
}
