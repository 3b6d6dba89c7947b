package corpus

import "testing"

func TestGemmTiledWithThreeDifferentSides(t *testing.T) {
	r := newTrial("gemm_tiled").size("columns", 3).size("depth", 2).out("c", "float", 12).
		in("a", "float", []float32{1, 0, 0, 1, 1, 1, 10, -1}).in("b", "float", []float32{1, 2, 3, 4, 5, 6})
	wantNear(t, answer[float32](t, r, "c"), 0, 1, 2, 3, 4, 5, 6, 5, 7, 9, 6, 15, 24)
}
