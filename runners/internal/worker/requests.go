package worker

import (
	"encoding/gob"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/rocm/comgr"
	"github.com/clgap/clgap/runners/internal/compiler/rtc/library"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/measure/bench"
	"github.com/clgap/clgap/runners/internal/measure/sensors"
	"github.com/clgap/clgap/runners/internal/runtime"
	"github.com/clgap/clgap/suite/result"
)

// A Request is one thing that a worker can do.
type Request interface {
	serve(s *server, r *Reply) error
}

// A Reply holds what a request returns. Each request's comment names the fields that it fills.
type Reply struct {
	Devices []device.Info
	Binary  []byte
	Object  bool // Binary is compiled, and its load will link it
	Log     string
	Check   result.Check
	Answers [][]byte
	Samples []bench.Sample
	Comgr   comgr.Outcome
	RTC     library.Outcome
	Reading sensors.Reading
}

func init() {
	for _, r := range []Request{
		List{}, Open{}, Compile{}, dataHead{}, Load{}, Preload{}, Free{}, Check{}, Time{}, Sense{}, Comgr{}, RTC{},
	} {
		gob.Register(r)
	}
}

// List loads a driver and returns its Devices, or its offline ones.
type List struct {
	Driver  device.Driver
	Offline bool
}

func (q List) serve(_ *server, r *Reply) error {
	rt, err := runtime.Of(q.Driver)
	if err == nil {
		r.Devices, err = rt.List(q.Driver, q.Offline)
	}
	return err
}

// Open chooses the device of all later requests. With Queue, it makes the device's command queue too.
type Open struct {
	Device device.Info
	Queue  bool
}

func (q Open) serve(s *server, _ *Reply) error {
	rt, err := runtime.Of(q.Device.Driver)
	if err == nil {
		s.dev, err = rt.Open(q.Device)
	}
	if queuer, ok := s.dev.(device.Queuer); ok && err == nil && q.Queue {
		return queuer.OpenQueue()
	}
	return err
}

// Compile runs the driver's own compiler in Dir, and returns the Binary, Object and the Log.
type Compile struct {
	Dir     string
	Sources []string // several are compiled each by itself, and linked
	Options []string
}

// An objectCompiler may compile without linking, where that is quicker. It returns no binary where it does not.
type objectCompiler interface {
	CompileObject(source string, options []string) (binary []byte, log string)
}

func (q Compile) serve(s *server, r *Reply) (err error) {
	driver, ok := s.dev.(device.OnlineCompiler)
	if !ok {
		return errors.New("this device has no compiler of its own")
	}
	if err := os.Chdir(q.Dir); err != nil {
		return err
	}
	if quick, ok := driver.(objectCompiler); ok && len(q.Sources) == 1 {
		r.Binary, r.Log = quick.CompileObject(q.Sources[0], q.Options)
	}
	if r.Object = r.Binary != nil; !r.Object {
		r.Binary, r.Log, err = driver.Compile(q.Sources, q.Options)
	}
	// Dir will be removed, and drivers fail in a folder that is gone.
	return errors.Join(err, os.Chdir(s.home))
}

// Load puts a program in a slot, and returns the driver's Log.
type Load struct {
	Slot   int
	Binary device.Binary
	Steps  []spec.Step
}

func (q Load) serve(s *server, r *Reply) error {
	program, log, err := s.dev.Load(q.Binary)
	if r.Log = log; err == nil {
		s.slots[q.Slot] = slot{program, q.Steps}
	}
	return err
}

// Preload loads a program and frees it again, and returns the driver's Log.
type Preload struct{ Binary device.Binary }

func (q Preload) serve(s *server, r *Reply) error {
	program, log, err := s.dev.Load(q.Binary)
	if r.Log = log; err == nil {
		program.Free()
	}
	return err
}

// Free empties a slot.
type Free struct{ Slot int }

func (q Free) serve(s *server, _ *Reply) error {
	s.slots[q.Slot].program.Free()
	delete(s.slots, q.Slot)
	return nil
}

// Check checks a slot's program, giving each launch Limit, and returns the
// Check. With CaptureReference it returns Answers for the outputs that have none.
type Check struct {
	Slot             int
	Limit            time.Duration
	CaptureReference bool
}

func (q Check) serve(s *server, r *Reply) (err error) {
	slot := s.slots[q.Slot]
	launch := func(buffers []device.Buffer) error {
		for i, step := range slot.steps {
			sameEntry := func(earlier spec.Step) bool { return earlier.Entry == step.Entry }
			stage := Launching(step.Entry, q.Limit)
			stage.Builds = s.dev.Info().GeneratesCodeAtLaunch && !slices.ContainsFunc(slot.steps[:i], sameEntry)
			s.announce(stage)
			if _, err := slot.program.Launch(&slot.steps[i], buffers); err != nil {
				return err
			}
		}
		s.announce(Transferring)
		return nil
	}
	if q.CaptureReference {
		r.Answers, err = s.bench.CaptureReference(launch)
	} else {
		r.Check, err = s.bench.Check(launch)
	}
	return err
}

// Time executes a slot's program Count times, giving each Limit, and returns
// the Samples. The client starts it in the Launching stage.
type Time struct {
	Slot, Count int
	Limit       time.Duration
	Cold        bool
}

func (q Time) serve(s *server, r *Reply) error {
	slot := s.slots[q.Slot]
	var announced time.Time
	if q.Cold {
		s.announce(Transferring)
		if err := s.bench.ReadyFlush(); err != nil {
			return err
		}
	} else {
		announced = time.Now()
	}
	// Announcing every launch would wake the client while a CPU device is being timed.
	next := func(step *spec.Step) {
		if time.Since(announced) > q.Limit/20 {
			s.announce(Launching(step.Entry, q.Limit))
			announced = time.Now()
		}
	}
	for range q.Count {
		start := time.Now()
		if err := s.bench.Restore(); err != nil {
			return err
		}
		restoring := time.Since(start)
		sample, err := s.bench.Time(slot.program, slot.steps, q.Cold, next)
		if err != nil {
			return err
		}
		sample.Untimed += restoring
		r.Samples = append(r.Samples, sample)
	}
	return nil
}
