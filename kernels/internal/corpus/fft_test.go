package corpus

import "testing"

// The first signal is 1, 2, 3, 4, and the second turns once against the clock.
func TestFftIsForwardAndUnscaled(t *testing.T) {
	r := newTrial("fft").size("points", 4).out("spectrum", "float2", 8).
		in("signal", "float2", []float32{1, 0, 2, 0, 3, 0, 4, 0, 1, 0, 0, 1, -1, 0, 0, -1})
	wantNear(t, answer[float32](t, r, "spectrum"), 1e-6, 10, 0, -2, 2, -2, 0, -2, -2, 0, 0, 4, 0, 0, 0, 0, 0)
}
