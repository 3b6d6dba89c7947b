package measure

import (
	"testing"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
)

func TestWorkersFitTheCard(t *testing.T) {
	for _, c := range []struct {
		vendor             string
		memory             uint64
		contexts, sessions int
	}{
		{"NVIDIA Corporation", 80 << 30, 40, 10},
		{"Advanced Micro Devices, Inc.", 192 << 30, 6, 1},
		{"AMD", 8 << 30, 4, 1},
		{"Intel(R) Corporation", 16 << 30, 8, 2},
	} {
		dev := &device.Info{Kind: spec.GPU, Vendor: c.vendor, Memory: c.memory, MaxAlloc: c.memory / 100 * 85}
		if sessions := NewExecutor(nil, dev).MostSessions(); dev.Contexts() != c.contexts || sessions != c.sessions {
			t.Errorf("%+v: got %d contexts and %d sessions", c, dev.Contexts(), sessions)
		}
	}
}
