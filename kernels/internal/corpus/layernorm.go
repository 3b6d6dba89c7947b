package corpus

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("layernorm", kernel{reference: layernorm}) }

func layernorm(v *view) {
	x, gain, bias, y := v.floats("x"), v.floats("gain"), v.floats("bias"), output[uint16](v, "y")
	parallel.For(len(x)/len(gain), func(row int) {
		values := x[row*len(gain):][:len(gain)]
		mean, variance := stat.PopMeanVariance(values, nil)
		for i, value := range values {
			y[row*len(gain)+i] = uint16(spec.BFloat.FloatBits((value-mean)/math.Sqrt(variance+1e-5)*gain[i] + bias[i]))
		}
	})
}
