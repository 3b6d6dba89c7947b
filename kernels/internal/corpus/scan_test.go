package corpus

import (
	"math"
	"slices"
	"testing"
)

func TestScanIsInclusiveAndWraps(t *testing.T) {
	r := newTrial("scan").out("y", "uint", 4).out("totals", "uint", 2).out("running", "uint", 2).
		in("x", "uint", []uint32{3, 1, 4, math.MaxUint32})
	for name, want := range map[string][]uint32{"y": {3, 4, 8, 7}, "totals": {4, 3}, "running": {4, 7}} {
		if got := answer[uint32](t, r, name); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
