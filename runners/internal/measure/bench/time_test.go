package bench

import (
	"strings"
	"testing"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
)

func TestValidateTimestamps(t *testing.T) {
	for _, c := range []struct {
		start, end uint64
		refusal    string
	}{
		{1000, 51_000, ""},
		{0, 0, "gave start 0 and end 0"},
		{0, 5000, "gave start 0 and end 5000"},
		{9000, 8000, "gave start 9000 and end 8000"},
		{7000, 7000, "too short for the device's timer"},
		{1000, 5_001_000, "gave 5ms for a launch that took 100µs"},
	} {
		stamps := device.Stamps{Start: c.start, End: c.end}
		elapsed, err := validateTimestamps(stamps, 100*time.Microsecond, time.Microsecond)
		if c.refusal == "" && (err != nil || elapsed != 50*time.Microsecond) {
			t.Errorf("%+v: got %v, %v", c, elapsed, err)
		}
		if c.refusal != "" && (device.AsFault(err) == nil || !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestFlushSize(t *testing.T) {
	for want, info := range map[int]device.Info{
		256 << 20: {Kind: spec.GPU, CacheSize: 16 << 10, MaxAlloc: 1 << 35},
		128 << 20: {Kind: spec.GPU, MaxAlloc: 128 << 20},
		96 << 20:  {Kind: spec.CPU, CacheSize: 96 << 20, MaxAlloc: 1 << 35},
		32 << 20:  {Kind: spec.CPU, MaxAlloc: 1 << 35},
	} {
		if got := flushSize(&info); got != want {
			t.Errorf("%+v: got %d, want %d", info, got, want)
		}
	}
}
