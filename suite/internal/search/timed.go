package search

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/evaluate"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/internal/tune"
	"github.com/clgap/clgap/suite/result"
)

// giveUpFactor is how many times slower than the best a trial must be to get the fewest launches.
const giveUpFactor = 1.25

// rough returns the method for a trial, and careful the method for a finalist. Both scale the run's method down.
func (t *tuner) rough() *result.Method {
	m := *t.search.Method
	m.Warmup, m.MinRounds, m.Precision, m.MaxTime = m.Warmup/20, 3, 2*m.Precision, m.MaxTime/12
	return &m
}

func (t *tuner) careful() *result.Method {
	m := *t.search.Method
	m.Warmup, m.MinRounds, m.MaxTime = m.Warmup/10, min(m.MinRounds, 5), m.MaxTime/4
	return &m
}

func (t *tuner) roughTimes(ctx context.Context, candidates []*candidate, best float64) ([]*float64, error) {
	m := t.rough()
	giveUp := time.Duration(min(giveUpFactor*best, float64(m.MaxTime))) // a long launch is precise by itself
	return t.times(ctx, evaluate.Group{Method: m, GiveUp: giveUp}, candidates)
}

// times measures candidates, each beside the baseline on its workload. A time is its ratio
// to the baseline multiplied by the baseline's first time, so that drift cancels.
func (t *tuner) times(ctx context.Context, g evaluate.Group, candidates []*candidate) ([]*float64, error) {
	firstTimes := map[string]*float64{} // of the baseline, by the name of the workload
	times := make([]*float64, len(candidates))
	for i, c := range candidates {
		name := t.names.Of(c.kernelCase)
		if _, done := firstTimes[name]; !done && c.Record.Status == result.OK {
			var err error
			if firstTimes[name], err = t.timeWorkload(ctx, g, c.kernelCase, candidates); err != nil {
				return nil, err
			}
		}
		switch rec := &c.Record; {
		case rec.Status != result.OK || rec.Timing == nil:
		case rec.Comparison != nil && firstTimes[name] != nil:
			times[i] = new(rec.Comparison.Ratio * *firstTimes[name])
		default:
			times[i] = &rec.Timing.MedianNS
		}
	}
	return times, nil
}

// timeWorkload measures the candidates that have a case's data, and returns the baseline's first time on it, if any.
func (t *tuner) timeWorkload(
	ctx context.Context, g evaluate.Group, at *spec.Case, candidates []*candidate,
) (_ *float64, err error) {
	if g.Workload, err = t.workloadOf(ctx, at); err != nil {
		return nil, err
	}
	name, baseline := t.names.Of(at), new(candidate)
	if baseline.Variant, err = t.baselineAt(g.Workload.Case); err != nil {
		return nil, err
	}
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool {
		return t.names.Of(c.kernelCase) != name
	})
	if err := try(ctx, t.evaluator, g, append([]*candidate{baseline}, candidates...)); err != nil {
		return nil, err
	}
	first, known := t.kept(name)
	if !known && baseline.Record.Timing != nil {
		first.Value = &baseline.Record.Timing.MedianNS
		err = t.keep(name, first)
	}
	return first.Value, err
}

// try evaluates candidates as one group with the settings of g, and gives each its new result.
func try(ctx context.Context, evaluator *evaluate.Evaluator, g evaluate.Group, candidates []*candidate) error {
	g.Trial, g.Built = true, map[*evaluate.Variant]*runners.Artifact{}
	for _, c := range candidates {
		g.Variants, g.Built[c.Variant] = append(g.Variants, c.Variant), c.Artifact
	}
	g.Done = func(res evaluate.Result) error {
		candidates[slices.Index(g.Variants, res.Variant)].Result = res
		return nil
	}
	return evaluator.Evaluate(ctx, &g)
}

// baselineAt returns the baseline at a case, in the floating-point mode of the stock point.
func (t *tuner) baselineAt(c *spec.Case) (*evaluate.Variant, error) {
	stock, _ := t.space.entry(t.space.stock(c), c)
	table := t.search.Baseline
	return variant(t.search.Toolchains[table], c, plan.Together(c, "", plan.Stock(table), stock).Variants[0], false)
}

// workloadOf returns a case's workload, prepared. The baseline runs at the workload's Case.
// That is the first case that had this data, or c if the baseline gave no answer at the first.
func (t *tuner) workloadOf(ctx context.Context, c *spec.Case) (*evaluate.Workload, error) {
	name := t.names.Of(c)
	isLast := t.workload != nil && t.names.Of(t.workload.Case) == name
	switch {
	case isLast && (t.workload.HasAnswers() || t.workload.Case == c):
		return t.workload, nil
	case t.baselineCases[name] == nil && name == t.names.Of(t.first):
		t.baselineCases[name] = t.first
	case t.baselineCases[name] == nil || isLast:
		t.baselineCases[name] = c
	}
	if err := plan.Fits(c); err != nil {
		return nil, err
	}
	baseline, err := t.baselineAt(t.baselineCases[name])
	if err != nil {
		return nil, err
	}
	t.workload = &evaluate.Workload{Case: t.baselineCases[name], Seed: t.seed, Baselines: []*evaluate.Variant{baseline}}
	if err := t.evaluator.Prepare(ctx, t.workload); err != nil {
		return nil, err
	}
	return t.workloadOf(ctx, c)
}

// compareTimes pairs the others with the first candidate, if they have the same data, and else each with the baseline.
func (t *tuner) compareTimes(ctx context.Context, candidates []*candidate) (ratios []tune.Ratio, _ error) {
	base := candidates[0]
	hasOtherData := func(c *candidate) bool { return t.names.Of(c.kernelCase) != t.names.Of(base.kernelCase) }
	if slices.ContainsFunc(candidates, hasOtherData) {
		times, err := t.times(ctx, evaluate.Group{Method: t.careful()}, candidates)
		if err != nil {
			return nil, err
		}
		return t.ratios(times), nil
	}
	w, err := t.workloadOf(ctx, base.kernelCase)
	if err == nil {
		err = try(ctx, t.evaluator, evaluate.Group{Workload: w, Method: t.careful()}, candidates)
	}
	for _, c := range candidates[1:] {
		var r tune.Ratio
		if to := c.Record.Comparison; c.Record.Status != result.OK {
			r = tune.Ratio{Value: math.Inf(1), Low: math.Inf(1), High: math.Inf(1)}
		} else if to != nil && base.Record.Status == result.OK {
			r = tune.Ratio{Value: to.Ratio, Low: to.Low, High: to.High}
		}
		ratios = append(ratios, r)
	}
	return ratios, err
}
