package suite

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/internal/tune"
	"github.com/clgap/clgap/suite/result"
)

// A searcher takes the kernels of one search from their spaces to their records.
type searcher struct {
	*runner
	SearchOptions
	started  time.Time
	dir      string
	sizes    spec.DeviceKind
	baseline *spec.CompilerTable

	paths     map[string]string // of each table's clang
	libraries map[[2]string]*runners.Compiler
	builds    chan struct{} // one token for each build in progress
	left      atomic.Int64  // searches of one compiler on one kernel that have not begun
	emulation emulation
}

// A quest is the search of one kernel.
type quest struct {
	first  *spec.Case
	spaces []*space
	keys   []string // of its records

	finds []find     // one for each space, once they are searched
	at    *spec.Case // the winners' params
}

// batch is how many points are proposed at a time, at the most. Larger batches would learn too late.
const batch = 8

func (s *searcher) work(ctx context.Context, run *result.Run, tables []*spec.CompilerTable, firsts []*spec.Case) error {
	defer s.emulation.close()
	s.paths, s.libraries = map[string]string{}, map[[2]string]*runners.Compiler{}
	for _, c := range run.Compilers {
		s.paths[c.Name] = c.Path
	}
	var quests []*quest
	for _, first := range firsts {
		q, err := s.quest(ctx, run, tables, first)
		if err != nil {
			return err
		}
		quests, run.Plan = append(quests, q), append(run.Plan, q.keys...)
	}
	if err := s.begin(run); err != nil {
		return err
	}
	if n := len(s.out.Trials); n > 0 {
		s.tell("", "Resuming the search: trials that still hold are not repeated.")
	}
	quests = slices.DeleteFunc(quests, func(q *quest) bool {
		return !slices.ContainsFunc(q.keys, func(key string) bool { return s.out.Done[key].Status == "" })
	})
	s.left.Store(int64(len(quests) * len(tables)))

	lanes := 1
	if s.sizes == spec.GPU {
		lanes = max(1, min(len(quests), s.Jobs, s.dev.Lanes()))
	}
	if lanes > 1 {
		err := inParallel(ctx, len(quests), lanes, func(ctx context.Context, i int) error { return s.pursue(ctx, s.dev.Lane(), quests[i], lanes) })
		if err != nil {
			return err
		}
	}
	// Busy cores lengthen a GPU's short launches too, so the figures that are reported wait for a quiet machine.
	for _, q := range quests {
		if q.finds == nil {
			if err := s.pursue(ctx, s.dev, q, lanes); err != nil {
				return err
			}
		}
		if err := s.conclude(ctx, q); err != nil {
			return err
		}
	}
	return nil
}

func (s *searcher) quest(ctx context.Context, run *result.Run, tables []*spec.CompilerTable, first *spec.Case) (*quest, error) {
	q := &quest{first: first}
	s.tell("reading the catalogue", "")
	identity := []any{run.Version, run.Method, s.SearchOptions, first.Kernel.Name, first.Kernel.Params, workloadNames{}.of(first)}
	records := 1
	for _, table := range append([]*spec.CompilerTable{s.baseline}, tables...) {
		v, err := s.compilers[compilerKey{table, s.dev.Target()}].Variant(first, plan.Stock(table).Flags)
		if err != nil {
			return nil, err
		}
		identity = append(identity, table.Name, v.Record.Key)
	}
	for _, table := range tables {
		sp, warnings, err := s.spaceOf(ctx, table, first.Kernel)
		if err != nil {
			return nil, err
		}
		for _, w := range warnings {
			if !slices.Contains(run.Warnings, w) {
				run.Warnings = append(run.Warnings, w)
			}
		}
		q.spaces, identity = append(q.spaces, sp), append(identity, sp.options)
		if records++; table != s.baseline {
			records++
		}
	}
	for i := range records {
		q.keys = append(q.keys, digest.Of(identity, i))
	}
	return q, nil
}

// A find is one compiler's winner.
type find struct {
	lab     *lab
	outcome *tune.Outcome
	idle    []string // warnings, mostly of the user's flags that change nothing
}

// pursue tunes each compiler. The first also chooses the params, and the others are tuned at those.
func (s *searcher) pursue(ctx context.Context, dev *runners.Device, q *quest, lanes int) error {
	defer dev.Renew()
	at := q.first
	for i, sp := range q.spaces {
		if i > 0 {
			sp.pin(at)
		}
		l := newLab(s, dev, sp, at, digest.Of(q.keys[0], i))
		stock := sp.stock(at)
		task := tune.Task{Space: sp.forStrategy(stock, l.valid), Options: len(sp.options), Stock: stock, Screen: len(sp.table.Sweep) == 0,
			Strategy: s.Strategy, Seed: s.Method.Seed, Budget: s.Budget, Deadline: s.deadline(lanes), Batch: min(batch, max(2, s.Jobs))}
		if s.Objective == result.Time {
			task.Slack, task.Doubt = s.Method.Precision, s.Method.LeastEffect
		}
		idle, err := l.idleFlags(ctx, stock)
		if err != nil {
			return err
		}
		outcome, err := tune.Run(ctx, l, task)
		if err != nil {
			return err
		}
		if at, err = l.bind(outcome.Winner); err != nil {
			return err
		}
		if s.Time > 0 && time.Now().After(task.Deadline) && len(l.trials) < min(s.Budget, batch) {
			idle = append(idle, fmt.Sprintf("the time was up after only %d of its evaluations; raise --time", len(l.trials)))
		}
		l.workload, l.drafts = nil, nil // other kernels need the memory
		q.finds = append(q.finds, find{l, outcome, append(idle, l.idleAxes(outcome)...)})
	}
	q.at = at
	return nil
}

