package corpus

import (
	"math"

	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("kepler", kernel{reference: kepler}) }

func kepler(v *view) {
	axis, eccentricity := input[float64](v, "axis"), input[float64](v, "eccentricity")
	phase, drag := input[float64](v, "phase"), input[float64](v, "drag")
	time, position := scalar[float64](v, "time"), output[float64](v, "position")
	parallel.For(len(axis), func(i int) {
		a, e := axis[i]/math.Exp(drag[i]*time), eccentricity[i]
		sine, cosine := math.Sincos(keplerAnomaly(phase[i]+time/math.Sqrt(a*a*a), e))
		position[2*i], position[2*i+1] = a*(cosine-e), a*math.Sqrt((1-e)*(1+e))*sine
	})
}

// keplerAnomaly solves E - e sin E = mean by bisection: E is within e of mean.
func keplerAnomaly(mean, e float64) float64 {
	lead := 0.0
	for step := e / 2; step > 0x1p-54; step /= 2 {
		lead += math.Copysign(step, e*math.Sin(mean+lead)-lead)
	}
	return mean + lead
}
