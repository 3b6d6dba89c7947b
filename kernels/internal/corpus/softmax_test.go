package corpus

import (
	"math"
	"testing"
)

func TestSoftmaxTreatsEachRowAlone(t *testing.T) {
	r := newTrial("softmax").size("columns", 3).out("shares", "float", 6).
		in("logits", "float", []float32{0, math.Ln2, 2 * math.Ln2, 100, 100, -100})
	wantNear(t, answer[float32](t, r, "shares"), 1e-7, 1.0/7, 2.0/7, 4.0/7, 0.5, 0.5, 0)
}
