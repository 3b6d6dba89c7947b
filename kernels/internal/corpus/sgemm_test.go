package corpus

import "testing"

func TestSgemmIsRowMajor(t *testing.T) {
	r := newTrial("sgemm").size("n", 2).out("c", "float", 4).
		in("a", "float", []float32{1, 2, 3, 4}).in("b", "float", []float32{5, 6, 7, 8})
	wantNear(t, answer[float32](t, r, "c"), 0, 19, 22, 43, 50)
}