// deadline gives the next search its part of the time that is left, less what its finalists will need.
func (s *searcher) deadline(lanes int) time.Time {
	turns := math.Ceil(float64(s.left.Add(-1)+1) / float64(lanes))
	if s.Time == 0 {
		return time.Time{}
	}
	return time.Now().Add(time.Duration(0.6 * float64(s.Time-time.Since(s.started)) / turns))
}

// conclude measures the baseline with each stock and tuned variant once more, in a fresh worker, and records them.
func (s *searcher) conclude(ctx context.Context, q *quest) error {
	l, c := q.finds[0].lab, q.at
	defer l.Renew()
	entries, compilers := []plan.Entry{plan.Stock(s.baseline)}, []*runners.Compiler{l.baselineCompiler()}
	tuned := map[int]find{}
	for _, f := range q.finds {
		sp := f.lab.space
		if sp.table != s.baseline {
			entries, compilers = append(entries, plan.Stock(sp.table)), append(compilers, sp.compilers[""])
		}
		e, library := sp.entry(f.outcome.Winner, c)
		tuned[len(entries)] = f
		entries, compilers = append(entries, e), append(compilers, sp.compilers[library])
	}
	var group []*runners.Variant
	for i, planned := range plan.Together(c, s.dev.Target(), entries...).Variants {
		v, err := s.variant(compilers[i], c, planned)
		if err != nil {
			return err
		}
		v.Record.Launch = digest.Of(c.Steps, l.names.of(c))
		v.Record.Key, group = q.keys[i], append(group, v)
	}
	if err := s.each(ctx, group, (*runners.Variant).Build); err != nil {
		return err
	}
	for i, f := range tuned {
		if err := f.describe(ctx, group[i], c); err != nil {
			return err
		}
	}
	if s.Objective != result.Time {
		return s.measure(ctx, &task{variants: group})
	}
	w, err := l.workloadOf(ctx, c)
	if err != nil {
		return err
	}
	return s.measurer(ctx, l.dev, w)(group)
}

func (s *searcher) variant(compiler *runners.Compiler, c *spec.Case, planned plan.Variant) (*runners.Variant, error) {
	v, err := compiler.Variant(c, planned.Flags)
	if err == nil {
		v.Record = planned.Record
		s.signatures.Watch(v)
	}
	return v, err
}

// each does some work on every variant, as many at a time as the whole search has jobs.
func (s *searcher) each(ctx context.Context, variants []*runners.Variant, work func(*runners.Variant, context.Context) error) error {
	return inParallel(ctx, len(variants), s.Jobs, func(ctx context.Context, i int) error {
		s.builds <- struct{}{}
		defer func() { <-s.builds }()
		return work(variants[i], ctx)
	})
}

// describe makes a built variant's record that of a winner.
func (f find) describe(ctx context.Context, v *runners.Variant, c *spec.Case) (err error) {
	l, out, rec := f.lab, f.outcome, &v.Record
	search := &result.Search{Strategy: l.Strategy, Objective: l.Objective, Points: 1, Trials: l.trials, Confirmations: out.Confirmations,
		Options: []string{}, Settings: []result.Setting{}}
	_, search.Library = l.space.entry(out.Winner, c)
	var total float64
	for d, o := range l.space.options {
		if slices.Contains(out.Dropped, d) {
			search.Dropped = append(search.Dropped, o.Name)
			continue
		}
		search.Options, search.Points = append(search.Options, o.Name), search.Points*float64(len(o.Choices))
		if r, set := out.Without[d]; set {
			choice := o.Choices[out.Winner[d]]
			setting := result.Setting{Option: o.Name, Choice: choice.Label, Flags: flagsOf(choice, c), Library: choice.Library}
			if r.Value > 0 && !math.IsInf(r.Value, 1) {
				setting.Without, setting.WithoutLow, setting.WithoutHigh, setting.Share = r.Value, r.Low, r.High, max(0, math.Log(r.Value))
			}
			search.Settings, total = append(search.Settings, setting), total+setting.Share
		}
	}
	for _, p := range l.space.params {
		search.Options, search.Points = append(search.Options, p.Name), min(math.MaxFloat64, search.Points*float64(len(p.Values)))
	}
	for i := range search.Settings {
		search.Settings[i].Share /= cmp.Or(total, 1)
	}
	slices.SortStableFunc(search.Settings, func(a, b result.Setting) int { return cmp.Compare(b.Share, a.Share) })
	rec.ID, rec.Search = digest.Of(rec.Kernel, rec.Params, rec.Compiler+rec.Target, "tuned")[:12], search
	v.Note = strings.Join(f.idle, "; ")
	if rec.Status != result.OK {
		return nil
	}
	if l.Objective == result.Time {
		v.Files["space.csv"] = l.space.replayable(out.Visits)
		return nil
	}
	rec.Warnings = append(rec.Warnings, f.idle...)
	checked, err := l.emulate(ctx, out.Winner)
	if search.Emulated = checked.Status; failsOnEmulator(checked) {
		rec.Status, rec.Detail = checked.Status, fmt.Sprintf("on the emulator: %s", checked.Detail)
	}
	return err
}
