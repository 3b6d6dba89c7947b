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
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/version"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/evaluate"
	"github.com/clgap/clgap/suite/internal/folder"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/result"
)

// A job is a run or a search that is ready to evaluate: its plan is checked, its folder is locked and its tools work.
type job struct {
	Options
	environment *runners.Environment
	run         *result.Run
	groups      []plan.Group
	// toolchains has those of each destination, by its label.
	toolchains map[string]map[*spec.CompilerTable]*runners.Toolchain
	signatures *runners.Signatures
	evaluator  *evaluate.Evaluator
	recorder   *evaluate.Recorder
}

// A planner lists the groups of some kernels, at the sizes for a kind of device, for each target.
type planner func(kernels []*spec.Kernel, sizes spec.DeviceKind, targets []string) ([]plan.Group, error)

// execute sets up a job, calls work with it, and returns the finished run. Whole files have no planner.
func execute(
	ctx context.Context, model *spec.Suite, o Options, makePlan planner, work func(*job) error,
) (_ *result.Run, err error) {
	if err := o.complete(); err != nil {
		return nil, err
	}
	defer func() {
		if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) {
			err = fmt.Errorf("%w\n  Make room and run the same command again: it goes on where it stopped", err)
		}
	}()
	kernels := model.Kernels
	if makePlan != nil {
		if kernels, err = plan.Select(model, o.Kernels, o.Tags); err != nil {
			return nil, err
		}
	}
	o.Progress(Progress{Doing: "looking for devices"})
	env, err := runners.OpenFor(ctx, o.Device, o.Targets, kernels)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, env.Close()) }()
	if o.NoCache {
		env.ForgetCache()
	}
	for _, warning := range env.Warnings {
		o.Progress(Progress{Note: "Warning: " + warning})
	}
	var session *runners.Session
	j := &job{Options: o, environment: env, run: newRun(ctx, model, o.Method)}
	if env.Describe(j.run); env.Executor != nil {
		session = env.Executor.Main
		session.UseCores(o.Jobs)
		env.Executor.OnWait = func(note string) { j.recorder.Tell("waiting for the device", note) }
		env.Executor.WarmUp(ctx)
	}
	if makePlan != nil {
		if err := j.plan(ctx, model, kernels, makePlan); err != nil {
			return nil, err
		}
	}
	out, err := folder.Lock(o.Out)
	if err != nil {
		return nil, err
	}
	defer out.Close()
	j.recorder = evaluate.NewRecorder(out, func(done, total int, share float64, doing, note string) {
		o.Progress(Progress{Done: done, Total: total, Share: share, Doing: doing, Note: note})
	})
	j.evaluator = evaluate.New(session, j.signatures, o.Jobs, func(doing string) { j.recorder.Tell(doing, "") })
	if err := j.findToolchains(ctx, model); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(model.Compilers, hasRange) {
		if err := j.findSteps(ctx, model); err != nil {
			return nil, err
		}
		if err := j.plan(ctx, model, kernels, makePlan); err != nil {
			return nil, err
		}
	}
	if err := work(j); err != nil {
		return nil, err
	}
	return finish(out, o.Out, o.Render)
}

func (j *job) plan(ctx context.Context, model *spec.Suite, kernels []*spec.Kernel, makePlan planner) (err error) {
	j.Progress(Progress{Doing: "reading the kernels' signatures"})
	env := j.environment
	if j.signatures, err = env.Destinations[0].Signatures(ctx, model.Dir, model.Compilers...); err != nil {
		return err
	}
	forDevice := func(k []*spec.Kernel) ([]plan.Group, error) { return makePlan(k, env.Sizes(), env.Labels()) }
	j.groups, err = checkedPlan(ctx, j.signatures, kernels, j.Jobs, j.run, forDevice)
	return err
}

func newRun(ctx context.Context, model *spec.Suite, method *result.Method) *result.Run {
	run := &result.Run{
		Version: version.String(), Started: time.Now(), Suite: model.Path, Method: *method,
		Commit: commitOf(ctx, model.Dir), Paths: model.Paths,
	}
	if model.Path != "" || len(model.Paths) > 0 {
		run.WorkDir, _ = os.Getwd() // without it, only explain's experiments are lost
	}
	return run
}

func (j *job) findToolchains(ctx context.Context, model *spec.Suite) error {
	j.toolchains = map[string]map[*spec.CompilerTable]*runners.Toolchain{}
	for _, d := range j.environment.Destinations {
		j.toolchains[d.Label] = map[*spec.CompilerTable]*runners.Toolchain{}
		for _, table := range model.Compilers {
			j.Progress(Progress{Doing: strings.TrimSpace("setting up compiler " + table.Name + " " + d.Label)})
			t, err := d.Toolchain(ctx, table, model.Dir)
			if err != nil {
				return err
			}
			j.toolchains[d.Label][table], j.run.Compilers = t, append(j.run.Compilers, t.Records()...)
			for _, warning := range t.Warnings() {
				if !slices.Contains(j.run.Warnings, warning) {
					j.run.Warnings = append(j.run.Warnings, warning)
				}
			}
		}
	}
	return nil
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
