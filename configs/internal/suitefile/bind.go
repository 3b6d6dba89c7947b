package suitefile

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/formula"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

// Case is configs.Case.
func Case(k *spec.Kernel, device spec.DeviceKind, values []any) (*spec.Case, error) {
	if len(values) != len(k.Params) {
		return nil, fmt.Errorf("%v: kernel %q has %d parameters, and was given %d values",
			k.Pos, k.Name, len(k.Params), len(values))
	}
	var defines []string
	params := make(map[string]any, len(values))
	for i, value := range values {
		params[k.Params[i].Name] = value
		defines = append(defines, "-D"+k.Params[i].Name+"="+macro(value))
	}
	// An error in a var comes up again when the case is evaluated.
	for b, i := bind(k, k.Template, device, values), 0; i < len(k.Macros); i++ {
		value, _ := b.Lookup(k.Macros[i])
		defines = append(defines, "-D"+k.Macros[i]+"="+macro(value))
	}
	t := k.Template
	if k.LaidOut != nil {
		t = cmp.Or(k.LaidOut[digest.Of(defines)], t)
	}
	c, err := evaluate(k, t, device, values)
	if c != nil {
		c.Params, c.Defines = params, defines
	}
	return c, err
}

func bind(k *spec.Kernel, t *spec.Template, device spec.DeviceKind, values []any) *binding {
	b := &binding{vars: t.Vars, variables: t.Variables,
		values: make(map[string]any, len(t.Names)), failed: map[string]error{}}
	if t.Sizes[device] != nil {
		b.vars = t.Sizes[device]
	}
	for i, value := range values {
		b.values[k.Params[i].Name] = value
	}
	return b
}

// dryRun evaluates a kernel with no parameter set, so that errors that depend on no parameter are found
// when the suite is loaded. It returns the largest number of launches that it saw.
func dryRun(k *spec.Kernel) (launches int, _ error) {
	plainDone := false
	for _, device := range deviceKinds {
		if k.Template.Sizes[device] == nil {
			if plainDone {
				continue
			}
			plainDone = true
		}
		c, err := evaluate(k, k.Template, device, nil)
		if err != nil {
			return 0, err
		}
		if c != nil {
			launches = max(launches, len(c.Steps))
		}
	}
	return launches, nil
}

func evaluate(k *spec.Kernel, t *spec.Template, device spec.DeviceKind, values []any) (*spec.Case, error) {
	b := bind(k, t, device, values)
	// A false clause rules the case out even if another clause fails to evaluate, so their order does not
	// matter.
	if slices.ContainsFunc(t.Where, b.rulesOut) {
		return nil, nil
	}
	for _, name := range t.Names {
		_, err := b.Lookup(name)
		b.fail(err)
	}
	c := &spec.Case{Kernel: k, Vars: b.values}
	for _, a := range slices.Concat(t.Args, t.Variables) {
		if a.Data != nil {
			c.Buffers = append(c.Buffers, b.buffer(a))
		}
	}
	b.fail(checkCaseSize(c))
	b.expand(t.Steps, false, c)
	c.Work = spec.Work{Bytes: b.amount(t.Bytes), Flops: b.amount(t.Flops), Ops: b.amount(t.Ops)}
	if len(values) == len(k.Params) && !slices.ContainsFunc(c.Steps, func(s spec.Step) bool { return !s.Setup }) {
		b.fail(fmt.Errorf("%v: kernel %q: no step is timed; have one that is not setup run at least once",
			k.Pos, k.Name))
	}
	if b.err != nil {
		return nil, atCase(b.err, k, device, values)
	}
	return c, nil
}

