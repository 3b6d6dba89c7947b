package bench

import (
	"bytes"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// A Sample is one timed execution of a case, by both clocks.
type Sample struct {
	Device, Host time.Duration
	// Untimed is how long restoring the buffers, set-up steps and the flush of a cold launch kept the device busy.
	Untimed time.Duration
}

// Held returns how long the execution kept the device from others. For a short kernel that is many times its own time.
func (s Sample) Held() time.Duration { return max(s.Device, s.Host) + s.Untimed }

// Restore readies buffers that a Check has filled for a timed launch: inout
// buffers get their first content back.
func (b *Bench) Restore() error {
	for i, pristine := range b.pristine {
		if pristine != nil {
			if err := b.buffers[i].CopyFrom(pristine); err != nil {
				return err
			}
		}
	}
	return nil
}

// Time executes the steps once, calling next before each. With cold set, the
// device's caches are flushed before the first that is timed.
func (b *Bench) Time(p device.Program, steps []spec.Step, cold bool, next func(*spec.Step)) (Sample, error) {
	var sum Sample
	b.intact = false
	for i := range steps {
		step := &steps[i]
		if cold && !step.Setup {
			took, err := b.flushCaches()
			if err != nil {
				return Sample{}, err
			}
			sum.Untimed, cold = sum.Untimed+took, false
		}
		next(step)
		start := time.Now()
		stamps, err := p.Launch(step, b.buffers)
		host := time.Since(start)
		if err != nil {
			return Sample{}, err
		}
		if step.Setup {
			sum.Untimed += host
			continue
		}
		elapsed, err := validateTimestamps(stamps, host, b.dev.Info().TimerResolution)
		if err != nil {
			return Sample{}, err
		}
		sum.Device += elapsed
		sum.Host += host
	}
	return sum, nil
}

// validateTimestamps returns the time between the device's two stamps. It returns
// a fault if they are impossible for a launch that took host by the host's clock.
func validateTimestamps(s device.Stamps, host, resolution time.Duration) (time.Duration, error) {
	const remedy = "no time from it can be trusted: use --check-only, or another driver"
	elapsed := time.Duration(s.End - s.Start)
	switch {
	case s.Start == 0 || s.End < s.Start || elapsed < 0:
		return 0, device.Faultf(result.LaunchFailed,
			"the device's timer gave start %d and end %d; %s", s.Start, s.End, remedy)
	case elapsed == 0:
		return 0, device.Faultf(result.LaunchFailed,
			"the launch is too short for the device's timer; give the kernel more work")
	case elapsed > host+host/20+2*resolution:
		return 0, device.Faultf(result.LaunchFailed,
			"the device's timer gave %v for a launch that took %v by the host's clock; %s", elapsed, host, remedy)
	}
	return elapsed, nil
}

// flushSize returns how many bytes to copy to empty a device's caches. A GPU's
// report is of no use: ROCm's runtime gives the size of the first level.
func flushSize(info *device.Info) int {
	size := uint64(256 << 20)
	if info.Kind == spec.CPU {
		size = min(max(info.CacheSize, 32<<20), 512<<20)
	}
	return int(min(size, info.MaxAlloc))
}

// ReadyFlush makes the buffers that a cold launch needs.
func (b *Bench) ReadyFlush() error {
	size := flushSize(b.dev.Info())
	for len(b.flush) < 2 {
		buffer, err := b.dev.Alloc(size, 0)
		if err != nil {
			return err
		}
		b.flush = append(b.flush, buffer)
		// Memory that was never written may be one shared page of zeros.
		if err := buffer.Write(0, bytes.Repeat([]byte{secondPoison}, size)); err != nil {
			return err
		}
	}
	return nil
}

// flushCaches copies one large buffer to another, and returns how long that took.
func (b *Bench) flushCaches() (time.Duration, error) {
	start := time.Now()
	err := b.flush[0].CopyFrom(b.flush[1])
	return time.Since(start), err
}
