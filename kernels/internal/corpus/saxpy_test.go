package corpus

import (
	"testing"

	"github.com/clgap/clgap/internal/spec"
)

func TestSaxpyStopsAtN(t *testing.T) {
	r := newTrial("saxpy").scalar("a", "float", float32(2)).scalar("n", "uint", uint32(2)).
		in("x", "float", []float32{1, 2, 3}).given(spec.InOut, "y", "float", []float32{10, 20, 30})
	wantNear(t, answer[float32](t, r, "y"), 0, 12, 24, 30)
}
