package suite

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/internal/evaluate"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/result"
)

// A fileGroup is the variants of a whole file for one target, each with the key of its first kernel's record.
type fileGroup struct {
	plan.Group
	keys []string
}

// key returns the key of a variant's record for the nth kernel of the file.
func (g *fileGroup) key(variant, n int) string {
	if n == 0 {
		return g.keys[variant]
	}
	return fmt.Sprint(g.keys[variant], "/", n)
}

// runFiles builds every kernel of some files. Until a file is built, nobody knows its kernels. So the
// plan starts with one record for each file and compiler, and the run ends by writing down the whole plan.
func runFiles(ctx context.Context, model *spec.Suite, o Options) (*result.Run, error) {
	switch {
	case len(o.Targets) == 0:
		return nil, errors.New("files without a suite can only be built; give --target")
	case slices.ContainsFunc(model.Compilers, hasRange):
		return nil, errors.New("a sweep's range needs a suite's kernels; list the values instead")
	case o.Shards != 0 || len(o.Tags) > 0:
		return nil, errors.New("--shard and --tag need a suite's kernels; name only the files that you want")
	}
	for _, pattern := range o.Kernels {
		if err := plan.CheckPattern(pattern); err != nil {
			return nil, err
		}
	}
	if o.DryRun {
		planned := new(result.Run)
		for _, g := range fileGroups(model, o.Targets) {
			for _, v := range g.Variants {
				planned.Records = append(planned.Records, v.Record)
			}
		}
		return planned, nil
	}
	return execute(ctx, model, o, nil, func(j *job) error {
		return j.buildFiles(ctx, fileGroups(model, j.environment.Labels()))
	})
}

func fileGroups(model *spec.Suite, targets []string) (groups []*fileGroup) {
	for _, file := range model.Kernels {
		for _, g := range plan.Whole(file, model.Compilers, targets) {
			groups = append(groups, &fileGroup{Group: g})
		}
	}
	return groups
}

func (j *job) buildFiles(ctx context.Context, groups []*fileGroup) error {
	err := evaluate.InParallel(ctx, len(groups), j.Jobs, func(_ context.Context, i int) error {
		variants, _ := j.readFile(groups[i])
		for _, v := range variants {
			groups[i].keys = append(groups[i].keys, v.Planned.Key)
		}
		return nil
	})
	for _, g := range groups {
		j.run.Plan = append(j.run.Plan, g.keys...)
	}
	if err == nil {
		err = j.recorder.Begin(j.run)
	}
	if err == nil {
		err = evaluate.InParallel(ctx, len(groups), j.Jobs, func(ctx context.Context, i int) error {
			return j.buildFile(ctx, groups[i])
		})
	}
	if err != nil {
		return err
	}
	j.run.Plan = nil
	var empty []string
	for _, g := range groups {
		if !j.recorder.Has(g.keys[0]) {
			empty = append(empty, g.Case.Kernel.Name)
		}
		for n := 0; j.recorder.Has(g.key(0, n)); n++ {
			for variant := range g.keys {
				j.run.Plan = append(j.run.Plan, g.key(variant, n))
			}
		}
	}
	if empty = slices.Compact(empty); len(j.run.Plan) == 0 {
		return errors.New("the files build, but have no kernel for these targets, or none that --kernel names")
	} else if len(empty) > 0 && len(j.Kernels) == 0 {
		j.run.Warnings = append(j.run.Warnings,
			fmt.Sprintf("there is no kernel in %s, such as %s", wording.Count(len(empty), "file"), empty[0]))
	}
	return j.recorder.Replan(j.run)
}

// readFile gives a group's variants their sources and their keys, and returns why any has no sources.
func (j *job) readFile(g *fileGroup) (variants []*evaluate.Variant, unread []error) {
	identity := []any{j.run.Version, j.Kernels} // each variant's rows depend on the kernels that the others have
	for _, p := range g.Variants {
		source, err := j.toolchains[p.Target][p.Table].Whole(g.Case.Kernel, p.Flags)
		if identity = append(identity, p.ID); err == nil {
			identity = append(identity, source.Key())
		}
		p.File = g.Case.Kernel.Name
		variants, unread = append(variants, &evaluate.Variant{Planned: p.Record, Source: source}), append(unread, err)
	}
	for i, v := range variants {
		v.Planned.Key = digest.Of(identity, i)
	}
	return variants, unread
}

func (j *job) buildFile(ctx context.Context, g *fileGroup) error {
	if j.recorder.Has(g.keys[0]) {
		return nil
	}
	variants, unread := j.readFile(g)
	rows, err := evaluate.Whole(ctx, variants, unread)
	rows = slices.DeleteFunc(rows, func(row []evaluate.Result) bool { return !j.wants(row) })
	// The first record is written last, so that it stands for the whole file.
	for n, row := range slices.Backward(rows) {
		for variant, res := range slices.Backward(row) {
			if res.Record.Key = g.key(variant, n); err == nil {
				err = j.recorder.Record(res)
			}
		}
	}
	return err
}

// wants reports whether --kernel chooses a row. A file that does not build may hold any kernel.
func (j *job) wants(row []evaluate.Result) bool {
	isBuilt := slices.ContainsFunc(row, func(r evaluate.Result) bool { return r.Record.Status == result.OK })
	return len(j.Kernels) == 0 || !isBuilt || slices.ContainsFunc(j.Kernels, func(pattern string) bool {
		matches, _ := path.Match(pattern, row[0].Record.Kernel) // the pattern has been checked
		return matches
	})
}
