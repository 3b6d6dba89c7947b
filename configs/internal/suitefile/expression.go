package suitefile

import (
	"math/big"
	"regexp"
	"strconv"

	"github.com/clgap/clgap/configs/internal/formula"
	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

// An expression is a literal or a formula, and its place in the file.
type expression struct {
	document.Value
	formula *formula.Formula
}

func (s *scope) expression(v document.Value) *expression {
	e := &expression{v, formula.Constant(v.Scalar())}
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
			e.formula = compiled
		}
	}
	return e
}

// datum is expression for a value of a device type, which may be a lone
// integer beyond int64. It returns nil if v is absent.
func (s *scope) datum(v document.Value) *expression {
	if !v.Present() {
		return nil
	}
	if n, ok := literal(v); ok {
		return &expression{v, formula.Constant(n)}
	}
	return s.expression(v)
}

// gives starts a complaint about e's value, such as `"n / 3" is 2.5, which`.
func (e *expression) gives(value any) string {
	if text, ok := e.Scalar().(string); ok && text != formula.Format(value) {
		return strconv.Quote(text) + " is " + formula.Format(value) + ", which"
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
