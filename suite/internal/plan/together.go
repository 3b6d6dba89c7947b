package plan

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
)

// An Entry is a compiler with one list of flags.
type Entry struct {
	Table *spec.CompilerTable
	Flags []string
}

// Stock returns a compiler at the first combination of its sweep.
func Stock(table *spec.CompilerTable) Entry {
	e := Entry{table, slices.Clone(table.Flags)}
	for _, axis := range table.Sweep {
		e.Flags = append(e.Flags, axis.Choices[0]...)
	}
	return e
}

// Together returns one group of the entries, each with every floating-point mode that any has.
func Together(c *spec.Case, target string, entries ...Entry) Group {
	all := slices.Clone(c.Kernel.OptionsInEffect())
	for _, e := range entries {
		all = append(all, e.Flags...)
	}
	var entrants []entrant
	for _, e := range entries {
		planned := entrant{table: e.Table, flags: e.Flags}
		entrants = append(entrants, planned.inMode(runners.FloatMode(all), c.Kernel.OptionsInEffect()))
	}
	g := group(c, target, entrants)
	for i := range g.Variants {
		g.Variants[i].Swept = false
	}
	return g
}

// Relaxes reports whether flags relax floating-point rules.
func Relaxes(flags []string) bool { return len(runners.FloatMode(flags)) > 0 }

var errRuledOut = errors.New("where rules out every combination of params that was tried; loosen it")

// firstCase returns a kernel's first valid combination of params, without listing them
// all. If there are very many and the first ones are all ruled out, it tries random ones.
func firstCase(k *spec.Kernel, kind spec.DeviceKind, launched bool) (*spec.Case, error) {
	const tries = 100_000
	random := rand.New(rand.NewPCG(1, 1))
	for n := range int(min(count(paramValues(k)), 10*tries)) {
		values, rest := make([]any, len(k.Params)), n
		for i, p := range slices.Backward(k.Params) {
			values[i], rest = p.Values[rest%len(p.Values)], rest/len(p.Values)
			if n >= tries && count(paramValues(k)) > 10*tries {
				values[i] = p.Values[random.IntN(len(p.Values))]
			}
		}
		if c, err := configs.Case(k, kind, values); err != nil {
			return nil, err
		} else if c != nil && launched {
			return c, Fits(c)
		} else if c != nil {
			return c, nil
		}
	}
	return nil, fmt.Errorf("%s: kernel %q: %w", k.Pos, k.Name, errRuledOut)
}

// Fits returns an error if this machine cannot hold a case's buffers.
func Fits(c *spec.Case) error { return (&budget{memory: limit.Memory()}).admit(c) }
