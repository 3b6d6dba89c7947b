package suitefile

import (
	"math/big"
	"regexp"
	"strconv"

	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/formula"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

func (s *scope) expression(v document.Value) *spec.Expression {
	e := constant(v, v.Scalar())
	if v.Err() != nil {
		return e
	}
	switch text := v.Scalar().(type) {
	case nil:
		v.Expected("a number, or an expression in quotes")
	case string:
		if compiled, err := formula.Compile(text, s.names); err != nil {
			v.Failf("in %q: %v", text, err)
		} else {
			e.Literal, e.Uses = nil, compiled.Uses
		}
	}
	return e
}

// constant returns an expression at v that always has the given value.
func constant(v document.Value, value any) *spec.Expression {
	text, _ := v.Scalar().(string)
	return &spec.Expression{Place: v.Place(), Text: text, Literal: value}
}

// deviceValue is like expression, but reads a value of a device type, which may be an integer literal too
// large for int64. It returns nil if v is absent.
func (s *scope) deviceValue(v document.Value) *spec.Expression {
	if !v.Present() {
		return nil
	}
	if n, ok := literal(v); ok {
		return constant(v, n)
	}
	return s.expression(v)
}

// gives returns the start of an error message about e's value, such as `"n / 3" is 2.5, which`.
func gives(e *spec.Expression, value any) string {
	if e.Text != "" && e.Text != formula.Format(value) {
		return strconv.Quote(e.Text) + " is " + formula.Format(value) + ", which"
	}
	return formula.Format(value)
}

// integerText leaves out a leading zero, which big.Int would read as octal.
var integerText = regexp.MustCompile(`^[+-]?(0|0[xXoObB]\w+|[1-9][0-9_]*)$`)

// literal returns v if it is a number, or an integer of any size in a string.
func literal(v document.Value) (spec.Number, bool) {
	if text, ok := v.Scalar().(string); ok && len(text) <= limit.ExpressionLength && integerText.MatchString(text) {
		if i, ok := new(big.Int).SetString(text, 0); ok {
			return spec.IntNumber(i), true
		}
	}
	return toNumber(v.Scalar())
}

func toNumber(value any) (spec.Number, bool) {
	switch v := value.(type) {
	case spec.Number:
		return v, true
	case int64:
		return spec.Number{Int: big.NewInt(v), Float: float64(v)}, true
	case float64:
		return spec.Number{Float: v}, true
	}
	return spec.Number{}, false
}
