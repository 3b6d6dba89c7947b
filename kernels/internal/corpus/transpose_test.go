package corpus

import "testing"

func TestTransposeOfAWideMatrix(t *testing.T) {
	r := newTrial("transpose").size("rows", 2).size("columns", 3).out("turned", "float", 6).
		in("matrix", "float", []float32{1, 2, 3, 4, 5, 6})
	wantNear(t, answer[float32](t, r, "turned"), 0, 1, 4, 2, 5, 3, 6)
}
