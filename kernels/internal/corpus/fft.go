package corpus

import (
	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("fft", kernel{reference: fft}) }

func fft(v *view) {
	points := v.size("points")
	signal, spectrum := input[float32](v, "signal"), output[float32](v, "spectrum")
	parallel.For(len(signal)/(2*points), func(transform int) {
		from, to := signal[2*points*transform:], spectrum[2*points*transform:]
		values := make([]complex128, points)
		for i := range values {
			values[i] = complex(float64(from[2*i]), float64(from[2*i+1]))
		}
		for i, z := range fourier.CoefficientsRadix2(values) {
			to[2*i], to[2*i+1] = float32(real(z)), float32(imag(z))
		}
	})
}
