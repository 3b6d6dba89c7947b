// Package plan lists the variants of a suite, each with its baseline.
package plan

import (
	"fmt"
	"iter"
	"slices"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/result"
)

// A Group is the variants of one case under one floating-point mode. The first is
// the baseline of the others.
type Group struct {
	Case     *spec.Case
	Variants []Variant
}

// A Variant is a Record that has only its identity, with the compiler that builds it.
type Variant struct {
	result.Record
	Table *spec.CompilerTable
}

// Make lists the groups of the kernels at their sizes for a kind of device, in
// file order. Each case has groups for each target; a run on a device has the one target "".
func Make(
	kernels []*spec.Kernel, compilers []*spec.CompilerTable, kind spec.DeviceKind, targets []string,
) ([]Group, error) {
	if err := checkSize(kernels, compilers, kind, len(targets)); err != nil {
		return nil, err
	}
	var room budget
	if slices.Contains(targets, "") {
		room.memory = limit.Memory()
	}
	var groups []Group
	for _, k := range kernels {
		cases, err := casesOf(k, kind, &room)
		if err != nil {
			return nil, err
		}
		lineUps := lineUp(compilers, k.OptionsInEffect())
		for _, c := range cases {
			for _, target := range targets {
				for _, entrants := range lineUps {
					groups = append(groups, group(c, target, entrants))
				}
			}
		}
	}
	return groups, nil
}

// Whole lists the groups of a file that has no launches. Their variants stand for all of its kernels.
func Whole(file *spec.Kernel, compilers []*spec.CompilerTable, targets []string) (groups []Group) {
	for _, target := range targets {
		for _, entrants := range lineUp(compilers, file.OptionsInEffect()) {
			groups = append(groups, group(&spec.Case{Kernel: file}, target, entrants))
		}
	}
	return groups
}

func paramValues(k *spec.Kernel) [][]any {
	var lists [][]any
	for _, p := range k.Params {
		lists = append(lists, p.Values)
	}
	return lists
}

func sweepChoices(c *spec.CompilerTable) [][][]string {
	var lists [][][]string
	for _, axis := range c.Sweep {
		lists = append(lists, axis.Choices)
	}
	return lists
}

func casesOf(k *spec.Kernel, kind spec.DeviceKind, room *budget) ([]*spec.Case, error) {
	var cases []*spec.Case
	err := eachCombination(k, kind, func(values []any) error {
		c, err := configs.Case(k, kind, values)
		if c == nil {
			return err
		}
		cases = append(cases, c)
		return room.admit(c)
	})
	if err != nil {
		return nil, err
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("%s: kernel %q: where rules out every combination of params; loosen it", k.Pos, k.Name)
	}
	return cases, nil
}

func group(c *spec.Case, target string, entrants []entrant) Group {
	g := Group{Case: c}
	for _, e := range entrants {
		v := Variant{Table: e.table, Record: result.Record{
			ID: digest.Of(c.Kernel.Name, c.Params, e.table.Name+target, e.flags)[:12], Target: target,
			Kernel: c.Kernel.Name, Params: c.Params, Compiler: e.table.Name, Flags: e.flags, Relaxed: e.relaxed,
			Swept: e.swept || count(paramValues(c.Kernel)) > 1,
		}}
		if c.Work != (spec.Work{}) {
			v.Work = new(result.Work(c.Work))
		}
		g.Variants = append(g.Variants, v)
		g.Variants[len(g.Variants)-1].Baseline = g.Variants[0].ID
	}
	return g
}

// count returns the size of the lists' product, which may be beyond any integer.
func count[T any](lists [][]T) float64 {
	n := 1.0
	for _, list := range lists {
		n *= float64(len(list))
	}
	return n
}

// product yields every way to take one item from each list, the last list changing fastest.
func product[T any](lists [][]T) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for n := range int(count(lists)) {
			combination := make([]T, len(lists))
			for i, list := range slices.Backward(lists) {
				combination[i], n = list[n%len(list)], n/len(list)
			}
			if !yield(combination) {
				return
			}
		}
	}
}
