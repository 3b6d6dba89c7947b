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
	warnings []string // mostly of the user's flags that change nothing
}

// conclude measures the baseline with each stock and tuned variant once more, in a fresh worker, and records them.
func (s *Search) conclude(ctx context.Context, k *kernelSearch) (err error) {
	t, c := k.winners[0].tuner, k.at
	defer t.Renew()
	entries, toolchains := []plan.Entry{plan.Stock(s.Baseline)}, []*runners.Toolchain{s.Toolchains[s.Baseline]}
	winners := map[string]winner{} // by the key of the record
	for _, w := range k.winners {
		sp := w.tuner.space
		if sp.table != s.Baseline {
			entries, toolchains = append(entries, plan.Stock(sp.table)), append(toolchains, sp.toolchains[""])
		}
		e, library := sp.entry(w.outcome.Winner, c)
		winners[k.keys[len(entries)]] = w
		entries, toolchains = append(entries, e), append(toolchains, sp.toolchains[library])
	}
	g := &evaluate.Group{Method: s.Method, Resumed: s.Recorder.Has(k.keys[0])}
	g.Done = func(res evaluate.Result) (err error) {
		if w, ok := winners[res.Record.Key]; ok && res.Artifact.Fault == nil {
			res, err = w.withEvidence(ctx, res)
		}
		if err != nil {
			return err
		}
		return s.Recorder.Record(res)
	}
	for i, planned := range plan.Together(c, s.target(), entries...).Variants {
		planned.Key, planned.Launch = k.keys[i], digest.Of(c.Steps, t.names.Of(c))
		if w, ok := winners[planned.Key]; ok {
			planned.ID = digest.Of(planned.Kernel, planned.Params, planned.Compiler+planned.Target, "tuned")[:12]
			planned.Search, planned.Warnings = w.describe(c), w.warnings
			if s.Objective == result.Time && len(w.warnings) > 0 {
				planned.Warnings = []string{strings.Join(w.warnings, "; ")}
			}
		}
		v, err := variant(toolchains[i], c, planned, false)
		if err != nil {
			return err
		}
		g.Variants = append(g.Variants, v)
	}
	if s.Objective == result.Time {
		if g.Workload, err = t.workloadOf(ctx, c); err != nil {
			return err
		}
	}
	return t.evaluator.Evaluate(ctx, g)
}

// describe returns what a record says of the search that found the winner.
func (w winner) describe(c *spec.Case) *result.Search {
	t, out := w.tuner, w.outcome
	search := &result.Search{Strategy: t.search.Strategy, Objective: t.search.Objective, Points: 1, Trials: t.trials,
		Confirmations: out.Confirmations, Options: []string{}, Settings: []result.Setting{}}
	_, search.Library = t.space.entry(out.Winner, c)
	var total float64
	for d, o := range t.space.options {
		if slices.Contains(out.Dropped, d) {
			search.Dropped = append(search.Dropped, o.Name)
			continue
		}
		search.Options, search.Points = append(search.Options, o.Name), search.Points*float64(len(o.Choices))
		if r, set := out.Without[d]; set {
			choice := o.Choices[out.Winner[d]]
			setting := result.Setting{Option: o.Name, Choice: choice.Label,
				Flags: flagsOf(choice, c), Library: choice.Library}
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

// withEvidence adds to a winner's result how it is loaded, and the times
// of its search or, with no device, the emulator's verdict.
func (w winner) withEvidence(ctx context.Context, res evaluate.Result) (_ evaluate.Result, err error) {
	if res.Record.Search.Load, err = res.Artifact.Describe(ctx); err != nil {
		return res, err
	}
	if w.tuner.search.Objective == result.Time {
		res.Files["space.csv"] = w.tuner.space.replayable(w.outcome.Visits)
		return res, nil
	}
	checked, err := w.tuner.emulate(ctx, w.outcome.Winner)
	if res.Record.Search.Emulated = checked.Status; failsOnEmulator(checked) {
		res.Record.Status, res.Record.Detail = checked.Status, "on the emulator: "+checked.Detail
	}
	return res, err
}
