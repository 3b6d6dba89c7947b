package suitefile

import (
	"errors"

	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/formula"
	"github.com/clgap/clgap/internal/spec"
)

// maxSize bounds a buffer's bytes and a range's work-items: far above any
// device's limit, and far below where arithmetic on them would overflow.
const maxSize = 1 << 48

// errUnbound stops an expression that needs a parameter while none has a value.
var errUnbound = errors.New("a parameter has no value")

// A binding evaluates expressions for one case. A method that has no result
// returns false, and leaves the first real error in err.
type binding struct {
	vars      map[string]*spec.Expression
	values    map[string]any      // the params, and the vars evaluated so far
	failed    map[string]error    // the vars that have no value, and why
	variables []*spec.ArgTemplate // which every launch has
	turns     int                 // of the steps so far
	err       error
}

// Lookup evaluates a var on first use, so that where can rule a case out
// before a var that it does not need fails.
func (b *binding) Lookup(name string) (any, error) {
	if value, ok := b.values[name]; ok {
		return value, nil
	}
	e, ok := b.vars[name]
	if !ok {
		return nil, errUnbound
	}
	if err := b.failed[name]; err != nil {
		return nil, err
	}
	value, err := b.evaluate(e)
	if err != nil {
		b.failed[name] = err
		return nil, err
	}
	b.values[name] = value
	return value, nil
}

// evaluate places an error at the innermost expression that it came from.
func (b *binding) evaluate(e *spec.Expression) (any, error) {
	if e.Literal != nil {
		return e.Literal, nil
	}
	value, err := formula.Eval(e.Text, e.Uses, b)
	if _, placed := errors.AsType[*document.Error](err); err == nil || placed || errors.Is(err, errUnbound) {
		return value, err
	}
	return nil, document.Errorf(e.Place, "in %q: %v", e.Text, err)
}

func (b *binding) fail(err error) {
	if b.err == nil && !errors.Is(err, errUnbound) {
		b.err = err
	}
}

func (b *binding) value(e *spec.Expression) (any, bool) {
	value, err := b.evaluate(e)
	b.fail(err)
	return value, err == nil
}

// rulesOut reports whether clause is known to be false.
func (b *binding) rulesOut(clause *spec.Expression) bool {
	value, ok := b.value(clause)
	if !ok {
		return false
	}
	holds, ok := value.(bool)
	if !ok {
		b.fail(document.Errorf(clause.Place, "%s is neither true nor false; compare it with something",
			gives(clause, value)))
	}
	return ok && !holds
}

// size returns e as a whole number from least to most.
func (b *binding) size(e *spec.Expression, least, most int) (int, bool) {
	value, ok := b.value(e)
	if !ok {
		return 0, false
	}
	n, whole := formula.Whole(value)
	f, isFloat := value.(float64)
	switch {
	case !whole && !isFloat:
		b.failNotNumber(e, value)
	case f > float64(most) || whole && n > int64(most):
		b.fail(document.Errorf(e.Place, "%s is more than any device can take; give at most %d", gives(e, value), most))
	case !whole:
		b.fail(document.Errorf(e.Place, "%s is not a whole number; "+
			"use ceil, floor or roundup, or rule the case out with where", gives(e, value)))
	case n < int64(least):
		b.fail(document.Errorf(e.Place, "%s is too small; give at least %d", gives(e, value), least))
	default:
		return int(n), true
	}
	return 0, false
}

// number returns e, which s must be able to hold, and its bits in s.
func (b *binding) number(e *spec.Expression, s spec.Scalar) (spec.Number, uint64, bool) {
	value, ok := b.value(e)
	if !ok {
		return spec.Number{}, 0, false
	}
	n, ok := toNumber(value)
	if !ok {
		b.failNotNumber(e, value)
		return n, 0, false
	}
	bits, err := s.Bits(n)
	if err != nil {
		b.fail(document.Errorf(e.Place, "%v; %s", err, fitRemedy))
	}
	return n, bits, err == nil
}

func (b *binding) failNotNumber(e *spec.Expression, value any) {
	b.fail(document.Errorf(e.Place, "%s is not a number; choose one with CONDITION ? 1 : 0", gives(e, value)))
}
