package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/objective"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/strategy"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/internal/search"
	"github.com/clgap/clgap/suite/result"
)

// SearchOptions say what a search may try. The zero value gives the defaults.
type SearchOptions struct {
	// Budget is the most evaluations of one compiler on one kernel; 0 means
	// 100, or no such limit if Time is set.
	Budget int
	// Time, unless 0, is about how long the whole search may take.
	Time time.Duration
	// Strategy is "model" (the default), "random" or "exhaustive".
	Strategy string
	// Objective is result.Time on a device. With a target, the default is result.Registers.
	Objective result.Objective
	// Compilers are the names of the compiler tables to tune. The default is all
	// but the baseline, which joins them if it has a sweep or stands alone.
	Compilers []string
	// Catalogues are files that extend the catalogue of options.
	Catalogues []string
	// RelaxedMath gives every compiler -cl-fast-relaxed-math, and adds the options that relax floating-point rules.
	RelaxedMath bool
	// Specialize adds a second search of each kernel, which also tries what may be assumed of its launches.
	Specialize bool
	// Shared looks for one set of options for all kernels. None that is searched may get worse than stock by
	// more than MaxLoss. HoldOut is the part of the kernels that is only measured afterwards. Both are fractions.
	Shared           bool
	MaxLoss, HoldOut float64
}

// mostEvaluations bounds a search that has only a time limit.
const mostEvaluations = 100_000

// Search tunes the suite's compilers on each of its kernels. It returns a run
// with the baseline, and the stock and the tuned variant of each tuned compiler,
// at the winner's params. An unfinished search in o.Out is resumed. A search
// takes one target at the most, and can be neither sharded nor CheckOnly.
func Search(ctx context.Context, s *configs.Suite, o Options, so SearchOptions) (*result.Run, error) {
	started, model := time.Now(), withOwnSweeps(s.Spec)
	if err := so.complete(&o); err != nil {
		return nil, err
	}
	if len(model.Paths) > 0 {
		return nil, errors.New("a search needs a suite; `clgap init` writes one for a kernel's file")
	}
	tuned, err := so.tables(model)
	if err != nil {
		return nil, err
	}
	if o.DryRun {
		return listSearch(ctx, model, o, tuned)
	}
	needed := *model
	needed.Compilers = slices.DeleteFunc(slices.Clone(model.Compilers), func(c *spec.CompilerTable) bool {
		return c != model.Compilers[0] && !slices.Contains(tuned, c)
	})
	makePlan := func(kernels []*spec.Kernel, sizes spec.DeviceKind, targets []string) ([]plan.Group, error) {
		if sizes == spec.Emulator {
			return nil, errors.New("this device gives no times to search by; " +
				"use a real one, or --target with --objective")
		}
		return firstGroups(kernels, sizes, targets, plan.Stock(model.Compilers[0]))
	}
	return execute(ctx, &needed, o, makePlan, func(j *job) error {
		if len(j.environment.Destinations[0].Dialects()) > 1 {
			return errors.New("a search takes kernels of one language; choose them with --kernel")
		}
		return (&search.Search{
			Options: search.Options(so), Method: j.Method, Jobs: j.Jobs, Started: started, Dir: model.Dir,
			Baseline: model.Compilers[0], Tuned: tuned,
			Environment: j.environment, Toolchains: j.toolchains[j.environment.Labels()[0]],
			Signatures: j.signatures, Evaluator: j.evaluator, Recorder: j.recorder,
		}).Run(ctx, j.run, casesOf(j.groups))
	})
}

// listSearch is the dry run of a search.
func listSearch(ctx context.Context, model *spec.Suite, o Options, tuned []*spec.CompilerTable) (*result.Run, error) {
	entries := []plan.Entry{plan.Stock(model.Compilers[0])}
	for _, table := range tuned {
		if table != model.Compilers[0] {
			entries = append(entries, plan.Stock(table))
		}
	}
	makePlan := func(kernels []*spec.Kernel, sizes spec.DeviceKind, targets []string) ([]plan.Group, error) {
		return firstGroups(kernels, sizes, targets, entries...)
	}
	return list(ctx, model, o, makePlan)
}

