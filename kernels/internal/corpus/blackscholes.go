package corpus

import (
	"math"

	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("blackscholes", kernel{reference: blackscholes}) }

func blackscholes(v *view) {
	spot, strike, years := input[float32](v, "spot"), input[float32](v, "strike"), input[float32](v, "years")
	call, put := output[float32](v, "call"), output[float32](v, "put")
	rate, volatility := float64(scalar[float32](v, "rate")), float64(scalar[float32](v, "volatility"))
	legs := scalar[uint32](v, "legs")
	normal := func(d float64) float64 { return math.Erfc(-d/math.Sqrt2) / 2 }

	parallel.For(len(spot), func(i int) {
		var calls, puts float64
		for leg := range legs {
			s, k, t := float64(spot[i]), float64(strike[i])+float64(leg), float64(years[i])+float64(leg)/4
			discounted, spread := k*math.Exp(-rate*t), volatility*math.Sqrt(t)
			middle := math.Log(s/discounted) / spread
			price := s*normal(middle+spread/2) - discounted*normal(middle-spread/2)
			calls += price
			puts += price + discounted - s // put-call parity
		}
		call[i], put[i] = float32(calls/float64(legs)), float32(puts/float64(legs))
	})
}
