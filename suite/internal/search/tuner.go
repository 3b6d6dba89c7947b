package search

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/evaluate"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/internal/tune"
	"github.com/clgap/clgap/suite/result"
)

// A tuner is the tune.Evaluator of one space. This file builds its points; timed.go
// and static.go give them their costs.
type tuner struct {
	search    *Search
	evaluator *evaluate.Evaluator
	space     *space
	first     *spec.Case
	key       string // of the search, under which its trials are kept
	seed      uint64 // of the inputs
	limit     buildLimit

	cases      map[string]*spec.Case
	candidates map[string]*candidate // those of the last Identify, by point
	names      evaluate.WorkloadNames
	trials     []result.Trial

	baselineCases map[string]*spec.Case // for each workload, the case at which the baseline is timed
	workload      *evaluate.Workload    // the last that was prepared
	stock         *result.Resources
	emulated      map[string]result.Record
}

// A candidate is a point that has been built, with its latest result.
type candidate struct {
	evaluate.Result
	kernelCase *spec.Case
	name       string // equal for points that give the same binary on the same data
}

func newTuner(s *Search, evaluator *evaluate.Evaluator, sp *space, first *spec.Case, key string) *tuner {
	return &tuner{
		search: s, evaluator: evaluator, space: sp, first: first, key: key, seed: s.Method.Seed,
		cases: map[string]*spec.Case{fmt.Sprintf("%#v", sp.values(sp.stock(first))): first},
		names: evaluate.WorkloadNames{}, baselineCases: map[string]*spec.Case{}, emulated: map[string]result.Record{},
	}
}

// valid reports whether the kernel's where conditions allow a point. Any error is reported when the point is tried.
func (t *tuner) valid(p tune.Point) bool {
	c, err := configs.Case(t.first.Kernel, t.search.Environment.Sizes(), t.space.values(p))
	return c != nil || err != nil
}

func (t *tuner) caseOf(p tune.Point) (_ *spec.Case, err error) {
	values := t.space.values(p)
	name := fmt.Sprintf("%#v", values)
	if t.cases[name] == nil {
		t.cases[name], err = configs.Case(t.first.Kernel, t.search.Environment.Sizes(), values)
	}
	return t.cases[name], err
}

// variant returns a compiler's entry in the floating-point mode that it shares with the baseline.
func (t *tuner) variant(toolchain *runners.Toolchain, c *spec.Case, e plan.Entry) (*evaluate.Variant, error) {
	together := plan.Together(c, t.search.target(), plan.Stock(t.search.Baseline), e)
	return variant(toolchain, c, together.Variants[1], true)
}

func (t *tuner) build(ctx context.Context, points []tune.Point) ([]*candidate, error) {
	variants := make([]*evaluate.Variant, len(points))
	for i, p := range points {
		c, err := t.caseOf(p)
		if err == nil {
			c, err = t.assuming(ctx, p, c)
		}
		if err != nil {
			return nil, err
		}
		e, library := t.space.entry(p, c)
		if variants[i], err = t.variant(t.space.toolchains[library], c, e); err != nil {
			return nil, err
		}
		variants[i].BuildLimit = t.limit.now()
	}
	built, err := t.evaluator.Build(ctx, variants)
	if err != nil {
		return nil, err
	}
	candidates := make([]*candidate, len(points))
	for i, b := range built {
		c := &candidate{Result: b, kernelCase: b.Variant.Source.Case(), name: digest.Of(points[i])}
		if candidates[i] = c; b.Record.Status == result.OK {
			c.name = digest.Of(b.Artifact.Identity(), t.names.Of(c.kernelCase))
		}
	}
	return candidates, nil
}

// Identify implements tune.Evaluator.
func (t *tuner) Identify(ctx context.Context, points []tune.Point) (names []string, _ error) {
	t.search.estimate()
	t.search.Recorder.Tell(fmt.Sprintf("%s: %d trials", t.name(), len(t.trials)), "")
	candidates, err := t.build(ctx, points)
	t.candidates = map[string]*candidate{}
	for i, c := range candidates {
		t.candidates[fmt.Sprint(points[i])], names = c, append(names, c.name)
	}
	return names, err
}

// Evaluate implements tune.Evaluator. It takes what it can from the trials that the folder has kept.
func (t *tuner) Evaluate(ctx context.Context, points []tune.Point, best float64) (costs []float64, err error) {
	var fresh []*candidate
	var choices []map[string]string
	t.search.advance.trials.Add(int64(len(points)))
	for _, p := range points {
		c := t.candidates[fmt.Sprint(p)]
		if _, kept := t.kept(c.name); !kept {
			fresh, choices = append(fresh, c), append(choices, t.space.labels(p))
		}
	}
	var values []*float64
	if t.search.Objective == result.Time {
		values, err = t.roughTimes(ctx, fresh, best)
	} else {
		values, err = t.figures(ctx, fresh)
	}
	if err != nil {
		return nil, err
	}
	for i, c := range fresh {
		detail, _, _ := strings.Cut(c.Record.Detail, "\n")
		trial := result.Trial{
			Choices: choices[i], Params: c.kernelCase.Params, Status: c.Record.Status, Detail: detail, Value: values[i],
		}
		if err := t.search.Recorder.KeepTrial(digest.Of(t.key, c.name), trial, t.pending()); err != nil {
			return nil, err
		}
	}
	for _, p := range points {
		c := t.candidates[fmt.Sprint(p)]
		trial, _ := t.kept(c.name)
		trial.Choices, trial.Params = t.space.labels(p), c.kernelCase.Params
		t.trials, costs = append(t.trials, trial), append(costs, t.cost(trial.Value))
	}
	return costs, nil
}

func (t *tuner) kept(name string) (result.Trial, bool) {
	return t.search.Recorder.Trial(digest.Of(t.key, name))
}

func (t *tuner) keep(name string, trial result.Trial) error {
	return t.search.Recorder.KeepTrial(digest.Of(t.key, name), trial, nil)
}

// cost turns an objective's figure into what a strategy minimises, which is above 0.
func (t *tuner) cost(value *float64) float64 {
	switch {
	case value == nil:
		return math.Inf(1)
	case t.search.Objective == result.Occupancy:
		return 1 / *value
	case t.search.Objective == result.Spills:
		return *value + 1
	}
	return max(*value, 1)
}

// Renew implements tune.Evaluator.
func (t *tuner) Renew() {
	t.evaluator.Renew()
	t.seed, t.workload = t.search.Method.Seed+1, nil
}

// Compare implements tune.Evaluator.
func (t *tuner) Compare(ctx context.Context, base tune.Point, others []tune.Point) ([]tune.Ratio, error) {
	t.search.Recorder.Tell(t.name()+": confirming", "")
	candidates, err := t.build(ctx, append([]tune.Point{base}, others...))
	if err != nil {
		return nil, err
	}
	if t.search.Objective == result.Time {
		return t.compareTimes(ctx, candidates)
	}
	values, err := t.figures(ctx, candidates)
	if err != nil {
		return nil, err
	}
	checked, err := t.emulate(ctx, base)
	if failsOnEmulator(checked) {
		values[0] = nil
	}
	return t.ratios(values), err
}

// ratios returns each later value's cost over the first's, with no interval.
func (t *tuner) ratios(values []*float64) (ratios []tune.Ratio) {
	for _, value := range values[1:] {
		r := math.Inf(1)
		if value != nil {
			r = t.cost(value) / t.cost(values[0])
		}
		ratios = append(ratios, tune.Ratio{Value: r, Low: r, High: r})
	}
	return ratios
}
