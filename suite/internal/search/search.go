// Package search tunes each compiler on each kernel. It decides which groups
// are evaluated; package tune decides which points are tried, and in what order.
package search

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/evaluate"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/result"
)

// Options are suite.SearchOptions, with the defaults filled in.
type Options struct {
	Budget           int
	Time             time.Duration
	Strategy         string
	Objective        result.Objective
	Compilers        []string
	Catalogues       []string
	RelaxedMath      bool
	Specialize       bool
	Shared           bool
	MaxLoss, HoldOut float64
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
	Signatures  *runners.Signatures
	Evaluator   *evaluate.Evaluator
	Recorder    *evaluate.Recorder

	libraries  map[[2]string]*runners.Toolchain // by the names of the table and the library
	schedule   *schedule
	experience experience
	emulation  emulation
	company    string // in a shared search, a digest of all its kernels
	advance    advance
}

// A kernelSearch is the search of one kernel.
type kernelSearch struct {
	first  *spec.Case
	spaces []*space
	keys   []string // of its records

	winners   []winner   // one for each space once they are searched, and then any that is specialised
	at        *spec.Case // the winners' params
	finalists []finalist
	final     *evaluate.Group // the finalists, once they are built
}

// Run searches each kernel, starting from the given case of it.
func (s *Search) Run(ctx context.Context, run *result.Run, firsts []*spec.Case) error {
	defer s.emulation.close()
	s.libraries = map[[2]string]*runners.Toolchain{}
	var kernels []*kernelSearch
	if s.Shared {
		names := evaluate.WorkloadNames{}
		for _, first := range firsts {
			s.company = digest.Of(s.company, names.Of(first), first.Steps)
		}
	}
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
	if s.advance.started, s.advance.kernels = time.Now(), len(kernels); s.Shared {
		return s.share(ctx, kernels)
	}
	kernels = slices.DeleteFunc(kernels, func(k *kernelSearch) bool {
		return !slices.ContainsFunc(k.keys, func(key string) bool { return !s.Recorder.Has(key) })
	})
	s.schedule, s.advance.kernels = s.newSchedule(kernels), len(kernels)
	// The kernels that matter most go first, so that their searches are not the ones to end last.
	slices.SortStableFunc(kernels, func(a, b *kernelSearch) int {
		return cmp.Compare(b.first.Kernel.Share, a.first.Kernel.Share)
	})
	s.Environment.Cache().Get(s.experienceKey(), &s.experience.wins)

	// With a time limit the kernels go in waves, so that the schedule learns what final measurements take.
	atOnce, wave := s.atOnce(len(kernels)), len(kernels)
	if atOnce <= 1 {
		wave = 1
	} else if s.Time > 0 {
		waves := (len(kernels) + atOnce - 1) / atOnce
		wave = (len(kernels) + waves - 1) / waves
	}
	for part := range slices.Chunk(kernels, wave) {
		if err := s.runWave(ctx, part, min(atOnce, len(part))); err != nil {
			return err
		}
	}
	if len(s.experience.wins) > 0 {
		s.Environment.Cache().Put(s.experienceKey(), s.experience.wins)
	}
	return nil
}

// runWave searches some kernels side by side. Busy cores lengthen a GPU's short
// launches too, so the final measurements wait until all of those searches have ended.
func (s *Search) runWave(ctx context.Context, kernels []*kernelSearch, atOnce int) error {
	err := evaluate.InParallel(ctx, len(kernels), atOnce, func(ctx context.Context, i int) error {
		evaluator := s.Evaluator
		if executor := s.Environment.Executor; executor != nil && atOnce > 1 {
			evaluator = evaluator.On(executor.NewSession())
		}
		if err := s.tune(ctx, evaluator, kernels[i], atOnce); err != nil {
			return err
		}
		s.advance.finished.Add(1)
		s.estimate()
		return s.prepare(ctx, kernels[i])
	})
	for i := 0; i < len(kernels) && err == nil; i++ {
		started := time.Now()
		err = s.conclude(ctx, kernels[i])
		s.schedule.conclude(kernels[i].first.Kernel, time.Since(started))
	}
	return err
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
		s.company,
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
	if s.Specialize {
		if records++; s.repeatsForBaseline(k) {
			records++
		}
	}
	for i := range records {
		k.keys = append(k.keys, digest.Of(identity, i))
	}
	return k, nil
}

// searchesOf returns how many searches a kernel gets.
func (s *Search) searchesOf(k *kernelSearch) int {
	if s.Specialize {
		return len(k.spaces) + 1
	}
	return len(k.spaces)
}

// repeatsForBaseline reports whether the baseline's compiler is built under the specialised winner's assumptions too.
func (s *Search) repeatsForBaseline(k *kernelSearch) bool {
	return k.spaces[0].table != s.Baseline && s.Baseline.Kind != spec.Binary
}

// tune tunes each compiler. The first also chooses the params, and the
// others are tuned at those. Last, the first is tuned again with assumptions.
func (s *Search) tune(ctx context.Context, evaluator *evaluate.Evaluator, k *kernelSearch, atOnce int) (err error) {
	defer evaluator.Renew()
	k.at = k.first
	for i := range s.searchesOf(k) {
		var sp *space
		var warnings []string
		if i < len(k.spaces) {
			if sp = k.spaces[i]; i > 0 {
				sp.pin(k.at)
			}
		} else if sp, warnings, err = s.specialized(ctx, k.spaces[0], k.at); err != nil {
			return err
		}
		w, err := newTuner(s, evaluator, sp, k.at, digest.Of(k.keys[0], i)).run(ctx, k, atOnce)
		if err == nil {
			k.at, err = w.tuner.caseOf(w.outcome.Winner)
		}
		if err != nil {
			return err
		}
		w.warnings = append(warnings, w.warnings...)
		k.winners = append(k.winners, w)
	}
	return nil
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
