package corpus

import "testing"

// The hot cell lies in the middle of an edge, and no heat leaves the grid.
func TestStencil3dSpreadsOneHotCell(t *testing.T) {
	r := newTrial("stencil3d").size("nx", 3).size("ny", 2).size("nz", 2).out("next", "float", 12).
		in("heat", "float", []float32{1: 32, 11: 0}).scalar("along_x", "float", float32(0.125)).
		scalar("along_y", "float", float32(0.0625)).scalar("along_z", "float", float32(0.03125))
	wantNear(t, answer[float32](t, r, "next"), 0, 4, 21, 4, 0, 2, 0, 0, 1, 0, 0, 0, 0)
}
