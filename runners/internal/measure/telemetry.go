package measure

import (
	"context"
	"sync"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/measure/sampling"
	"github.com/clgap/clgap/runners/internal/measure/sensors"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/worker"
)

// A telemetry reads the card's sensors in a worker of its own, so that a crash or hang
// of the vendor's library loses no measurement. Only the session that times uses it.
type telemetry struct {
	starting sync.WaitGroup // of a first reading, which is slow
	worker   *worker.Client
	silent   bool // it failed, or the card reports nothing
}

func (t *telemetry) stop() {
	if t.worker != nil {
		t.worker.Close()
	}
	t.worker = nil
}

// sense returns as much of the card's state as can be read.
func (e *Executor) sense(ctx context.Context) sensors.Reading {
	e.telemetry.starting.Wait()
	return e.telemetry.read(ctx, e.supervisor, e.dev)
}

func (t *telemetry) read(ctx context.Context, supervisor *proc.Supervisor, dev *device.Info) sensors.Reading {
	if t.silent || !sensors.Findable(dev) {
		return sensors.Reading{}
	}
	var reply worker.Reply
	var err error
	if t.worker == nil {
		t.worker, err = worker.Start(supervisor)
	}
	if err == nil {
		reply, err = t.worker.Call(ctx, worker.Sensing, worker.Sense{Device: *dev})
	}
	if t.silent = err != nil || reply.Reading.Conditions == nil; t.silent {
		t.stop()
	}
	return reply.Reading
}

// annotate adds the card's conditions, and any warnings, to the outcomes of rounds that have just ended.
func (e *Executor) annotate(ctx context.Context, outcomes []sampling.Outcome, warnings []string) {
	reading := e.sense(ctx)
	warnings = append(warnings, reading.Warnings()...)
	if sampling.Drifts(&outcomes[0].Timing) {
		warnings = append(warnings,
			"the device's speed drifted during the rounds, which ratios withstand better than times; "+
				"raise --warmup, or quieten the machine")
	}
	for i := range outcomes {
		outcomes[i].Timing.Conditions = reading.Conditions
		outcomes[i].Warnings = append(outcomes[i].Warnings, warnings...)
	}
}
