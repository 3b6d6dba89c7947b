package suite

import (
	"context"
	"slices"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/result"
)

// list is the dry run of a plan: see Options.DryRun.
func list(ctx context.Context, model *spec.Suite, o Options, makePlan planner) (*result.Run, error) {
	if err := o.complete(); err != nil {
		return nil, err
	}
	kernels, err := plan.Select(model, o.Kernels, o.Tags)
	if err != nil {
		return nil, err
	}
	sizes, targets := spec.CPU, []string{""}
	hasSizedParams := func(k *spec.Kernel) bool { return len(k.Template.Sizes) > 0 && len(k.Params) > 0 }
	if len(o.Targets) > 0 || o.Device != "" || slices.ContainsFunc(kernels, hasSizedParams) {
		env, err := runners.OpenFor(ctx, o.Device, o.Targets, kernels)
		if err != nil {
			return nil, err
		}
		sizes, targets = env.Sizes(), env.Labels()
		if err := env.Close(); err != nil {
			return nil, err
		}
	}
	groups, err := makePlan(kernels, sizes, targets)
	if err != nil {
		return nil, err
	}
	if o.Shards > 0 {
		owners := shardsOf(groups, o.Shards, func(g plan.Group) (*spec.Case, int) { return g.Case, len(g.Variants) })
		groups = slices.DeleteFunc(groups, func(g plan.Group) bool { return owners[g.Case] != o.Shard })
	}
	run := new(result.Run)
	for _, g := range groups {
		for _, v := range g.Variants {
			run.Records = append(run.Records, v.Record)
		}
	}
	return run, nil
}
