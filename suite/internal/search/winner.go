package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/evaluate"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/internal/tune"
	"github.com/clgap/clgap/suite/result"
)

// A winner is the best point of one compiler on one kernel.
type winner struct {
	tuner    *tuner
	outcome  *tune.Outcome
	present  *result.Present
	shared   *result.Shared
	warnings []string // mostly of the user's flags that change nothing
}

// A finalist is a variant that the final measurement has.
type finalist struct {
	entry      plan.Entry
	toolchain  *runners.Toolchain
	kernelCase *spec.Case
	winner     *winner // nil for a stock variant
	// borrowed says that it has the winner's assumptions, and nothing else of it.
	borrowed bool
}

// finalists lists the baseline, each stock and tuned variant, and then any specialised ones.
func (s *Search) finalists(ctx context.Context, k *kernelSearch) ([]finalist, error) {
	baseline := finalist{entry: plan.Stock(s.Baseline), toolchain: s.Toolchains[s.Baseline], kernelCase: k.at}
	all := []finalist{baseline}
	for _, w := range k.winners {
		sp := w.tuner.space
		if sp.table != s.Baseline && !sp.assumes {
			all = append(all, finalist{entry: plan.Stock(sp.table), toolchain: sp.toolchains[""], kernelCase: k.at})
		}
		c, err := w.tuner.assuming(ctx, w.outcome.Winner, k.at)
		if err != nil {
			return nil, err
		}
		e, library := sp.entry(w.outcome.Winner, c)
		all = append(all, finalist{entry: e, toolchain: sp.toolchains[library], kernelCase: c, winner: &w})
		if sp.assumes && s.repeatsForBaseline(k) {
			all = append(all, finalist{baseline.entry, baseline.toolchain, c, &w, true})
		}
	}
	return all, nil
}

// prepare builds the finalists.
func (s *Search) prepare(ctx context.Context, k *kernelSearch) error {
	t, c := k.winners[0].tuner, k.at
	finalists, err := s.finalists(ctx, k)
	if k.finalists = finalists; err != nil {
		return err
	}
	g := &evaluate.Group{Method: s.Method, Resumed: s.Recorder.Has(k.keys[0])}
	var entries []plan.Entry
	for _, f := range finalists {
		entries = append(entries, f.entry)
	}
	for i, planned := range plan.Together(c, s.target(), entries...).Variants {
		planned.Key, planned.Launch = k.keys[i], digest.Of(c.Steps, t.names.Of(c))
		finalists[i].describe(&planned.Record)
		v, err := variant(finalists[i].toolchain, finalists[i].kernelCase, planned, false)
		if err != nil {
			return err
		}
		g.Variants = append(g.Variants, v)
	}
	built, err := t.evaluator.Build(ctx, g.Variants)
	k.final, g.Built = g, map[*evaluate.Variant]*runners.Artifact{}
	for i := 0; i < len(built) && err == nil; i++ {
		g.Built[built[i].Variant] = built[i].Artifact.Preload(ctx)
	}
	return err
}

// conclude measures the finalists together, in a fresh worker, and records them.
func (s *Search) conclude(ctx context.Context, k *kernelSearch) (err error) {
	t, g := k.winners[0].tuner, k.final
	defer t.Renew()
	g.Done = func(res evaluate.Result) (err error) {
		if f := k.finalists[slices.Index(k.keys, res.Record.Key)]; f.winner != nil && res.Artifact.Fault == nil {
			if res.Record.Search.Load, err = res.Artifact.Describe(ctx); err == nil && !f.borrowed {
				res, err = f.winner.withEvidence(ctx, res)
			}
		}
		if err != nil {
			return err
		}
		return s.Recorder.Record(res)
	}
	if k.final = nil; s.Objective == result.Time {
		if g.Workload, err = t.workloadOf(ctx, k.at); err != nil {
			return err
		}
	}
	return t.evaluator.Evaluate(ctx, g)
}

// describe completes the planned record of a winner.
func (f finalist) describe(rec *result.Record) {
	w, role := f.winner, "tuned"
	if w == nil {
		return
	}
	s := w.tuner.search
	if rec.Specialized = w.tuner.space.assumes; rec.Specialized {
		role = "specialized"
	}
	rec.ID = digest.Of(rec.Kernel, rec.Params, rec.Compiler+rec.Target, role)[:12]
	if special := f.kernelCase.Special; special != nil {
		for _, a := range special.Assumptions {
			rec.Assumptions = append(rec.Assumptions, result.Assumption(a))
		}
	}
	if f.borrowed { // its failure says that a compiler cannot take the assumptions, and nothing of the user's code
		rec.Swept, rec.Search = true, &result.Search{Strategy: s.Strategy, Objective: s.Objective, Points: 1,
			Options: []string{}, Trials: []result.Trial{}, Settings: []result.Setting{}}
		return
	}
	rec.Search, rec.Warnings = w.describe(f.kernelCase), w.warnings
	if s.Objective == result.Time && len(w.warnings) > 0 {
		rec.Warnings = []string{strings.Join(w.warnings, "; ")}
	}
}

// describe returns what a record says of the search that found the winner.
func (w winner) describe(c *spec.Case) *result.Search {
	t, out := w.tuner, w.outcome
	search := &result.Search{Strategy: t.search.Strategy, Objective: t.search.Objective, Points: 1, Trials: t.trials,
		Confirmations: out.Confirmations, Options: []string{}, Settings: []result.Setting{}, Present: w.present,
		Shared: w.shared}
	_, search.Library = t.space.entry(out.Winner, c)
	var total float64
	for d, o := range t.space.options {
		if slices.Contains(out.Dropped, d) {
			search.Dropped = append(search.Dropped, o.Name)
			continue
		}
		search.Options, search.Points = append(search.Options, o.Name), search.Points*float64(len(o.Choices))
		if r, measured := out.Without[d]; out.Winner[d] != 0 {
			choice := o.Choices[out.Winner[d]]
			setting := result.Setting{Option: o.Name, Choice: choice.Label,
				Flags: flagsOf(choice, c), Library: choice.Library, Unmeasured: !measured}
			if r.Value > 0 && !math.IsInf(r.Value, 1) {
				setting.Without, setting.WithoutLow, setting.WithoutHigh = r.Value, r.Low, r.High
				setting.Share = max(0, math.Log(r.Value))
			}
			search.Settings, total = append(search.Settings, setting), total+setting.Share
		}
	}
	for _, p := range t.space.params {
		search.Options = append(search.Options, p.Name)
		search.Points = min(math.MaxFloat64, search.Points*float64(len(p.Values)))
	}
	for i := range search.Settings {
		search.Settings[i].Share /= cmp.Or(total, 1)
	}
	slices.SortStableFunc(search.Settings, func(a, b result.Setting) int { return cmp.Compare(b.Share, a.Share) })
	return search
}

// withEvidence adds to a winner's result the times of its search or, with no device, the emulator's verdict.
func (w winner) withEvidence(ctx context.Context, res evaluate.Result) (evaluate.Result, error) {
	if w.tuner.search.Objective == result.Time {
		if w.shared == nil {
			res.Files["space.csv"] = w.tuner.space.replayable(w.outcome.Visits)
		}
		return res, nil
	}
	checked, err := w.tuner.emulate(ctx, w.outcome.Winner)
	if res.Record.Search.Emulated = checked.Status; failsOnEmulator(checked) {
		res.Record.Status, res.Record.Detail = checked.Status, "on the emulator: "+checked.Detail
	}
	return res, err
}
