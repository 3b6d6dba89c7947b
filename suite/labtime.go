package suite

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/internal/tune"
	"github.com/clgap/clgap/suite/result"
)

// hopeless is how many times slower than the best a trial must be to get the fewest launches.
const hopeless = 1.25

// rough is the method of a trial, and careful that of a finalist. Both follow the run's.
func (l *lab) rough() *result.Method {
	m := *l.Method
	m.Warmup, m.MinRounds, m.Precision, m.MaxTime = m.Warmup/20, 3, 2*m.Precision, m.MaxTime/8
	return &m
}

func (l *lab) careful() *result.Method {
	m := *l.Method
	m.Warmup, m.MaxTime = m.Warmup/10, m.MaxTime/2
	return &m
}

func (l *lab) roughTimes(ctx context.Context, drafts []draft, best float64) ([]*float64, error) {
	for _, d := range drafts {
		if !math.IsInf(best, 1) {
			d.GiveUp = time.Duration(hopeless * best)
		}
	}
	return l.times(ctx, drafts, l.rough())
}

// times measures drafts, each beside the anchor of its workload. A time is its
// ratio to the anchor times the anchor's first time, so that drift cancels.
func (l *lab) times(ctx context.Context, drafts []draft, method *result.Method) ([]*float64, error) {
	times, done := make([]*float64, len(drafts)), make([]bool, len(drafts))
	for first, d := range drafts {
		if done[first] || d.Record.Status != result.OK {
			continue
		}
		w, err := l.workloadOf(ctx, d.kernelCase)
		if err != nil {
			return nil, err
		}
		anchor, err := l.anchor(ctx, l.anchors[w.name])
		if err != nil {
			return nil, err
		}
		group, members := []*runners.Variant{anchor}, []int(nil)
		for i, other := range drafts {
			if !done[i] && l.names.of(other.kernelCase) == w.name {
				group, members, done[i] = append(group, other.Variant), append(members, i), true
			}
		}
		if err := l.timeGroup(ctx, w, group, method); err != nil {
			return nil, err
		}
		yardstick, known := l.kept(w.name)
		if !known && anchor.Record.Timing != nil {
			yardstick.Value = &anchor.Record.Timing.MedianNS
			if err := l.keep(w.name, yardstick); err != nil {
				return nil, err
			}
		}
		for _, i := range members {
			switch rec := &drafts[i].Record; {
			case rec.Status != result.OK || rec.Timing == nil:
			case rec.Comparison != nil && yardstick.Value != nil:
				times[i] = new(rec.Comparison.Ratio * *yardstick.Value)
			default:
				times[i] = &rec.Timing.MedianNS
			}
		}
	}
	return times, nil
}

func (l *lab) timeGroup(ctx context.Context, w *workload, group []*runners.Variant, method *result.Method) error {
	err := l.each(ctx, group, func(v *runners.Variant, ctx context.Context) error {
		v.Preload(ctx)
		return nil
	})
	if err != nil {
		return err
	}
	return l.dev.Measure(ctx, group, w.data, method, func(v *runners.Variant) error {
		w.label(&v.Record)
		return nil
	})
}

// anchor returns the baseline at a case, built, under the licence of the stock point.
func (l *lab) anchor(ctx context.Context, c *spec.Case) (*runners.Variant, error) {
	stock, _ := l.space.entry(l.space.stock(c), c)
	v, err := l.variant(l.baselineCompiler(), c, plan.Together(c, "", plan.Stock(l.baseline), stock).Variants[0])
	if err != nil {
		return nil, err
	}
	return v, v.Build(ctx)
}

// workloadOf returns a case's data, prepared. Its anchor is the first case that
// had this data, or this one if the baseline gave no answer there.
func (l *lab) workloadOf(ctx context.Context, c *spec.Case) (*workload, error) {
	name := l.names.of(c)
	if w := l.workload; w != nil && w.name == name && (w.unknown == "" || l.anchors[name] == c) {
		return w, nil
	} else if l.anchors[name] == nil && name == l.names.of(l.first) {
		l.anchors[name] = l.first
	} else if l.anchors[name] == nil || w != nil && w.name == name {
		l.anchors[name] = c
	}
	if err := plan.Fits(c); err != nil {
		return nil, err
	}
	anchor, err := l.anchor(ctx, l.anchors[name])
	if err != nil {
		return nil, err
	}
	l.workload = &workload{name: name, tasks: []*task{{kernelCase: l.anchors[name], variants: []*runners.Variant{anchor}}}}
	if err := l.workload.prepare(ctx, l.dev, l.seed); err != nil {
		return nil, err
	}
	return l.workloadOf(ctx, c)
}

// compareTimes pairs the others with the first draft, if they have the same data, and else with their anchors.
func (l *lab) compareTimes(ctx context.Context, drafts []draft) (ratios []tune.Ratio, _ error) {
	base := drafts[0]
	if slices.ContainsFunc(drafts, func(d draft) bool { return l.names.of(d.kernelCase) != l.names.of(base.kernelCase) }) {
		times, err := l.times(ctx, drafts, l.careful())
		if err != nil {
			return nil, err
		}
		return l.ratios(times), nil
	}
	w, err := l.workloadOf(ctx, base.kernelCase)
	if err == nil {
		err = l.timeGroup(ctx, w, variantsOf(drafts), l.careful())
	}
	for _, d := range drafts[1:] {
		var r tune.Ratio
		if c := d.Record.Comparison; d.Record.Status != result.OK {
			r = tune.Ratio{Value: math.Inf(1), Low: math.Inf(1), High: math.Inf(1)}
		} else if c != nil && base.Record.Status == result.OK {
			r = tune.Ratio{Value: c.Ratio, Low: c.Low, High: c.High}
		}
		ratios = append(ratios, r)
	}
	return ratios, err
}
