package runners

import (
	"context"
	"sync"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/measure/bench"
	"github.com/clgap/clgap/runners/internal/worker"
	"github.com/clgap/clgap/suite/result"
)

// A session is the one worker that launches kernels, and what it holds. After
// a fault that may have harmed it, the worker is dropped, and the next use
// starts another.
type session struct {
	*machine
	dev *device.Info

	starting  sync.WaitGroup // of Prepare
	worker    *worker.Client
	data      []spec.Data // what launches should run on
	dataSent  bool
	slots     map[*Variant]int // the variants that this worker has loaded and checked
	lastSlot  int
	lastTimed time.Time
}

// Prepare starts the worker that launches and the one that reads the sensors,
// beside whatever comes next. If that fails, their first use tries again.
func (d *Device) Prepare(ctx context.Context) {
	if s := &d.session; d.label == "" && d.info.Kind == spec.GPU {
		s.starting.Go(func() { _ = s.start(ctx) })
		s.gauge.starting.Go(func() { s.gauge.read(ctx, s.supervisor, s.dev) })
	}
}

func (s *session) start(ctx context.Context) (err error) {
	s.worker, err = worker.StartOn(ctx, s.supervisor, s.dev)
	return err
}

func (s *session) stop() {
	if s.starting.Wait(); s.worker != nil {
		s.worker.Close()
	}
	s.worker, s.dataSent, s.slots = nil, false, nil
}

// use sets the data of the launches to come.
func (s *session) use(data []spec.Data) {
	if len(s.data) == 0 || &s.data[0] != &data[0] {
		s.data, s.dataSent = data, false
	}
}

func (s *session) call(ctx context.Context, stage worker.Stage, q worker.Request) (reply worker.Reply, err error) {
	if s.starting.Wait(); s.worker == nil {
		if err := s.start(ctx); err != nil {
			return reply, err
		}
	}
	if _, launches := q.(worker.Check); launches {
		leave, _, err := s.occupy(ctx, false)
		if err != nil {
			return reply, err
		}
		defer leave()
	}
	reply, err = s.worker.Call(ctx, stage, q)
	// On a CPU device a kernel shares the worker's memory, and a launch error can poison a GPU's context.
	if f := device.AsFault(err); err != nil && (f == nil || !f.Contained || s.dev.Kind != spec.GPU) {
		s.stop()
	}
	return reply, err
}

// check loads v and checks it, or with learn has it supply the missing answers.
// A failure that an earlier variant, or a kill from outside, might have caused
// is tried once more in a fresh worker.
func (s *session) check(ctx context.Context, v *Variant, learn bool) (worker.Reply, error) {
	s.starting.Wait()
	wasUsed := s.worker != nil
	reply, err := s.checkOnce(ctx, v, learn)
	f := device.AsFault(err)
	if f == nil || f.Status != result.Crashed && (!wasUsed || f.Status != result.LaunchFailed && f.Status != result.LoadFailed) {
		return reply, err
	}
	if reply, err = s.checkOnce(ctx, v, learn); err == nil {
		v.warnOfRetry(f)
	}
	return reply, err
}

func (v *Variant) warnOfRetry(first *device.Fault) {
	v.Record.Warnings = append(v.Record.Warnings, "it passed in a fresh worker, after a first try that ended so: "+first.Detail)
}

func (s *session) checkOnce(ctx context.Context, v *Variant, learn bool) (worker.Reply, error) {
	loader := v.compiler.device.loader
	found, err := binfmt.Admit(v.built.Binary.Bytes, v.built.FileName, loader, v.request.Entries)
	if err != nil {
		return worker.Reply{}, err
	}
	if !s.dataSent {
		if _, err := s.call(ctx, worker.Transferring, worker.SetData{Data: s.data}); err != nil {
			return worker.Reply{}, err
		}
		s.dataSent = true
	}
	timeout := v.kernelCase.Kernel.Timeout
	s.lastSlot++
	loaded, err := s.call(ctx, worker.Building("the loading of the binary", timeout.Build),
		worker.Load{Slot: s.lastSlot, Binary: v.loadable(), Steps: v.kernelCase.Steps})
	if err != nil {
		if f := device.AsFault(err); f != nil {
			if _ = build.Explain(f, loaded.Log); f.Status == result.LoadFailed {
				f.Detail += "\n" + found.WhyNotLoaded(loader)
			}
		}
		return loaded, err
	}
	if r := v.Record.Build.Resources; loaded.Log != "" && (r == nil || r.Registers == nil) {
		v.noteResources(loaded.Log)
	}
	if s.slots == nil {
		s.slots = map[*Variant]int{}
	}
	s.slots[v] = s.lastSlot
	reply, err := s.call(ctx, worker.Transferring, worker.Check{Slot: s.lastSlot, Limit: timeout.Launch, CaptureReference: learn})
	if f := device.AsFault(err); f != nil && s.dev.Kind == spec.Emulator {
		if f.Detail = v.request.Source.Quote(f.Detail); f.Status == result.Timeout {
			f.Detail += "\nAn emulator needs a small problem: set one with sizes.emulator."
		}
	}
	return reply, err
}

// holds reports whether v is loaded in the present worker.
func (s *session) holds(v *Variant) bool { return s.slots[v] != 0 }

// time executes a variant that the session holds count times.
func (s *session) time(ctx context.Context, v *Variant, count int, cold bool) ([]bench.Sample, error) {
	limit := v.kernelCase.Kernel.Timeout.Launch
	reply, err := s.call(ctx, worker.Launching(v.kernelCase.Steps[0].Entry, limit),
		worker.Time{Slot: s.slots[v], Count: count, Limit: limit, Cold: cold})
	s.lastTimed = time.Now()
	return reply.Samples, err
}

// release unloads v. If that fails, dropping the worker has the same effect.
func (s *session) release(ctx context.Context, v *Variant) {
	if slot := s.slots[v]; slot != 0 {
		delete(s.slots, v)
		_, _ = s.call(ctx, worker.Transferring, worker.Free{Slot: slot})
	}
}
