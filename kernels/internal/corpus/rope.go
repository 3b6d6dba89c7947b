package corpus

import (
	"math"
	"math/cmplx"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("rope", kernel{reference: rope}) }

// rope takes each pair for a complex number.
func rope(v *view) {
	pairs, heads, base := v.size("pairs"), v.size("heads"), float64(scalar[float32](v, "base"))
	x, turned := v.floats("x"), output[uint16](v, "x")
	parallel.For(len(x)/2, func(i int) {
		angle := float64(i/pairs/heads) / math.Pow(base, float64(i%pairs)/float64(pairs))
		z := complex(x[2*i], x[2*i+1]) * cmplx.Rect(1, angle)
		turned[2*i], turned[2*i+1] = uint16(spec.Half.FloatBits(real(z))), uint16(spec.Half.FloatBits(imag(z)))
	})
}
