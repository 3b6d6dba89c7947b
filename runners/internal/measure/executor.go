package measure

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/measure/devicelock"
	"github.com/clgap/clgap/runners/internal/proc"
)

// An Executor launches kernels on one device.
type Executor struct {
	// Main is the session of a command that needs only one.
	Main *Session
	// OnWait, if set, is called once if another clgap keeps this one waiting.
	OnWait func(note string)

	supervisor *proc.Supervisor
	dev        *device.Info
	// gate is held alone by the session that times, and shared by those that check.
	gate      sync.RWMutex
	waited    atomic.Bool
	telemetry telemetry
}

// NewExecutor returns an executor that has started no worker yet.
func NewExecutor(supervisor *proc.Supervisor, dev *device.Info) *Executor {
	e := &Executor{supervisor: supervisor, dev: dev}
	e.Main = e.NewSession()
	return e
}

// WarmUp starts a GPU's workers in the background. If that fails, their first use tries again.
func (e *Executor) WarmUp(ctx context.Context) {
	if l := e.Main.launchers[0]; e.dev.Kind == spec.GPU {
		l.starting.Go(func() { _ = l.start(ctx) })
		e.telemetry.starting.Go(func() { e.telemetry.read(ctx, e.supervisor, e.dev) })
	}
}

// Close ends the workers of the main session, and the one that reads the sensors.
func (e *Executor) Close() {
	e.Main.Renew()
	e.telemetry.starting.Wait()
	e.telemetry.stop()
}

// MostSessions returns how many sessions the device has room for. An AMD GPU gets one, so that no
// other worker holds a queue while it times: the card's scheduler may give time slices to idle queues.
func (e *Executor) MostSessions() int {
	if e.dev.IsAMDGPU() {
		return 1
	}
	return max(1, e.dev.Contexts()/4)
}

// A Session checks and times for one goroutine. The sessions of an executor
// check at the same time, and take turns at timing.
type Session struct {
	executor  *Executor
	launchers []*launcher // the first one times, and the others only precheck
}

// NewSession returns one more session. The caller ends its workers with Renew.
func (e *Executor) NewSession() *Session {
	return &Session{executor: e, launchers: []*launcher{{executor: e}}}
}

// Renew ends the session's workers, so that the next launch is in a fresh one.
func (s *Session) Renew() {
	for _, l := range s.launchers {
		l.stop()
	}
}

// occupy waits for the device: exclusively for timing, or shared for checking. If the
// device cannot be locked against other processes, the work goes on, with a warning.
func (e *Executor) occupy(ctx context.Context, alone bool) (leave func(), warnings []string, err error) {
	enter, exit := e.gate.RLock, e.gate.RUnlock
	if alone {
		enter, exit = e.gate.Lock, e.gate.Unlock
	}
	if enter(); e.dev.Kind == spec.Emulator {
		return exit, nil, nil
	}
	release, err := devicelock.Take(ctx, e.dev, alone, func(path string) {
		if e.OnWait != nil && !e.waited.Swap(true) {
			e.OnWait("Waiting for another clgap that is using the device; it holds " + path + ".")
		}
	})
	switch {
	case err == nil:
		return func() { release(); exit() }, nil, nil
	case ctx.Err() != nil:
		exit()
		return nil, nil, ctx.Err()
	}
	return exit, []string{fmt.Sprintf("another clgap could use the device at the same time, "+
		"as it cannot be locked (%v); set %s to a folder that all users can write", err, devicelock.Variable)}, nil
}
