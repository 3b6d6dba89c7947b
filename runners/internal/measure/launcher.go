package measure

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/measure/bench"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/worker"
	"github.com/clgap/clgap/suite/result"
)

// A launcher is the one worker that launches kernels, and what it holds. After
// a fault that may have harmed it, the worker is dropped, and the next use
// starts another.
type launcher struct {
	executor *Executor

	starting  sync.WaitGroup // for the start that WarmUp began
	worker    *worker.Client
	data      []spec.Data // what launches should run on
	dataSent  bool
	slots     map[*Member]int // the variants that this worker has loaded and checked
	lastSlot  int
	lastTimed time.Time
	fastest   time.Duration // of the variants that have been timed on the data, or 0
}

func (l *launcher) start(ctx context.Context) (err error) {
	l.worker, err = worker.StartLauncher(ctx, l.executor.supervisor, l.executor.dev)
	return err
}

func (l *launcher) stop() {
	if l.starting.Wait(); l.worker != nil {
		l.worker.Close()
	}
	l.worker, l.dataSent, l.slots = nil, false, nil
}

// use sets the data of the launches to come.
func (l *launcher) use(data []spec.Data) {
	if len(l.data) == 0 || &l.data[0] != &data[0] {
		l.data, l.dataSent, l.fastest = data, false, 0
	}
}

func (l *launcher) call(ctx context.Context, stage worker.Stage, q worker.Request) (reply worker.Reply, err error) {
	if l.starting.Wait(); l.worker == nil {
		if err := l.start(ctx); err != nil {
			return reply, err
		}
	}
	if _, launches := q.(worker.Check); launches {
		leave, _, err := l.executor.occupy(ctx, false)
		if err != nil {
			return reply, err
		}
		defer leave()
	}
	reply, err = l.worker.Call(ctx, stage, q)
	// On a CPU device a kernel shares the worker's memory, and a launch error can poison a GPU's context.
	if f := device.AsFault(err); err != nil && (f == nil || !f.Contained || l.executor.dev.Kind != spec.GPU) {
		l.stop()
	}
	return reply, err
}

// check loads m and checks it, or with capture has it supply the missing answers.
// A failure that an earlier variant, or a kill from outside, might have caused
// is tried once more in a fresh worker.
func (l *launcher) check(ctx context.Context, m *Member, capture bool) (worker.Reply, error) {
	l.starting.Wait()
	suspect := []result.Status{result.Crashed}
	if l.worker != nil {
		suspect = append(suspect, result.LaunchFailed, result.LoadFailed)
	}
	var first error
	for retry := new(proc.Retry); ; {
		reply, err := l.checkOnce(ctx, m, capture)
		if err == nil && first != nil {
			m.warnOfRetry(first)
		}
		if first = err; !retry.Allow(device.Ended(err, suspect...)) {
			return reply, err
		}
	}
}

func (l *launcher) checkOnce(ctx context.Context, m *Member, capture bool) (worker.Reply, error) {
	if !l.dataSent {
		if _, err := l.call(ctx, worker.Transferring, worker.SetData{Data: l.data}); err != nil {
			return worker.Reply{}, err
		}
		l.dataSent = true
	}
	timeout := m.kernelCase().Kernel.Timeout
	l.lastSlot++
	resources, err := m.artifact().Load(func(b device.Binary) (string, error) {
		loaded, err := l.call(ctx, worker.Building("the loading of the binary", timeout.Build),
			worker.Load{Slot: l.lastSlot, Binary: b, Steps: m.kernelCase().Steps})
		return loaded.Log, err
	})
	if err != nil {
		return worker.Reply{}, err
	}
	if l.slots == nil {
		l.slots = map[*Member]int{}
	}
	if l.slots[m] = l.lastSlot; m.outcome.Resources == nil || m.outcome.Resources.Registers == nil {
		m.outcome.Resources = cmp.Or(resources, m.outcome.Resources)
	}
	reply, err := l.call(ctx, worker.Transferring,
		worker.Check{Slot: l.lastSlot, Limit: timeout.Launch, CaptureReference: capture})
	if f := device.AsFault(err); f != nil && l.executor.dev.Kind == spec.Emulator {
		if f.Detail = m.Artifact.Quote(f.Detail); f.Status == result.Timeout {
			f.Detail += "\nAn emulator needs a small problem: set one with sizes.emulator."
		}
	}
	return reply, err
}

// holds reports whether m is loaded in the present worker.
func (l *launcher) holds(m *Member) bool { return l.slots[m] != 0 }

// time executes a variant that the launcher holds count times.
func (l *launcher) time(ctx context.Context, m *Member, count int, cold bool) ([]bench.Sample, error) {
	limit := m.kernelCase().Kernel.Timeout.Launch
	reply, err := l.call(ctx, worker.Launching(m.kernelCase().Steps[0].Entry, limit),
		worker.Time{Slot: l.slots[m], Count: count, Limit: limit, Cold: cold})
	l.lastTimed = time.Now()
	return reply.Samples, err
}

// release unloads m. If that fails, dropping the worker has the same effect.
func (l *launcher) release(ctx context.Context, m *Member) {
	if slot := l.slots[m]; slot != 0 {
		delete(l.slots, m)
		_, _ = l.call(ctx, worker.Transferring, worker.Free{Slot: slot})
	}
}
