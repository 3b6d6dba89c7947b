package corpus

import "testing"

func TestReductionSumsEachBlock(t *testing.T) {
	r := newTrial("reduction").out("sums", "float", 2).
		in("x", "float", []float32{1, 2, 3, 4}).in("y", "float", []float32{5, 6, 7, 8})
	wantNear(t, answer[float32](t, r, "sums"), 0, 17, 53)
}
