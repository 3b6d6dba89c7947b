package corpus

import (
	"math"
	"testing"
)

func TestTranscendentalAtKnownPoints(t *testing.T) {
	at := func(x, y float32, samples uint32) []float32 {
		r := newTrial("transcendental").out("means", "float4", 1).in("x", "float", x).in("y", "float", y).
			scalar("samples", "uint", samples)
		return answer[float32](t, r, "means")
	}
	const sin2, tanh1, erf1 = 0.9092974, 0.7615942, 0.8427008
	wantNear(t, at(1, 1, 1), 3e-7, sin2/2+math.Pi/4, 3, tanh1+erf1, 1)
	// The mean over (2, -1) and (2.125, -1.125), by the C library.
	wantNear(t, at(2, -1, 2), 3e-7, -0.0463067, 0.9433878, 0.1024057, 0.0237105)
}
