package search

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/internal/tune"
	"github.com/clgap/clgap/suite/result"
)

// batch is the most points that are proposed at a time. With more, the strategy would learn too late.
const batch = 8

// leastPatience is the fewest evaluations without a gain after which a search in the catalogue stops.
const leastPatience = 16

// taskOf describes the search of a space, without its limits.
func (s *Search) taskOf(sp *space, stock tune.Point, valid func(tune.Point) bool) tune.Task {
	task := tune.Task{
		Space: sp.forStrategy(stock, valid), Options: len(sp.options), Stock: stock,
		Strategy: s.Strategy, Seed: s.Method.Seed, Budget: s.Budget, Batch: min(batch, max(2, s.Jobs)),
	}
	for d, o := range sp.options {
		if d >= len(sp.table.Sweep) && !o.AlwaysDiffers {
			task.Screen = append(task.Screen, d)
		}
	}
	if s.Objective == result.Time {
		task.Slack, task.Doubt = s.Method.Precision, s.Method.LeastEffect
	}
	return task
}

// task describes the search of the tuner's space.
func (t *tuner) task(k *kernelSearch, atOnce int) tune.Task {
	s, sp, kernel := t.search, t.space, k.first.Kernel
	task := s.taskOf(sp, sp.stock(t.first), t.valid)
	task.Budget = s.schedule.budget(kernel, s.Budget)
	task.Deadline, task.End = s.schedule.begin(kernel, sp.assumes, atOnce)
	likely := task.Space.Start[1]
	var ofGeneral, own, borrowed []tune.Point // earlier winners
	if sp.assumes {
		general := k.winners[0].tuner.space.labels(k.winners[0].outcome.Winner)
		ofGeneral = []tune.Point{sp.with(task.Stock, general), sp.with(likely, general)}
	}
	if s.learns(sp) {
		own, borrowed = s.experience.starts(kernel, sp, likely)
		if !slices.ContainsFunc(sp.params, func(p spec.Param) bool { return len(p.Values) > 1 }) {
			task.Patience = t.patience(task.Budget)
		}
	}
	task.Space.Start = slices.Concat(task.Space.Start[:2], ofGeneral, own, task.Space.Start[2:], borrowed)
	return task
}

// patience returns how many evaluations in a row may gain nothing.
func (t *tuner) patience(budget int) int {
	if s := t.search; s.Time > 0 || s.Specialize && !t.space.assumes {
		budget = min(budget, spec.DefaultBudget)
	}
	return max(leastPatience, budget/3)
}

// run searches the tuner's space.
func (t *tuner) run(ctx context.Context, k *kernelSearch, atOnce int) (w winner, err error) {
	s, task := t.search, t.task(k, atOnce)
	if err := t.limitBuilds(ctx, task, task.Space.Start[:2]); err != nil {
		return w, err
	}
	if w.tuner = t; !t.space.assumes {
		if w.warnings, err = t.idleFlags(ctx, task.Stock); err != nil {
			return w, err
		}
	}
	if w.outcome, err = tune.Run(ctx, t, task); err != nil {
		return w, err
	}
	if s.Time > 0 && time.Now().After(task.Deadline) && len(t.trials) < min(s.Budget, batch) {
		w.warnings = append(w.warnings,
			fmt.Sprintf("the time was up after only %d of its evaluations; raise --time", len(t.trials)))
	}
	if visits := w.outcome.Visits; s.Time > 0 && s.Objective == result.Time && len(visits) > 0 &&
		!math.IsInf(visits[0].Cost, 1) {
		// Each record has a check, a warm-up and its rounds, whose launches are about as long as stock's.
		launches := len(k.keys) * (2 + s.Method.MinRounds)
		s.schedule.reserve(k.first.Kernel, time.Duration(visits[0].Cost*float64(launches)))
	}
	if s.learns(t.space) {
		s.experience.add(t.first.Kernel, t.space, w.outcome.Winner)
	}
	if !t.space.assumes {
		w.warnings = append(w.warnings, t.idleAxes(w.outcome)...)
	}
	if !slices.Equal(t.space.values(w.outcome.Winner), plan.Values(t.first)) {
		ratios, err := t.Compare(ctx, task.Stock, []tune.Point{w.outcome.Winner})
		if err != nil {
			return w, err
		}
		if r := ratios[0]; r.Value > 0 && !math.IsInf(r.Value, 1) {
			w.present = &result.Present{Params: t.first.Params, Ratio: r.Value, Low: r.Low, High: r.High}
		}
	}
	t.workload, t.candidates = nil, nil // other kernels need the memory
	return w, nil
}
