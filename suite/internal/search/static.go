package search

import (
	"context"
	"fmt"
	"sync"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/objective"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/evaluate"
	"github.com/clgap/clgap/suite/internal/tune"
	"github.com/clgap/clgap/suite/result"
)

// figures returns the objective's value for each candidate. Spilling is an easy way
// to use fewer registers, so a candidate that spills more than stock gets no value.
func (t *tuner) figures(ctx context.Context, candidates []*candidate) ([]*float64, error) {
	if t.stock == nil {
		stock, err := t.build(ctx, []tune.Point{t.space.stock(t.first)})
		if err != nil {
			return nil, err
		}
		rec := &stock[0].Record
		t.stock = rec.Build.Resources
		if rec.Status == result.OK && objective.Figure(t.stock, t.search.Objective) == nil {
			return nil, fmt.Errorf("a build for %s does not tell its %s without the driver; "+
				"search by time on the device, or use an AMD target",
				t.search.target(), t.search.Objective)
		}
	}
	values := make([]*float64, len(candidates))
	for i, c := range candidates {
		r := c.Record.Build.Resources
		switch figure := objective.Figure(r, t.search.Objective); {
		case c.Record.Status != result.OK || figure == nil:
		case t.search.Objective != result.Spills && t.stock != nil &&
			(exceeds(r.Spills, t.stock.Spills) || exceeds(r.ScratchBytes, t.stock.ScratchBytes)):
			c.Record.Detail = "it spills more than stock, or takes more scratch memory"
		default:
			values[i] = new(float64(*figure))
		}
	}
	return values, nil
}

func exceeds(a, b *int) bool { return a != nil && b != nil && *a > *b }

// An emulation is the emulator on which a search with no device checks its winners, one at a time.
type emulation struct {
	sync.Mutex
	environment *runners.Environment // nil until it is needed
	toolchains  map[[2]string]*runners.Toolchain
}

func (e *emulation) close() {
	if e.environment != nil {
		_ = e.environment.Close() // it leaves nothing that the search needs
	}
}

// failsOnEmulator reports whether a record from emulate rules its point out.
func failsOnEmulator(rec result.Record) bool {
	return rec.Status == result.Wrong || rec.Status == result.Crashed
}

// emulate checks a point at the emulator's sizes, beside stock at the same
// params. Its status is empty where there is no emulator, or stock does not pass.
func (t *tuner) emulate(ctx context.Context, p tune.Point) (result.Record, error) {
	s := t.search
	c, err := configs.Case(t.first.Kernel, spec.Emulator, t.space.values(p))
	if rec, known := t.emulated[fmt.Sprint(p)]; known || c == nil || s.Environment.Emulator() == "" {
		return rec, err
	}
	s.emulation.Lock()
	defer s.emulation.Unlock()
	stock, tuned := new(candidate), new(candidate)
	if stock.Variant, err = t.onEmulator(ctx, t.space.stock(c), c); err != nil {
		return result.Record{}, err
	}
	if tuned.Variant, err = t.onEmulator(ctx, p, c); err != nil {
		return result.Record{}, err
	}
	w := &evaluate.Workload{Case: c, Seed: t.seed, Baselines: []*evaluate.Variant{stock.Variant}}
	evaluator := t.evaluator.On(s.emulation.environment.Executor.Main)
	err = try(ctx, evaluator, evaluate.Group{Workload: w, Method: s.Method}, []*candidate{stock, tuned})
	if stock.Record.Status != result.OK {
		tuned.Record = result.Record{}
	}
	t.emulated[fmt.Sprint(p)] = tuned.Record
	return tuned.Record, err
}

// onEmulator returns a point as it is built for the emulator.
func (t *tuner) onEmulator(ctx context.Context, p tune.Point, c *spec.Case) (_ *evaluate.Variant, err error) {
	s, e := t.search, &t.search.emulation
	if e.environment == nil {
		e.environment, err = runners.OpenFor(ctx, s.Environment.Emulator(), nil, []*spec.Kernel{c.Kernel})
		if err != nil {
			return nil, err
		}
		e.toolchains = map[[2]string]*runners.Toolchain{}
	}
	if c, err = t.assuming(ctx, p, c); err != nil {
		return nil, err
	}
	entry, library := t.space.entry(p, c)
	key := [2]string{entry.Table.Name, library}
	if e.toolchains[key] == nil {
		e.toolchains[key], err = e.environment.Destinations[0].Toolchain(ctx, s.tableWith(entry.Table, library), s.Dir)
		if err != nil {
			return nil, err
		}
	}
	return t.variant(e.toolchains[key], c, entry)
}
