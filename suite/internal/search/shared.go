package search

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/suite/internal/evaluate"
	"github.com/clgap/clgap/suite/internal/tune"
	"github.com/clgap/clgap/suite/result"
)

// share finds one point for all kernels, and then measures each kernel at that point.
func (s *Search) share(ctx context.Context, kernels []*kernelSearch) error {
	s.schedule = s.newSchedule(kernels)
	s.schedule.closing *= 2 // each kernel also measures what each setting is worth to it
	options := *kernels[0].spaces[0]
	options.params = nil
	p, heldOut := &panel{maxLoss: s.MaxLoss, stock: make(tune.Point, len(options.options))}, s.holdOut(kernels)
	var keys []string
	for _, k := range kernels {
		k.spaces[0].pin(k.first)
		t := newTuner(s, s.Evaluator, k.spaces[0], k.first, k.keys[0])
		k.at, keys = k.first, append(keys, k.keys[0])
		part := &result.Shared{HeldOut: heldOut[k.first.Kernel.Name], MaxLoss: s.MaxLoss}
		if k.winners = []winner{{tuner: t, shared: part}}; !part.HeldOut {
			if err := p.admit(ctx, t); err != nil {
				return err
			}
		}
	}
	outcome, err := s.sharedWinner(ctx, p, &options, digest.Of(keys))
	for i := 0; i < len(kernels) && err == nil; i++ {
		if err = kernels[i].winners[0].adopt(ctx, outcome); err != nil {
			return err
		}
		if err = s.prepare(ctx, kernels[i]); err == nil {
			err = s.conclude(ctx, kernels[i])
		}
	}
	return err
}

// adopt makes the outcome of a shared search the kernel's own, with what each setting is worth to this kernel.
func (w *winner) adopt(ctx context.Context, shared *tune.Outcome) error {
	t := w.tuner
	t.trials = append([]result.Trial{}, t.trials...)
	w.outcome = &tune.Outcome{Winner: t.widen(shared.Winner)[0], Without: map[int]tune.Ratio{},
		Dropped: shared.Dropped, Confirmations: shared.Confirmations}
	settings := slices.Sorted(maps.Keys(shared.Without))
	if len(settings) == 0 {
		return nil
	}
	var others []tune.Point
	for i, d := range settings {
		others = append(others, slices.Clone(w.outcome.Winner))
		others[i][d] = 0
	}
	ratios, err := t.Compare(ctx, w.outcome.Winner, others)
	for i, r := range ratios {
		w.outcome.Without[settings[i]] = r
	}
	return err
}

// holdOut chooses kernels by their names and the seed. It keeps at least one for the search.
func (s *Search) holdOut(kernels []*kernelSearch) map[string]bool {
	var names []string
	for _, k := range kernels {
		names = append(names, k.first.Kernel.Name)
	}
	rank := func(name string) string { return digest.Of(s.Method.Seed, name) }
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	names = slices.Compact(names)
	chosen := map[string]bool{}
	for _, name := range names[:min(len(names)-1, int(math.Ceil(s.HoldOut*float64(len(names)))))] {
		chosen[name] = true
	}
	return chosen
}

// sharedWinner searches, unless the folder has kept the winner. So the records of a resumed search agree.
func (s *Search) sharedWinner(ctx context.Context, p *panel, options *space, key string) (*tune.Outcome, error) {
	if kept, ok := s.Recorder.Trial(key); ok || len(p.tuners) == 0 {
		return &tune.Outcome{Winner: options.with(p.stock, kept.Choices)}, nil
	}
	task := s.taskOf(options, p.stock, nil)
	task.Deadline, task.End = s.schedule.deadlines(1)
	for _, t := range p.tuners {
		if err := t.limitBuilds(ctx, task, t.widen(task.Space.Start[:2]...)); err != nil {
			return nil, err
		}
	}
	outcome, err := tune.Run(ctx, p, task)
	if err != nil {
		return nil, err
	}
	return outcome, s.Recorder.KeepTrial(key,
		result.Trial{Choices: options.labels(outcome.Winner), Status: result.OK}, nil)
}