// firstGroups returns the first case of each problem of each kernel, with the entries.
func firstGroups(
	kernels []*spec.Kernel, sizes spec.DeviceKind, targets []string, entries ...plan.Entry,
) ([]plan.Group, error) {
	if len(targets) > 1 {
		return nil, errors.New("a search takes one target; run one for each")
	}
	target := targets[0]
	var groups []plan.Group
	for _, k := range kernels {
		cases, err := plan.FirstCases(k, sizes, target == "")
		if err != nil {
			return nil, err
		}
		for _, c := range cases {
			groups = append(groups, plan.Together(c, target, entries...))
		}
	}
	return groups, nil
}

func (so *SearchOptions) complete(o *Options) error {
	so.Strategy = cmp.Or(so.Strategy, strategy.Model)
	if so.Budget == 0 && so.Time == 0 {
		so.Budget = spec.DefaultBudget
	}
	so.Budget = cmp.Or(so.Budget, mostEvaluations)
	so.Objective = cmp.Or(so.Objective, objective.Default(o.Targets))
	switch {
	case so.Budget < 0 || so.Time < 0:
		return errors.New("--budget and --time must be above 0")
	case !slices.Contains(strategy.Names(), so.Strategy):
		return fmt.Errorf("there is no strategy %q; choose one of %s",
			so.Strategy, strings.Join(strategy.Names(), ", "))
	case so.Objective != result.Time && !objective.IsStatic(so.Objective):
		return fmt.Errorf("there is no objective %q; choose time, %s", so.Objective, objective.StaticNames())
	case so.Objective == result.Time && len(o.Targets) > 0:
		return fmt.Errorf("with --target nothing is timed; choose the objective %s", objective.StaticNames())
	case so.Objective != result.Time && len(o.Targets) == 0:
		return fmt.Errorf("the objective %s needs --target, such as --target gfx942", so.Objective)
	case so.Shared && so.Specialize:
		return errors.New("--shared looks for options that suit any kernel, so it cannot take --specialize")
	case !(so.MaxLoss >= 0 && so.HoldOut >= 0 && so.HoldOut < 1):
		return errors.New("--max-loss cannot be negative, and --hold-out must be from 0% to below 100%")
	case o.Shards != 0:
		return errors.New("a search cannot be sharded; give each machine its own --kernel")
	case o.Method != nil && o.Method.CheckOnly:
		return errors.New("a search needs times; `clgap run --check-only` checks without them")
	}
	return nil
}

// tables returns the compilers to tune, the baseline last.
func (so *SearchOptions) tables(model *spec.Suite) ([]*spec.CompilerTable, error) {
	var names []string
	var tuned []*spec.CompilerTable
	for i, c := range slices.Concat(model.Compilers[1:], model.Compilers[:1]) {
		if c.Kind == spec.Binary {
			continue
		}
		names = append(names, c.Name)
		byDefault := i < len(model.Compilers)-1 || len(c.Sweep) > 0 || len(tuned) == 0
		if slices.Contains(so.Compilers, c.Name) || len(so.Compilers) == 0 && byDefault {
			tuned = append(tuned, c)
		}
	}
	for _, name := range so.Compilers {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("--compiler %q: the suite's compilers that can be tuned are [%s]",
				name, strings.Join(names, ", "))
		}
	}
	if so.Shared && len(tuned) > 1 {
		return nil, fmt.Errorf("--shared tunes one compiler; choose one of [%s] with --compiler",
			strings.Join(names, ", "))
	}
	if len(tuned) == 0 {
		return nil, errors.New("prebuilt binaries have no flags to search; add a compiler to the suite")
	}
	return tuned, nil
}
