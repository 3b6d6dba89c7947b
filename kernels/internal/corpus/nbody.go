package corpus

import (
	"math"

	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("nbody", kernel{reference: nbody}) }

func nbody(v *view) {
	bodies, field := input[float32](v, "bodies"), output[float32](v, "field")
	softening2, gravity := float64(scalar[float32](v, "softening2")), float64(scalar[float32](v, "gravity"))

	type body struct{ x, y, z, mass float64 }
	at := func(i int) body {
		b := bodies[4*i:]
		return body{float64(b[0]), float64(b[1]), float64(b[2]), float64(b[3])}
	}
	sources := make([]body, scalar[uint32](v, "sources"))
	for i := range sources {
		sources[i] = at(i)
	}
	parallel.For(len(bodies)/4, func(i int) {
		self := at(i)
		var ax, ay, az, potential float64
		for _, other := range sources {
			dx, dy, dz := other.x-self.x, other.y-self.y, other.z-self.z
			r2 := dx*dx + dy*dy + dz*dz + softening2
			pull := other.mass / (r2 * math.Sqrt(r2))
			ax, ay, az, potential = ax+pull*dx, ay+pull*dy, az+pull*dz, potential+pull*r2
		}
		for lane, sum := range [...]float64{ax, ay, az, potential} {
			field[4*i+lane] = float32(gravity * sum)
		}
	})
}
