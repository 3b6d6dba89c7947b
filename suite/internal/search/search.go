// Package search tunes each compiler on each kernel. It decides which groups
// are evaluated; package tune decides which points are tried, and in what order.
package search

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/evaluate"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/internal/tune"
	"github.com/clgap/clgap/suite/result"
)

// Options are suite.SearchOptions, with the defaults filled in.
type Options struct {
	Budget      int
	Time        time.Duration
	Strategy    string
	Objective   result.Objective
	Compilers   []string
	Catalogues  []string
	RelaxedMath bool
}

// A Search takes kernels from their spaces to their records, on one device or for one target.
type Search struct {
	Options
	Method  *result.Method
	Jobs    int
	Started time.Time
	Dir     string // of the suite file

	Baseline *spec.CompilerTable
	Tuned    []*spec.CompilerTable

	Environment *runners.Environment
	Toolchains  map[*spec.CompilerTable]*runners.Toolchain
	Evaluator   *evaluate.Evaluator
	Recorder    *evaluate.Recorder

	libraries map[[2]string]*runners.Toolchain // by the names of the table and the library
	left      atomic.Int64                     // searches of one compiler on one kernel that have not begun
	emulation emulation
}

// A kernelSearch is the search of one kernel.
type kernelSearch struct {
	first  *spec.Case
	spaces []*space
	keys   []string // of its records

	winners []winner   // one for each space, once they are searched
	at      *spec.Case // the winners' params
}

// batch is the most points that are proposed at a time. With more, the strategy would learn too late.
const batch = 8

// Run searches each kernel, starting from the given case of it.
func (s *Search) Run(ctx context.Context, run *result.Run, firsts []*spec.Case) error {
	defer s.emulation.close()
	s.libraries = map[[2]string]*runners.Toolchain{}
	var kernels []*kernelSearch
	for _, first := range firsts {
		k, err := s.plan(ctx, run, first)
		if err != nil {
			return err
		}
		kernels, run.Plan = append(kernels, k), append(run.Plan, k.keys...)
	}
	if err := s.Recorder.Begin(run); err != nil {
		return err
	}
	if s.Recorder.HasTrials() {
		s.Recorder.Tell("", "Resuming the search: trials that still hold are not repeated.")
	}
	kernels = slices.DeleteFunc(kernels, func(k *kernelSearch) bool {
		return !slices.ContainsFunc(k.keys, func(key string) bool { return !s.Recorder.Has(key) })
	})
	s.left.Store(int64(len(kernels) * len(s.Tuned)))

	if atOnce := s.atOnce(len(kernels)); atOnce > 1 {
		err := evaluate.InParallel(ctx, len(kernels), atOnce, func(ctx context.Context, i int) error {
			var session *runners.Session
			if executor := s.Environment.Executor; executor != nil {
				session = executor.NewSession()
			}
			return s.tune(ctx, s.Evaluator.On(session), kernels[i], atOnce)
		})
		if err != nil {
			return err
		}
	}
	// Busy cores lengthen a GPU's short launches too, so the final measurements wait until all searches have ended.
	for _, k := range kernels {
		if k.winners == nil {
			if err := s.tune(ctx, s.Evaluator, k, 1); err != nil {
				return err
			}
		}
		if err := s.conclude(ctx, k); err != nil {
			return err
		}
	}
	return nil
}

// atOnce returns how many kernels are searched side by side. It is 1 if kernels run on the host's cores.
func (s *Search) atOnce(kernels int) int {
	switch executor := s.Environment.Executor; {
	case executor == nil:
		return min(kernels, s.Jobs)
	case s.Environment.Sizes() == spec.GPU:
		return min(kernels, s.Jobs, executor.MostSessions())
	}
	return 1
}

// plan reads a kernel's spaces, and gives its records keys that change with all that the search depends on.
func (s *Search) plan(ctx context.Context, run *result.Run, first *spec.Case) (*kernelSearch, error) {
	k := &kernelSearch{first: first}
	s.Recorder.Tell("reading the catalogue", "")
	identity := []any{
		run.Version, run.Method, s.Options, first.Kernel.Name, first.Kernel.Params, evaluate.WorkloadNames{}.Of(first),
	}
	records := 1
	for _, table := range append([]*spec.CompilerTable{s.Baseline}, s.Tuned...) {
		v, err := s.Toolchains[table].Variant(first, plan.Stock(table).Flags)
		if err != nil {
			return nil, err
		}
		identity = append(identity, table.Name, v.Key())
	}
	for _, table := range s.Tuned {
		sp, warnings, err := s.spaceOf(ctx, table, first.Kernel)
		if err != nil {
			return nil, err
		}
		for _, w := range warnings {
			if !slices.Contains(run.Warnings, w) {
				run.Warnings = append(run.Warnings, w)
			}
		}
		k.spaces, identity = append(k.spaces, sp), append(identity, sp.options)
		if records++; table != s.Baseline {
			records++
		}
	}
	for i := range records {
		k.keys = append(k.keys, digest.Of(identity, i))
	}
	return k, nil
}

// tune tunes each compiler. The first also chooses the params, and the others are tuned at those.
func (s *Search) tune(ctx context.Context, evaluator *evaluate.Evaluator, k *kernelSearch, atOnce int) error {
	defer evaluator.Renew()
	k.at = k.first
	for i, sp := range k.spaces {
		if i > 0 {
			sp.pin(k.at)
		}
		t := newTuner(s, evaluator, sp, k.at, digest.Of(k.keys[0], i))
		stock := sp.stock(k.at)
		task := tune.Task{
			Space: sp.forStrategy(stock, t.valid), Options: len(sp.options), Stock: stock,
			Screen: len(sp.table.Sweep) == 0, Strategy: s.Strategy, Seed: s.Method.Seed,
			Budget: s.Budget, Deadline: s.deadline(atOnce), Batch: min(batch, max(2, s.Jobs)),
		}
		if s.Objective == result.Time {
			task.Slack, task.Doubt = s.Method.Precision, s.Method.LeastEffect
		}
		warnings, err := t.idleFlags(ctx, stock)
		if err != nil {
			return err
		}
		outcome, err := tune.Run(ctx, t, task)
		if err != nil {
			return err
		}
		if k.at, err = t.caseOf(outcome.Winner); err != nil {
			return err
		}
		if s.Time > 0 && time.Now().After(task.Deadline) && len(t.trials) < min(s.Budget, batch) {
			warnings = append(warnings,
				fmt.Sprintf("the time was up after only %d of its evaluations; raise --time", len(t.trials)))
		}
		t.workload, t.candidates = nil, nil // other kernels need the memory
		k.winners = append(k.winners, winner{t, outcome, append(warnings, t.idleAxes(outcome)...)})
	}
	return nil
}

// deadline gives the next search its part of the time that is left, less what its finalists will need.
func (s *Search) deadline(atOnce int) time.Time {
	turns := math.Ceil(float64(s.left.Add(-1)+1) / float64(atOnce))
	if s.Time == 0 {
		return time.Time{}
	}
	return time.Now().Add(time.Duration(0.6 * float64(s.Time-time.Since(s.Started)) / turns))
}

// target returns the label of the search's target, which is empty on a device.
func (s *Search) target() string { return s.Environment.Destinations[0].Label }

// variant returns a planned variant as a toolchain builds it.
func variant(
	toolchain *runners.Toolchain, c *spec.Case, planned plan.Variant, isCandidate bool,
) (*evaluate.Variant, error) {
	source, err := toolchain.Variant(c, planned.Flags)
	return &evaluate.Variant{Planned: planned.Record, Source: source, Candidate: isCandidate}, err
}
