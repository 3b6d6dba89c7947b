package corpus

import "testing"

// A correlation would give the filter back to front.
func TestConv2dOfAnImpulseIsTheFilter(t *testing.T) {
	r := newTrial("conv2d").size("width", 3).size("taps", 2).out("result", "float", 6).
		in("filter", "float", []float32{1, 2, 3, 4}).
		in("image", "float", []float32{0, 0, 0, 0, 0, 10, 0, 0, 0, 0, 0, 0})
	wantNear(t, answer[float32](t, r, "result"), 0, 10, 20, 0, 30, 40, 0)
}
