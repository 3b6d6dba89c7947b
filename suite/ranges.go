package suite

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/internal/evaluate"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/result"
)

// mostSteps bounds the binaries that a range gives for one kernel.
const mostSteps = 64

// withOwnSweeps returns a copy of a suite in which findSteps may change the tables that have a range.
func withOwnSweeps(s *spec.Suite) *spec.Suite {
	own := *s
	own.Compilers = slices.Clone(s.Compilers)
	for i, table := range s.Compilers {
		if hasRange(table) {
			own.Compilers[i] = new(*table)
			own.Compilers[i].Sweep = slices.Clone(table.Sweep)
		}
	}
	return &own
}

func hasRange(table *spec.CompilerTable) bool {
	return slices.ContainsFunc(table.Sweep, func(axis spec.Axis) bool { return axis.Range != nil })
}

// findSteps gives each range of a sweep the values at which the code of any kernel changes.
func (j *job) findSteps(ctx context.Context, model *spec.Suite) error {
	for _, table := range model.Compilers {
		for a := range table.Sweep {
			axis := &table.Sweep[a]
			if axis.Range == nil {
				continue
			}
			values, built, err := j.stepsOf(ctx, table, a)
			if err != nil {
				return err
			}
			axis.Choices = nil
			for _, value := range values {
				axis.Choices = append(axis.Choices, axis.Range.At(value))
			}
			found := "never changes"
			if len(values) > 1 {
				found = "changes at " + wording.Sizes(values[1:], ", ")
			}
			j.Progress(Progress{Note: wording.Line(fmt.Sprintf("Over the range of %s's sweep %q, the code %s (%s).",
				table.Name, axis.Name, found, wording.Count(built, "build")))})
		}
	}
	return nil
}

// stepsOf returns the values of a table's axis, with its other axes at their first choices, and the builds that took.
func (j *job) stepsOf(ctx context.Context, table *spec.CompilerTable, a int) (all []int64, built int, _ error) {
	axis := table.Sweep[a]
	for _, g := range j.groups {
		j.Progress(Progress{Doing: "sweeping " + axis.Name + " for " + g.Case.Kernel.Name})
		steps, err := plan.Steps(axis.Range.From, axis.Range.To, mostSteps, func(values []int64) ([]string, error) {
			variants := make([]*evaluate.Variant, len(values))
			for i, value := range values {
				at := *table
				at.Sweep = slices.Clone(table.Sweep)
				at.Sweep[a].Choices = [][]string{axis.Range.At(value)}
				source, err := j.toolchains[g.Variants[0].Target][table].Variant(g.Case, plan.Stock(&at).Flags)
				if err != nil {
					return nil, err
				}
				variants[i] = &evaluate.Variant{Source: source, Candidate: true}
			}
			results, err := j.evaluator.Build(ctx, variants)
			var names []string
			for i, r := range results {
				if values[i] == axis.Range.From && r.Record.Status != result.OK && err == nil {
					j.Progress(Progress{Note: wording.Line(fmt.Sprintf("Warning: %s does not build at %d: %s",
						g.Case.Kernel.Name, values[i], cmp.Or(wording.Lines(r.Record.Detail)...)))})
				}
				names, built = append(names, string(r.Record.Status)+r.Record.Build.SHA256), built+1
			}
			return names, err
		})
		if err != nil {
			return nil, 0, err
		} else if steps == nil {
			return nil, 0, fmt.Errorf("%s: compiler %q: the sweep %q gives over %d binaries of %q; "+
				"narrow its range, or list the values", table.Pos, table.Name, axis.Name, mostSteps, g.Case.Kernel.Name)
		}
		all = append(all, steps...)
	}
	slices.Sort(all)
	return slices.Compact(all), built, nil
}
