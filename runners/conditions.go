package runners

import (
	"context"
	"fmt"
	"sync"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/measure/devicelock"
	"github.com/clgap/clgap/runners/internal/measure/sampling"
	"github.com/clgap/clgap/runners/internal/measure/sensors"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/worker"
)

// OnWait sets who is told, once, that another clgap keeps this one waiting.
func (ds Devices) OnWait(tell func(note string)) { ds[0].onWait = tell }

// occupy waits for the device, to time alone or to check in company. If other
// processes cannot be kept off it, the work goes on, and warnings say so.
func (s *session) occupy(ctx context.Context, alone bool) (leave func(), warnings []string, err error) {
	enter, exit := s.gate.RLock, s.gate.RUnlock
	if alone {
		enter, exit = s.gate.Lock, s.gate.Unlock
	}
	if enter(); s.dev.Kind == spec.Emulator {
		return exit, nil, nil
	}
	release, err := devicelock.Take(ctx, s.dev, alone, func(path string) {
		if s.onWait != nil && !s.waited.Swap(true) {
			s.onWait("Waiting for another clgap that is using the device; it holds " + path + ".")
		}
	})
	switch {
	case err == nil:
		return func() { release(); exit() }, nil, nil
	case ctx.Err() != nil:
		exit()
		return nil, nil, ctx.Err()
	}
	return exit, []string{fmt.Sprintf("another clgap could use the device at the same time, as it cannot be locked (%v); "+
		"set %s to a folder that all users can write", err, devicelock.Variable)}, nil
}

// A gauge reads the card in a worker of its own, so that a library that
// crashes or hangs costs no measurement. Only the session that times uses it.
type gauge struct {
	starting sync.WaitGroup // of a first reading, which is slow
	worker   *worker.Client
	silent   bool // it failed, or the card tells nothing
}

func (g *gauge) stop() {
	if g.worker != nil {
		g.worker.Close()
	}
	g.worker = nil
}

// sense returns the card's state, or as little of it as can be read.
func (s *session) sense(ctx context.Context) sensors.Reading {
	s.gauge.starting.Wait()
	return s.gauge.read(ctx, s.supervisor, s.dev)
}

func (g *gauge) read(ctx context.Context, supervisor *proc.Supervisor, dev *device.Info) sensors.Reading {
	if g.silent || !sensors.Findable(dev) {
		return sensors.Reading{}
	}
	var reply worker.Reply
	var err error
	if g.worker == nil {
		g.worker, err = worker.Start(supervisor)
	}
	if err == nil {
		reply, err = g.worker.Call(ctx, worker.Sensing, worker.Sense{Device: *dev})
	}
	if g.silent = err != nil || reply.Reading.Conditions == nil; g.silent {
		g.stop()
	}
	return reply.Reading
}

// annotate adds to the outcomes of rounds that have just ended the conditions that they ran in.
func (s *session) annotate(ctx context.Context, outcomes []sampling.Outcome, warnings []string) {
	reading := s.sense(ctx)
	warnings = append(warnings, reading.Warnings()...)
	if sampling.Drifts(&outcomes[0].Timing) {
		warnings = append(warnings,
			"the device's speed drifted during the rounds, which ratios withstand better than times; raise --warmup, or quieten the machine")
	}
	for i := range outcomes {
		outcomes[i].Timing.Conditions = reading.Conditions
		outcomes[i].Warnings = append(outcomes[i].Warnings, warnings...)
	}
}