// atCase adds to err the parameters and the sizes that it arose with.
func atCase(err error, k *spec.Kernel, device spec.DeviceKind, values []any) error {
	var settings []string
	for i, value := range values {
		settings = append(settings, k.Params[i].Name+"="+formula.Format(value))
	}
	if k.Template.Sizes[device] != nil {
		settings = append(settings, "sizes."+string(device))
	}
	if len(settings) == 0 {
		return err
	}
	if values == nil && device != spec.CPU {
		return fmt.Errorf("%w (at %s, which must be right too, or be removed)", err, settings[0])
	}
	return fmt.Errorf("%w (at %s)", err, strings.Join(settings, ", "))
}

// amount evaluates one figure of work, which may be nil.
func (b *binding) amount(e *spec.Expression) float64 {
	if e == nil {
		return 0
	}
	n, _, ok := b.number(e, spec.Double)
	if ok && (!finite(n) || n.Float <= 0) {
		b.fail(document.Errorf(e.Place, "%v is no amount of work; give a number above 0", n))
	}
	return n.Float
}

// extents evaluates a range, whose product is at most maxSize.
func (b *binding) extents(dimensions []*spec.Expression) []int {
	var extents []int
	room := maxSize
	for _, e := range dimensions {
		n, _ := b.size(e, 1, room)
		extents = append(extents, n)
		room /= max(n, 1)
	}
	return extents
}

func (b *binding) buffer(a *spec.ArgTemplate) spec.Buffer {
	buffer := a.Data.Buffer
	buffer.Name = a.Name
	if buffer.Image != nil {
		b.sizeImage(&buffer, a.Data)
	} else if a.Length != nil {
		count, ok := b.size(a.Length, 1, maxSize/a.Type.Size)
		if size := limit.Bytes(count * a.Type.Size); size > limit.Buffer {
			asked, most := limit.Apart(size, limit.Buffer)
			b.fail(document.Errorf(a.Length.Place, "%s makes a buffer of %v, and the limit is %v; give a smaller count",
				gives(a.Length, count), asked, most))
		}
		if ok && buffer.Count != 0 && count != buffer.Count {
			b.fail(document.Errorf(a.Length.Place,
				"%s differs from the %d %s elements in %s; make them agree, or leave count out",
				gives(a.Length, count), buffer.Count, a.Type.Name, a.Data.CountKey))
		}
		buffer.Count = count
	}
	scalar := a.Type.Components[0].Scalar
	switch buffer.Fill.Kind {
	case spec.Constant:
		buffer.Fill.Value, _, _ = b.number(a.Data.Constant, scalar)
	case spec.Indexed:
		buffer.Fill.Formula, buffer.Fill.Vars = a.Data.Constant.Text, map[string]any{}
		for _, name := range a.Data.Constant.Uses {
			if name != spec.IndexName {
				buffer.Fill.Vars[name] = b.values[name]
			}
		}
	case spec.Random:
		buffer.Fill.Min, buffer.Fill.Max = b.bounds(a.Data.Min, a.Data.Max, scalar)
	}
	return buffer
}

// bounds evaluates a random fill's min and max, either of which may be nil.
func (b *binding) bounds(minimum, maximum *spec.Expression, s spec.Scalar) (low, high *spec.Number) {
	low, high = b.bound(minimum, s), b.bound(maximum, s)
	if low != nil && high != nil && above(*low, *high) {
		b.fail(document.Errorf(minimum.Place, "%v is above max, %v; swap them", low, high))
	}
	return low, high
}

func (b *binding) bound(e *spec.Expression, s spec.Scalar) *spec.Number {
	if e == nil {
		return nil
	}
	n, _, ok := b.number(e, s)
	if !ok {
		return nil
	}
	if !finite(n) {
		b.fail(document.Errorf(e.Place, "%v cannot bound a random fill; give a finite number", n))
		return nil
	}
	return &n
}

// above compares finite numbers exactly.
func above(a, b spec.Number) bool {
	if a.Float != b.Float {
		return a.Float > b.Float
	}
	exact := func(n spec.Number) *big.Float {
		if n.Int != nil {
			return new(big.Float).SetInt(n.Int)
		}
		return big.NewFloat(n.Float)
	}
	return exact(a).Cmp(exact(b)) > 0
}
