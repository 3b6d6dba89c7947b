// Package suite runs a suite: it plans the variants, has them built, checked
// and timed, and records each outcome as soon as it is known.
//
// A run starts the calling program's executable again for its workers. They
// take over during package initialisation, so main needs no code for them.
//
// The structs here may gain fields, so name those that you set. Errors are for
// people, and call an option by its flag on the command line.
package suite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/version"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/folder"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/result"
)

// Run measures the suite and returns the finished run. If o.Out holds an
// unfinished run, its records are kept wherever nothing that they depend on
// has changed; a finished one is moved to earlier/ within it.
//
// What a variant does is never an error: see result.Run.Holds. After an error,
// such as the end of ctx, the same call goes on where this one stopped.
func Run(ctx context.Context, s *configs.Suite, o Options) (*result.Run, error) {
	model := s.Spec
	if o.DryRun {
		return list(ctx, model, o, func(kernels []*spec.Kernel, sizes spec.DeviceKind, targets []string) ([]plan.Group, error) {
			return plan.Make(kernels, model.Compilers, sizes, targets)
		})
	}
	return execute(ctx, model, o, course{
		plan: func(kernels []*spec.Kernel, devices runners.Devices) ([]plan.Group, error) {
			return plan.Make(kernels, model.Compilers, devices.Sizes(), targetsOf(devices))
		},
		work: func(r *runner, run *result.Run, groups []plan.Group) error {
			if len(o.Targets) == 0 && len(model.Compilers) == 1 && len(groups[0].Variants) == 1 && model.Compilers[0].Kind != spec.Vendor {
				run.Warnings = append(run.Warnings, "the suite has one compiler, so nothing is compared; put [compiler.vendor] before it")
			}
			return r.work(ctx, run, groups)
		},
	})
}

// A course is what sets a run apart from a search.
type course struct {
	plan func([]*spec.Kernel, runners.Devices) ([]plan.Group, error)
	work func(*runner, *result.Run, []plan.Group) error
}

func execute(ctx context.Context, model *spec.Suite, o Options, c course) (_ *result.Run, err error) {
	if err := o.complete(); err != nil {
		return nil, err
	}
	defer func() {
		if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) {
			err = fmt.Errorf("%w\n  Make room and run the same command again: it goes on where it stopped", err)
		}
	}()
	kernels, err := plan.Select(model, o.Kernels, o.Tags)
	if err != nil {
		return nil, err
	}
	o.Progress(Progress{Doing: "looking for devices"})
	devices, err := runners.Open(ctx, o.Device, o.Targets)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, devices.Close()) }()
	devices[0].Prepare(ctx)
	run := &result.Run{Version: version.String(), Started: time.Now(), Suite: model.Path, Method: *o.Method}
	if model.Path != "" {
		run.WorkDir, _ = os.Getwd() // without it, only explain's experiments are lost
	}
	run.Commit = commitOf(ctx, model.Dir)
	devices.Describe(run)
	o.Progress(Progress{Doing: "reading the kernels' signatures"})
	signatures, err := devices.Signatures(ctx, model.Dir)
	if err != nil {
		return nil, err
	}
	groups, err := checkedPlan(ctx, signatures, kernels, o.Jobs, run, func(kernels []*spec.Kernel) ([]plan.Group, error) {
		return c.plan(kernels, devices)
	})
	if err != nil {
		return nil, err
	}
	out, err := folder.Lock(o.Out)
	if err != nil {
		return nil, err
	}
	defer out.Close()

	devices[0].UseCores(o.Jobs)
	r := &runner{Options: o, dev: devices[0], out: out, signatures: signatures, compilers: map[compilerKey]*runners.Compiler{}}
	devices.OnWait(func(note string) { r.tell("waiting for the device", note) })
	for _, dev := range devices {
		for _, table := range model.Compilers {
			o.Progress(Progress{Doing: strings.TrimSpace("setting up compiler " + table.Name + " " + dev.Target())})
			compiler, err := dev.Compiler(ctx, table, model.Dir)
			if err != nil {
				return nil, err
			}
			compiler.Describe(run)
			r.compilers[compilerKey{table, dev.Target()}] = compiler
		}
	}
	if err := c.work(r, run, groups); err != nil {
		return nil, err
	}
	return finish(out, o.Out, o.Render)
}

func targetsOf(devices runners.Devices) []string {
	var names []string
	for _, dev := range devices {
		names = append(names, dev.Target())
	}
	return names
}

// commitOf returns the commit of the git checkout that holds dir, or "" if there is none.
func commitOf(ctx context.Context, dir string) string {
	out, _ := exec.CommandContext(ctx, "git", "-C", dir, "rev-parse", "--verify", "--quiet", "HEAD").Output()
	return strings.TrimSpace(string(out))
}

// finish reads the run back, so that what it returns is what a later report will see.
func finish(out *folder.Folder, dir string, render func(*result.Run) error) (*result.Run, error) {
	run, err := result.Read(dir)
	if err != nil {
		return nil, err
	}
	run.Finished = true
	if render != nil {
		if err := render(run); err != nil {
			return nil, err
		}
	}
	return run, out.End()
}
