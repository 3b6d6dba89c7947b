package scaffold

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/compiler"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/environment"
	"github.com/clgap/clgap/runners/internal/runtime"
	"github.com/clgap/clgap/runners/internal/worker"
	"github.com/clgap/clgap/suite/result"
)

const (
	// trialDevice is the only device on which a guess is launched, since a wrong one can do no harm there.
	trialDevice    = "emu:" + trialProcessor
	trialProcessor = "gfx942"
	buildLimit     = 2 * time.Minute
	launchLimit    = 5 * time.Second
)

// An emulator builds and launches guesses. Its methods return a *device.Fault for what a guess or a source causes.
type emulator struct {
	machine   *compiler.Machine
	env       *environment.Environment
	toolchain *compiler.Toolchain // nil if none works
	worker    *worker.Client
	// hip is nil until a source needs it, and where nothing builds HIP. headers is a folder for its builds.
	hip     *compiler.Toolchain
	headers string
}

func openEmulator(ctx context.Context, m *compiler.Machine, dir string) (*emulator, error) {
	i := slices.IndexFunc(runtime.All(), func(r *runtime.Runtime) bool {
		return r.Selectors != nil && slices.Contains(r.Selectors(), trialDevice)
	})
	if i < 0 {
		return nil, errors.New("this program has no emulator")
	}
	info, err := runtime.All()[i].Describe(trialDevice)
	if err != nil {
		return nil, err
	}
	e := &emulator{machine: m, env: environment.OnDevice(m, info)}
	e.toolchain, _ = e.env.Destinations[0].Toolchain(ctx, &spec.CompilerTable{Name: "llvm", Kind: spec.LLVM}, dir)
	return e, ctx.Err()
}

func (e *emulator) close() {
	if e.env.StopWorkers(); e.worker != nil {
		e.worker.Close()
	}
}

// build compiles a unit once for all its kernels.
func (e *emulator) build(ctx context.Context, u *parsed) (binary device.Binary, err error) {
	toolchain, k := e.toolchain, &spec.Kernel{Name: wording.TOMLList(u.table.Sources, wording.TOML),
		Sources: u.table.Sources, Options: u.table.Options, Timeout: spec.Timeout{Build: buildLimit}}
	flags := []string{"-O3"}
	if u.IsCPlusPlus {
		toolchain, k.LanguageKey, flags = e.hip, spec.HIP.Key, append(flags, "-I"+e.headers)
	}
	if toolchain == nil {
		return binary, device.Faultf(result.Unsupported,
			"no LLVM toolchain works on the emulator; `clgap doctor` says what to install")
	}
	c := &spec.Case{Kernel: k}
	for _, k := range u.Kernels {
		step := spec.Step{Entry: k.Name}
		addModuleParts(&step, &k)
		c.Steps = append(c.Steps, step)
	}
	v, err := toolchain.Variant(c, flags)
	if err != nil {
		return binary, err
	}
	a, err := v.Build(ctx, compiler.Purpose{Candidate: true})
	if err != nil {
		return binary, err
	} else if a.Fault != nil {
		return binary, device.Faultf(a.Fault.Status, "it does not build for the emulator: %s", a.Fault.Summary())
	}
	_, err = a.Load(func(b device.Binary) (string, error) {
		binary = b
		return "", nil
	})
	return binary, err
}

// launch runs a step and checks it as a run would. With capture, it returns the outputs.
func (e *emulator) launch(
	ctx context.Context, binary device.Binary, step spec.Step, data []spec.Data, capture bool,
) (outputs [][]byte, err error) {
	if e.worker == nil {
		if e.worker, err = worker.StartOn(ctx, e.machine.Supervisor, e.env.Destinations[0].Info); err != nil {
			return nil, err
		}
	}
	call := func(q worker.Request) (worker.Reply, error) { return e.worker.Call(ctx, worker.Transferring, q) }
	if _, err = call(worker.SetData{Data: data}); err == nil {
		_, err = call(worker.Load{Binary: binary, Steps: []spec.Step{step}})
	}
	var reply worker.Reply
	broken := err
	if err == nil {
		reply, err = call(worker.Check{Limit: launchLimit, CaptureReference: capture})
		_, broken = call(worker.Free{}) // a worker outlives every fault of a launch but a timeout
	}
	if broken != nil {
		e.worker.Close()
		e.worker = nil
	}
	return reply.Answers, err
}