// widen gives points that have only options the kernel's params, which are pinned.
func (t *tuner) widen(points ...tune.Point) (wide []tune.Point) {
	for _, p := range points {
		wide = append(wide, slices.Concat(p, make(tune.Point, len(t.space.params))))
	}
	return wide
}

// A panel is the tune.Evaluator of several kernels together. A point's cost is the geometric mean of its
// costs over stock's. If a kernel loses too much, the cost is above stock's, and grows with the loss.
type panel struct {
	tuners     []*tuner
	stockCosts []float64
	stock      tune.Point
	maxLoss    float64
}

// admit adds a kernel, unless it fails at stock. Its final records will say why.
func (p *panel) admit(ctx context.Context, t *tuner) error {
	if _, err := t.Identify(ctx, t.widen(p.stock)); err != nil {
		return err
	}
	costs, err := t.Evaluate(ctx, t.widen(p.stock), math.Inf(1))
	if t.trials = nil; err == nil && !math.IsInf(costs[0], 1) {
		p.tuners, p.stockCosts = append(p.tuners, t), append(p.stockCosts, costs[0])
	}
	return err
}

func (p *panel) cost(ratios []float64) float64 {
	mean, worst := stat.GeometricMean(ratios, nil), slices.Max(ratios)
	switch {
	case slices.Min(ratios) == 0: // stock has failed
		return math.Inf(1)
	case worst > 1+p.maxLoss:
		return max(1, mean) * worst
	}
	return mean
}

// Identify implements tune.Evaluator.
func (p *panel) Identify(ctx context.Context, points []tune.Point) ([]string, error) {
	each := make([][]string, len(p.tuners))
	err := evaluate.InParallel(ctx, len(each), len(each), func(ctx context.Context, k int) (err error) {
		each[k], err = p.tuners[k].Identify(ctx, p.tuners[k].widen(points...))
		return err
	})
	if err != nil {
		return nil, err
	}
	names := make([]string, len(points))
	for _, own := range each {
		for i := range names {
			names[i] = digest.Of(names[i], own[i])
		}
	}
	return names, nil
}

// Evaluate implements tune.Evaluator.
func (p *panel) Evaluate(ctx context.Context, points []tune.Point, _ float64) (costs []float64, _ error) {
	ratios := make([][]float64, len(points))
	for k, t := range p.tuners {
		own, err := t.Evaluate(ctx, t.widen(points...), p.stockCosts[k])
		if err != nil {
			return nil, err
		}
		for i, cost := range own {
			ratios[i] = append(ratios[i], cost/p.stockCosts[k])
		}
	}
	for _, r := range ratios {
		costs = append(costs, p.cost(r))
	}
	return costs, nil
}

// Renew implements tune.Evaluator.
func (p *panel) Renew() {
	for _, t := range p.tuners {
		t.Renew()
	}
}

// Compare implements tune.Evaluator. Each point is measured against stock, so that the limit on losses holds.
func (p *panel) Compare(ctx context.Context, base tune.Point, others []tune.Point) (out []tune.Ratio, _ error) {
	points := append([]tune.Point{base}, others...)
	ratios, variances := make([][]float64, len(points)), make([]float64, len(points))
	for _, t := range p.tuners {
		own, err := t.Compare(ctx, t.widen(p.stock)[0], t.widen(points...))
		if err != nil {
			return nil, err
		}
		for i, r := range own {
			if ratios[i] = append(ratios[i], r.Value); r.High > r.Value {
				variances[i] += math.Pow(math.Log(r.High/r.Value)/float64(len(p.tuners)), 2)
			}
		}
	}
	for i := 1; i < len(points); i++ {
		value, spread := p.cost(ratios[i]), math.Exp(math.Sqrt(variances[0]+variances[i]))
		if !math.IsInf(value, 1) {
			value /= p.cost(ratios[0])
		}
		out = append(out, tune.Ratio{Value: value, Low: value / spread, High: value * spread})
	}
	return out, nil
}
