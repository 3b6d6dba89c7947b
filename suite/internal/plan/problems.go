package plan

import (
	"errors"
	"slices"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/spec"
)

// sizeEffect is how many times larger the largest buffer must get for a param to
// count as the size of a problem. Padding to a tile's size seldom adds as much.
const sizeEffect = 1.1

// problemParams returns the params that set the size of a kernel's problem, and so are not for a search to choose.
func problemParams(first *spec.Case, kind spec.DeviceKind) (names []string) {
	k := first.Kernel
	if k.Problem != nil {
		return k.Problem
	}
	for i, p := range k.Params {
		values, sizes := Values(first), []int{largestBuffer(first)}
		for _, values[i] = range p.Values {
			if c, _ := configs.Case(k, kind, values); c != nil { // an error shows when the point is tried
				sizes = append(sizes, largestBuffer(c))
			}
		}
		if float64(slices.Max(sizes)) > sizeEffect*float64(slices.Min(sizes)) {
			names = append(names, p.Name)
		}
	}
	return names
}

// Values returns a case's params, in their order.
func Values(c *spec.Case) (values []any) {
	for _, p := range c.Kernel.Params {
		values = append(values, c.Params[p.Name])
	}
	return values
}

func largestBuffer(c *spec.Case) (size int) {
	for _, b := range c.Buffers {
		if b.Access != spec.Scratch {
			size = max(size, b.Size())
		}
	}
	return size
}

// FirstCases returns the case that a search starts from, for each of a kernel's problems.
// Each has a kernel of its own, whose params have only the values of that problem.
func FirstCases(k *spec.Kernel, kind spec.DeviceKind, launched bool) (cases []*spec.Case, _ error) {
	first, err := firstCase(k, kind, false)
	if err != nil {
		return nil, err
	}
	sizes := problemParams(first, kind)
	var lists [][][]any // for each param, its values in each problem
	for _, p := range k.Params {
		if lists = append(lists, [][]any{p.Values}); slices.Contains(sizes, p.Name) {
			lists[len(lists)-1] = slices.Collect(slices.Chunk(p.Values, 1))
		}
	}
	for values := range product(lists) {
		problem := *k
		problem.Params = slices.Clone(k.Params)
		for i := range values {
			problem.Params[i].Values = values[i]
		}
		switch c, err := presentCase(&problem, kind, launched); {
		case err == nil:
			cases = append(cases, c)
		case !errors.Is(err, errRuledOut):
			return nil, err
		}
	}
	return cases, nil
}

// presentCase returns the first case that has a kernel's present values, or else its first case.
func presentCase(k *spec.Kernel, kind spec.DeviceKind, launched bool) (*spec.Case, error) {
	present := *k
	present.Params = slices.Clone(k.Params)
	for i, p := range k.Params {
		if value, named := k.Present[p.Name]; named && slices.Contains(p.Values, value) {
			present.Params[i].Values = []any{value}
		}
	}
	c, err := firstCase(&present, kind, launched)
	if errors.Is(err, errRuledOut) {
		return firstCase(k, kind, launched)
	} else if err == nil {
		c.Kernel = k
	}
	return c, err
}
