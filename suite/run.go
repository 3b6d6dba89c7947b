package suite

import (
	"context"
	"slices"
	"strings"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/internal/evaluate"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/result"
)

// Run measures the suite and returns the finished run. If o.Out holds an
// unfinished run, its records are kept wherever nothing that they depend on
// has changed; a finished one is moved to earlier/ within it.
//
// A variant's failure is never an error: see result.Run.Holds. After an error,
// such as the end of ctx, the same call goes on where this one stopped.
func Run(ctx context.Context, s *configs.Suite, o Options) (*result.Run, error) {
	if len(s.Spec.Paths) > 0 {
		return runFiles(ctx, s.Spec, o)
	}
	model := withOwnSweeps(s.Spec)
	compilers := model.Compilers
	makePlan := func(kernels []*spec.Kernel, sizes spec.DeviceKind, targets []string) ([]plan.Group, error) {
		return plan.Make(kernels, compilers, sizes, targets)
	}
	if o.DryRun {
		return list(ctx, model, o, makePlan)
	}
	return execute(ctx, model, o, makePlan, func(j *job) error {
		hasOneVariant := len(compilers) == 1 && len(j.groups[0].Variants) == 1
		if len(o.Targets) == 0 && hasOneVariant && compilers[0].Kind != spec.Vendor {
			j.run.Warnings = append(j.run.Warnings,
				"the suite has one compiler, so nothing is compared; put a baseline before it: "+
					"another clang, or [compiler.vendor] for a source that it takes")
		}
		groups, err := j.readSources(model.Dir)
		if err != nil {
			return err
		}
		if o.Shards > 0 {
			groups = j.shard(groups)
		}
		if err := j.recorder.Begin(j.run); err != nil {
			return err
		}
		return j.evaluator.Evaluate(ctx, j.pending(groups)...)
	})
}

// readSources gives each planned variant its sources and its key, and lists the keys
// in the run's plan. In what it returns, groups that share a workload come together.
func (j *job) readSources(dir string) ([]*evaluate.Group, error) {
	var order []string
	names, byWorkload := evaluate.WorkloadNames{}, map[string][]*evaluate.Group{}
	for _, planned := range j.groups {
		name := names.Of(planned.Case)
		g := &evaluate.Group{Method: j.Method, Done: j.recorder.Record}
		if byWorkload[name] = append(byWorkload[name], g); len(byWorkload[name]) == 1 {
			g.Workload, order = &evaluate.Workload{Case: planned.Case, Seed: j.Method.Seed}, append(order, name)
		}
		first, launch := byWorkload[name][0], digest.Of(planned.Case.Steps, name)
		for _, p := range planned.Variants {
			source, err := j.toolchains[p.Target][p.Table].Variant(planned.Case, p.Flags)
			if err != nil {
				return nil, err
			}
			v := &evaluate.Variant{Planned: p.Record, Source: source}
			if p.Target != "" {
				v.Planned.File = sourceName(planned.Case.Kernel, dir)
			}
			g.Variants, v.Planned.Launch = append(g.Variants, v), launch
			// An outcome also depends on the baseline, and on the variant that gives the right answer.
			v.Planned.Key = digest.Of(source.Key(), v.Planned, name, j.run.Version, j.run.Method,
				g.Variants[0].Source.Key(), first.Variants[0].Source.Key())
			j.run.Plan = append(j.run.Plan, v.Planned.Key)
		}
		g.Workload = first.Workload
		g.Workload.Baselines = append(g.Workload.Baselines, g.Variants[0])
	}
	var groups []*evaluate.Group
	for _, name := range order {
		groups = append(groups, byWorkload[name]...)
	}
	return groups, nil
}

// sourceName returns a kernel's last source, as a path from the suite's folder if it lies below that.
func sourceName(k *spec.Kernel, dir string) string {
	if len(k.Sources) == 0 {
		return ""
	}
	return strings.TrimPrefix(k.Sources[len(k.Sources)-1], dir+"/")
}

// pending leaves out the variants that are on record, and the groups that have no other.
// A baseline stays, since the others are timed against it.
func (j *job) pending(groups []*evaluate.Group) []*evaluate.Group {
	isDone := func(v *evaluate.Variant) bool { return j.recorder.Has(v.Planned.Key) }
	return slices.DeleteFunc(groups, func(g *evaluate.Group) bool {
		baseline := g.Variants[0]
		// A baseline that is recorded as failed is not tried again, so that no ratio is based on it.
		g.Resumed, baseline.Failed = isDone(baseline), j.recorder.Failure(baseline.Planned.Key)
		g.Variants = append(g.Variants[:1], slices.DeleteFunc(g.Variants[1:], isDone)...)
		return g.Resumed && len(g.Variants) == 1
	})
}
