package corpus

import (
	"slices"
	"testing"
)

func TestSortRisesAndKeepsEqualKeys(t *testing.T) {
	r := newTrial("sort").out("y", "uint", 4).in("x", "uint", []uint32{1 << 31, 7, 0, 7})
	if got, want := answer[uint32](t, r, "y"), []uint32{0, 7, 7, 1 << 31}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
