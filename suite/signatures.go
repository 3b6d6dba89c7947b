package suite

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/evaluate"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/result"
)

// checkedPlan plans the kernels with their structs laid out, and checks the first
// case of each against its signature. The other cases are checked as they are built.
func checkedPlan(ctx context.Context, signatures *runners.Signatures, kernels []*spec.Kernel, jobs int, run *result.Run,
	makePlan func([]*spec.Kernel) ([]plan.Group, error),
) ([]plan.Group, error) {
	kernels = slices.Clone(kernels)
	for i, k := range kernels {
		if len(k.Structs) == 0 {
			continue
		}
		groups, err := makePlan(kernels[i : i+1])
		if err != nil {
			return nil, err
		}
		if kernels[i], err = resolve(ctx, signatures, casesOf(groups), jobs); err != nil {
			return nil, err
		}
	}
	groups, err := makePlan(kernels)
	if err != nil {
		return nil, err
	}
	firsts := slices.CompactFunc(casesOf(groups), func(a, b *spec.Case) bool { return a.Kernel.Name == b.Kernel.Name })
	prepare := func(ctx context.Context, i int) error { return signatures.Prepare(ctx, firsts[i]) }
	if err := evaluate.InParallel(ctx, len(firsts), jobs, prepare); err != nil {
		return nil, err
	}
	for _, c := range firsts {
		warnings, err := signatures.Check(ctx, c)
		if err != nil {
			return nil, err
		}
		for _, warning := range warnings {
			if !slices.Contains(run.Warnings, warning) {
				run.Warnings = append(run.Warnings, warning)
			}
		}
	}
	return groups, nil
}

func casesOf(groups []plan.Group) []*spec.Case {
	var cases []*spec.Case
	for _, g := range groups {
		cases = append(cases, g.Case)
	}
	return slices.Compact(cases)
}

// resolve returns the kernel of cases with its structs laid out. A param can change a layout, so each case
// has its own. A case whose source does not parse uses another's layout, and its build reports the error.
func resolve(ctx context.Context, signatures *runners.Signatures, cases []*spec.Case, jobs int) (*spec.Kernel, error) {
	k := cases[0].Kernel
	layouts, failures := make([]map[string]spec.Type, len(cases)), make([]error, len(cases))
	err := evaluate.InParallel(ctx, len(cases), jobs, func(ctx context.Context, i int) error {
		layouts[i], failures[i] = signatures.Layouts(ctx, cases[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	resolved, byLayout := *k, map[string]*spec.Template{}
	resolved.Template, resolved.LaidOut = nil, map[string]*spec.Template{}
	for i, c := range cases {
		if errors.Is(failures[i], runners.ErrUnparsed) {
			continue
		} else if failures[i] != nil {
			return nil, failures[i]
		}
		key := digest.Of(layouts[i])
		if byLayout[key] == nil {
			if byLayout[key], err = configs.LayOut(k, layouts[i]); err != nil {
				return nil, err
			}
		}
		resolved.LaidOut[digest.Of(c.Defines)] = byLayout[key]
		resolved.Template = cmp.Or(resolved.Template, byLayout[key])
	}
	if resolved.Template == nil {
		return nil, failures[0]
	}
	return &resolved, nil
}
