package plan

import (
	"fmt"
	"slices"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

// eachCombination calls visit with each combination of a kernel's params that where leaves, the last param
// changing fastest. It tests a clause as soon as the clause's params have values, and so skips whole families
// of combinations. A clause that cannot be evaluated rules nothing out, and configs.Case reports it.
// visit must not keep its argument.
func eachCombination(k *spec.Kernel, kind spec.DeviceKind, visit func(values []any) error) error {
	e := &enumeration{kernel: k, kind: kind, visit: visit, filters: filtersOf(k, kind),
		choices: make([]int, len(k.Params)), values: make([]any, len(k.Params))}
	return e.extend(0)
}

type enumeration struct {
	kernel  *spec.Kernel
	kind    spec.DeviceKind
	visit   func(values []any) error
	filters []filter // by the number of params that must have values

	choices              []int // the index of each of values in its param's list
	values               []any
	visited, evaluations int
}

// A filter holds the clauses that can be tested once a certain param has its value.
type filter struct {
	clauses []*spec.Expression
	params  []int        // the indexes of the params that the clauses use
	probe   *spec.Kernel // has only those params and clauses
	// known holds earlier answers by the params' choices. It is nil if there are too many to keep.
	known map[int]bool
}

// extend visits the combinations that start with the first n of e.values.
func (e *enumeration) extend(n int) error {
	k := e.kernel
	switch {
	case e.visited > limit.Combinations || e.evaluations > limit.Evaluations:
		return fmt.Errorf("%s: kernel %q has %.4g combinations of params, and where rules them out too late to "+
			"list the rest; put the params that it tests first, split it into several clauses, or use `clgap search`",
			k.Pos, k.Name, count(paramValues(k)))
	case e.rulesOut(&e.filters[n]):
		return nil
	case n == len(k.Params):
		return e.visit(e.values)
	}
	for i, value := range k.Params[n].Values {
		e.choices[n], e.values[n] = i, value
		e.visited++
		if err := e.extend(n + 1); err != nil {
			return err
		}
	}
	return nil
}

func (e *enumeration) rulesOut(f *filter) bool {
	if f.probe == nil {
		return false
	}
	key := 0
	for _, p := range f.params {
		key = key*len(e.kernel.Params[p].Values) + e.choices[p]
	}
	if out, ok := f.known[key]; ok {
		return out
	}
	values := make([]any, len(f.params))
	for i, p := range f.params {
		values[i] = e.values[p]
	}
	e.evaluations++
	c, err := configs.Case(f.probe, e.kind, values)
	out := c == nil && err == nil
	if f.known != nil {
		f.known[key] = out
	}
	return out
}

func filtersOf(k *spec.Kernel, kind spec.DeviceKind) []filter {
	vars := k.Template.Vars
	if sized := k.Template.Sizes[kind]; sized != nil {
		vars = sized
	}
	filters := make([]filter, len(k.Params)+1)
	for _, clause := range k.Template.Where {
		used := map[string]bool{}
		addUses(used, clause, vars)
		var params []int
		needed := 0
		for i, p := range k.Params {
			if used[p.Name] {
				params, needed = append(params, i), i+1
			}
		}
		f := &filters[needed]
		f.clauses = append(f.clauses, clause)
		f.params = slices.Compact(slices.Sorted(slices.Values(append(f.params, params...))))
	}
	for i := range filters {
		f := &filters[i]
		if f.clauses == nil {
			continue
		}
		f.probe = &spec.Kernel{Template: &spec.Template{Vars: vars, Where: f.clauses, Steps: []*spec.StepTemplate{{}}}}
		for _, p := range f.params {
			f.probe.Params = append(f.probe.Params, k.Params[p])
		}
		if count(paramValues(f.probe)) <= limit.Evaluations {
			f.known = map[int]bool{}
		}
	}
	return filters
}

// addUses adds the names that e depends on, directly or through vars.
func addUses(used map[string]bool, e *spec.Expression, vars map[string]*spec.Expression) {
	for _, name := range e.Uses {
		if used[name] {
			continue
		}
		if used[name] = true; vars[name] != nil {
			addUses(used, vars[name], vars)
		}
	}
}
