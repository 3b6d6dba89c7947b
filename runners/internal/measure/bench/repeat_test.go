package bench

import (
	"bytes"
	"encoding/binary"
	"testing"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime/emulator"
	"github.com/clgap/clgap/suite/result"
)

// withOutput returns a bench whose one buffer should hold count times 1.0, and a function that makes a kernel
// which writes a float with other bits everywhere.
func withOutput(t testing.TB, count int) (*Bench, func(bits uint32) Launcher) {
	dev, err := emulator.Open("gfx942")
	if err != nil {
		t.Fatal(err)
	}
	all := func(bits uint32) []byte { return bytes.Repeat(binary.LittleEndian.AppendUint32(nil, bits), count) }
	float, _ := spec.ParseType("float")
	b, err := New(dev, []spec.Data{
		{Name: "y", Type: float, Count: count, Access: spec.Out, Want: all(one), Check: spec.Tolerance{Default: true}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return b, func(bits uint32) Launcher {
		output := all(bits)
		return func(buffers []device.Buffer) error { return buffers[0].Write(0, output) }
	}
}

const one = 0x3f800000

func TestAnOutputThatWasSeenBeforeGetsItsOwnVerdict(t *testing.T) {
	b, writing := withOutput(t, 8)
	for range 2 {
		for _, ulps := range []uint32{1, 1 << 20, 2} {
			check, err := b.Check(writing(one + ulps))
			if check.MaxULPError != uint64(ulps) || device.Ended(err, result.Wrong) != (ulps > 2) {
				t.Errorf("%d ULP off gave %+v and %v", ulps, check, err)
			}
		}
	}
}

// BenchmarkRepeatedOutput gives the time of a check whose output was seen before, over that of the first.
func BenchmarkRepeatedOutput(b *testing.B) {
	bench, writing := withOutput(b, 1<<24)
	var took [2]time.Duration
	for bits := uint32(one + 1); b.Loop(); bits++ {
		launch := writing(bits)
		for i := range took {
			start := time.Now()
			if _, err := bench.Check(launch); err != nil {
				b.Fatal(err)
			}
			took[i] += time.Since(start)
		}
	}
	b.ReportMetric(took[1].Seconds()/took[0].Seconds(), "ratio")
}
