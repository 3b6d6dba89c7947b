package corpus

import "testing"

// The bodies lie 3 apart, which a softening of 4 makes 5. Only the first pulls.
func TestNbodyWithOneSource(t *testing.T) {
	r := newTrial("nbody").out("field", "float4", 2).in("bodies", "float4", []float32{0, 0, 0, 125, 1, -2, 2, 7}).
		scalar("sources", "uint", uint32(1)).scalar("softening2", "float", float32(16)).
		scalar("gravity", "float", float32(2))
	wantNear(t, answer[float32](t, r, "field"), 1e-6, 0, 0, 0, 62.5, -2, 4, -4, 50)
}
