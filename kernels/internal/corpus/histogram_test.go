package corpus

import (
	"slices"
	"testing"

	"github.com/clgap/clgap/internal/spec"
)

func TestHistogramAddsToItsBins(t *testing.T) {
	r := newTrial("histogram").given(spec.InOut, "bins", "uint", [256]uint32{'s': 10, 'z': 1}).
		in("data", "uint4", []byte("mississippi\xff\xff\x00\x00\x00"))
	want := [256]uint32{0: 3, 'i': 4, 'm': 1, 'p': 2, 's': 14, 'z': 1, 255: 2}
	if got := answer[uint32](t, r, "bins"); !slices.Equal(got, want[:]) {
		t.Errorf("got %v, want %v", got, want)
	}
}
