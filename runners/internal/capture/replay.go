package capture

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels"
	"github.com/clgap/clgap/runners/internal/compiler"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/environment"
	"github.com/clgap/clgap/runners/internal/intercept"
	"github.com/clgap/clgap/suite/result"
)

// A replayer runs recordings as `clgap run` will, under the compiler of the driver that the program used.
type replayer struct {
	machine *compiler.Machine
	out     *folder

	devices      []*device.Info // nil until they are needed
	environments map[int]*environment.Environment
	// firstIndex is the --device of the first recording that was replayed.
	firstIndex *int
}

// open returns the environment of a device that the program has used, or nil if clgap does not find that.
func (r *replayer) open(ctx context.Context, used result.Device) *environment.Environment {
	if r.environments == nil {
		r.environments = map[int]*environment.Environment{}
		r.devices, _, _ = environment.Devices(ctx, r.machine) // `clgap doctor` says why one is missing
	}
	i := slices.IndexFunc(r.devices, func(d *device.Info) bool {
		return d.Name == used.Name && d.Platform == used.Platform && d.DriverVersion == used.Driver
	})
	if i >= 0 && r.environments[i] == nil {
		r.environments[i] = environment.OnDevice(r.machine, r.devices[i])
	}
	if i >= 0 && r.firstIndex == nil {
		r.firstIndex = &i
	}
	return r.environments[i]
}

// replay returns a subject's recording as a case, and says in its row how that ran. A suite's default
// is OpenCL C 1.2. A kernel gets the driver's own default if it asks for the version, or fails without it.
func (r *replayer) replay(ctx context.Context, s *subject) (*spec.Case, error) {
	env := r.open(ctx, s.Device)
	tree, err := s.Build.Tree()
	if env == nil || err != nil {
		return r.try(ctx, env, s)
	}
	var c *spec.Case
	row := s.row
	if !tree.AsksForStandard() {
		if c, err = r.try(ctx, env, s); err != nil || s.row.Replay != replayFailed {
			return c, err
		}
	}
	standard, _ := env.Destinations[0].DriverStandard(ctx) // the replay meets any error too
	if build := s.Build.Under(standard); c == nil || build != s.Build {
		s.Build, s.row = build, row
		return r.try(ctx, env, s)
	}
	return c, nil
}

// try replays a recording in env, which may be nil.
func (r *replayer) try(ctx context.Context, env *environment.Environment, s *subject) (*spec.Case, error) {
	before, after, err := r.out.load(s.kept)
	if err != nil {
		return nil, err
	}
	var frontEnd []string
	if env != nil {
		frontEnd = env.Destinations[0].Target.FrontEnd
	}
	// An interruption ends the replays, and the suite is still written.
	program, err := s.Build.Signatures(context.WithoutCancel(ctx), frontEnd)
	if err != nil {
		s.row.Reason = err.Error()
		return nil, nil
	}
	c := s.kept.Case(program, before, after)
	c.Kernel = &spec.Kernel{Name: s.row.Kernel, Pos: spec.Pos{File: suiteFile}, Sources: s.Build.Bundle.Sources}
	s.row.Launch, s.row.Replay = s.kept.Ordinal, notReplayed
	if !slices.ContainsFunc(c.Buffers, func(b spec.Buffer) bool { return b.Access.IsOutput() }) {
		s.row.Reason = "it takes no buffer that it can write to, so nothing could be checked"
		return nil, nil
	}
	if env == nil {
		s.row.Note = "clgap does not find its device; see `clgap doctor`"
		return c, nil
	}
	fault, err := device.Split(launch(ctx, env.Destinations[0], s, c, program))
	switch {
	case ctx.Err() != nil:
		s.row.Note = "the replay was interrupted"
	case err != nil:
		s.row.Note = "it could not be replayed: " + err.Error()
	case fault == nil:
		s.row.Replay = replayOK
	case fault.IsMismatch() || fault.IsRace():
		c.Kernel.Unrepeatable, s.row.Replay = true, replayDiffers
		s.row.Note = "the driver's own build does not give the program's output again, as happens with races " +
			"and atomics, so no compiler can be checked on it: " + fault.Summary()
	default:
		s.row.Replay = replayFailed
		s.row.Reason = fmt.Sprintf("its replay under the driver's own compiler gave %s: %s", fault.Status,
			fault.Summary())
	}
	return c, nil
}

// A race may show in one launch of several. So a case is launched so often, unless that takes so long.
const (
	mostReplays = 5
	replayTime  = 500 * time.Millisecond
)

// margin is how many times longer than in the replay a variant may take.
const margin = 10

// launch builds and checks a case, and gives its kernel the timeouts that it needs.
func launch(ctx context.Context, d *compiler.Destination, s *subject, c *spec.Case, program *signature.Program) error {
	if f := program.Check(c, false).Fault; f != nil {
		return f
	}
	tree, treeErr := s.Build.Tree()
	data, dataErr := kernels.Prepare(c, 0)
	vendor, err := d.Toolchain(ctx, &spec.CompilerTable{Kind: spec.Vendor}, "")
	if err := errors.Join(treeErr, dataErr, err); err != nil {
		return err
	}
	var needed spec.Timeout
	c.Kernel.Timeout = spec.Timeout{Build: intercept.BuildTime, Launch: time.Minute + margin*s.kept.time}
	defer func() { c.Kernel.Timeout = needed }()
	started := time.Now()
	artifact, err := vendor.VariantOf(c, tree).Build(ctx, compiler.Purpose{})
	if err != nil {
		return err
	} else if artifact.Fault != nil {
		return artifact.Fault
	}
	var first time.Time
	for i := 0; err == nil && i < mostReplays && (i < 2 || time.Since(first) < replayTime); i++ {
		if err = d.Check(ctx, artifact, data); i == 0 { // a driver may compile in the first launch
			first = time.Now()
			needed = spec.Timeout{Build: margin * time.Since(started), Launch: margin * s.kept.time}
		}
	}
	return err
}
