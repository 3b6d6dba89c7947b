package compiler

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/canary"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// A Trial is one set of tools that has been tested with the canary. A *device.Fault
// in Err says why the tools do not work; any other error ends the trials.
type Trial struct {
	Name  string
	Tools build.Builder // nil if they could not be set up
	Err   error
}

// Reason returns the first line of the trial's error, or "".
func (t Trial) Reason() string {
	if t.Err == nil {
		return ""
	}
	line, _, _ := strings.Cut(t.Err.Error(), "\n")
	return line
}

// Trials yields every set of tools of a kind that could serve the destination, best first.
func (d *Destination) Trials(ctx context.Context, name spec.CompilerKind) iter.Seq[Trial] {
	return kinds[name].trials(ctx, d, &spec.CompilerTable{Kind: name})
}

// firstFit returns the tools of the first trial that passes. If none passes, it returns
// a *device.Fault that lists the reasons, or the text none if there was nothing to try.
func (d *Destination) firstFit(trials iter.Seq[Trial], what, none, remedy string) (build.Builder, error) {
	var reasons []string
	var last string
	for t := range trials {
		if device.AsFault(t.Err) == nil {
			return t.Tools, t.Err
		}
		// Trials come grouped by their compiler, so a fault of the compiler itself is listed once.
		if t.Reason() != last {
			reasons, last = append(reasons, t.Name+": "+t.Reason()), t.Reason()
		}
	}
	return nil, device.Faultf(result.Unsupported, "no %s works on %s.\n  %s\n  %s",
		what, d.Info.Name, cmp.Or(strings.Join(reasons, "\n  "), none), remedy)
}

// tryCanary builds the canary with some tools, and checks its output if it can be launched.
func (d *Destination) tryCanary(
	ctx context.Context, table *spec.CompilerTable, tools build.Builder, options ...string,
) error {
	tree, err := canary.Source(d.Language, options)
	if err != nil {
		return err
	}
	toolchain := d.toolchain(table, "", tools)
	for _, probe := range canary.Probes(d.Language, d.Target.SplitsLaunches) {
		a, err := toolchain.VariantOf(probe.Case, tree).Build(ctx, Purpose{Candidate: true})
		if err != nil {
			return err
		}
		f := a.Fault
		if f == nil && d.Check != nil {
			if f, err = device.Split(d.Check(ctx, a, probe.Data)); err != nil || ctx.Err() != nil {
				return cmp.Or(err, ctx.Err())
			}
		}
		if f != nil {
			return device.Faultf(f.Status, "the canary's status is %s: %s", f.Status, f.Detail)
		}
	}
	return nil
}
