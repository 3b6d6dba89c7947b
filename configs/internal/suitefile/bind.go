package suitefile

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/clgap/clgap/configs/internal/formula"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

// bind is spec.Kernel.Bind. Its cases share their types, Fill.Data and Expect,
// which nobody may change.
func (t *template) bind(device spec.DeviceKind, values []any) (*spec.Case, error) {
	if len(values) != len(t.params) {
		return nil, fmt.Errorf("%v: kernel %q has %d parameters, and was given %d values", t.kernel.Pos, t.kernel.Name, len(t.params), len(values))
	}
	c, err := t.evaluate(device, values)
	if c == nil {
		return nil, err
	}
	c.Params = make(map[string]any, len(values))
	for i, value := range values {
		name := t.params[i].Name
		c.Params[name] = value
		c.Defines = append(c.Defines, "-D"+name+"="+macro(value))
	}
	return c, nil
}

// rehearse binds with no parameter set, to find at load every fault that does
// not depend on one. It returns the most launches that it met.
func (t *template) rehearse() (launches int, _ error) {
	plainDone := false
	for _, device := range deviceKinds {
		if t.sizes[device] == nil {
			if plainDone {
				continue
			}
			plainDone = true
		}
		c, err := t.evaluate(device, nil)
		if err != nil {
			return 0, err
		}
		if c != nil {
			launches = max(launches, len(c.Steps))
		}
	}
	return launches, nil
}

func (t *template) evaluate(device spec.DeviceKind, values []any) (*spec.Case, error) {
	b := &binding{vars: t.varsOn(device), values: make(map[string]any, len(t.names)), failed: map[string]error{}}
	for i, value := range values {
		b.values[t.params[i].Name] = value
	}
	// A false clause outweighs another's failure, so their order is free.
	if slices.ContainsFunc(t.where, b.rulesOut) {
		return nil, nil
	}
	for _, name := range t.names {
		_, err := b.Lookup(name)
		b.fail(err)
	}
	c := &spec.Case{Kernel: t.kernel, Vars: b.values}
	for _, a := range t.args {
		if a.Kind == spec.BufferArg {
			c.Buffers = append(c.Buffers, b.buffer(a))
		}
	}
	b.fail(checkCaseSize(c))
	b.expand(t.steps, false, c)
	c.Work = spec.Work{Bytes: b.amount(t.work.bytes), Flops: b.amount(t.work.flops), Ops: b.amount(t.work.ops)}
	if len(values) == len(t.params) && !slices.ContainsFunc(c.Steps, func(s spec.Step) bool { return !s.Setup }) {
		b.fail(fmt.Errorf("%v: kernel %q: no step is timed; have one that is not setup run at least once", t.kernel.Pos, t.kernel.Name))
	}
	if b.err != nil {
		return nil, t.atCase(b.err, device, values)
	}
	return c, nil
}

// atCase adds to err the parameters and the sizes that it arose with.
func (t *template) atCase(err error, device spec.DeviceKind, values []any) error {
	var settings []string
	for i, value := range values {
		settings = append(settings, t.params[i].Name+"="+formula.Format(value))
	}
	if t.sizes[device] != nil {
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
func (b *binding) amount(e *expression) float64 {
	if e == nil {
		return 0
	}
	n, _, ok := b.number(e, spec.Double)
	if ok && (!finite(n) || n.Float <= 0) {
		b.fail(e.Errorf("%v is no amount of work; give a number above 0", n))
	}
	return n.Float
}

// extents evaluates a range, whose product is at most maxSize.
func (b *binding) extents(dimensions []*expression) []int {
	var extents []int
	room := maxSize
	for _, e := range dimensions {
		n, _ := b.size(e, 1, room)
		extents = append(extents, n)
		room /= max(n, 1)
	}
	return extents
}

func (b *binding) buffer(a *argument) spec.Buffer {
	buffer := a.buffer.Buffer
	buffer.Name = a.Name
	if a.count != nil {
		count, ok := b.size(a.count, 1, maxSize/a.Type.Size)
		if size := limit.Bytes(count * a.Type.Size); size > limit.Buffer {
			b.fail(a.count.Errorf("%s makes a buffer of %v, and the limit is %v; give a smaller count", a.count.gives(count), size, limit.Buffer))
		}
		if ok && buffer.Count != 0 && count != buffer.Count {
			b.fail(a.count.Errorf("%s differs from the %d %s elements in %s; make them agree, or leave count out",
				a.count.gives(count), buffer.Count, a.Type.Name, a.buffer.countKey))
		}
		buffer.Count = count
	}
	scalar := a.Type.Components[0].Scalar
	switch buffer.Fill.Kind {
	case spec.Constant:
		buffer.Fill.Value, _, _ = b.number(a.buffer.constant, scalar)
	case spec.Random:
		buffer.Fill.Min, buffer.Fill.Max = b.bounds(a.buffer.min, a.buffer.max, scalar)
	}
	return buffer
}

// bounds evaluates a random fill's min and max, either of which may be nil.
func (b *binding) bounds(minimum, maximum *expression, s spec.Scalar) (low, high *spec.Number) {
	low, high = b.bound(minimum, s), b.bound(maximum, s)
	if low != nil && high != nil && above(*low, *high) {
		b.fail(minimum.Errorf("%v is above max, %v; swap them", low, high))
	}
	return low, high
}

func (b *binding) bound(e *expression, s spec.Scalar) *spec.Number {
	if e == nil {
		return nil
	}
	n, _, ok := b.number(e, s)
	if !ok {
		return nil
	}
	if !finite(n) {
		b.fail(e.Errorf("%v cannot bound a random fill; give a finite number", n))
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
