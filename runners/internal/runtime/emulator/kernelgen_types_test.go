package emulator_test

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

// A typ is a scalar or vector type.
type typ struct {
	spec.Scalar
	lanes int
}

var uintType = typ{spec.UInt, 1}

func (t typ) String() string { return string(t.Scalar) + t.width() }

// width is the suffix of the type's name.
func (t typ) width() string {
	if t.lanes == 1 {
		return ""
	}
	return strconv.Itoa(t.lanes)
}

func (t typ) bits() int { return 8 * t.Size() }

func (t typ) of(s spec.Scalar) typ { return typ{s, t.lanes} }

// signed returns the signed integer type of the same size.
func (t typ) signed() typ {
	return t.of(map[int]spec.Scalar{1: spec.Char, 2: spec.Short, 4: spec.Int, 8: spec.Long}[t.Size()])
}

func (t typ) unsigned() typ { return t.of("u" + t.signed().Scalar) }

// wrapping returns the type in which t's arithmetic cannot overflow: narrow
// scalars would be promoted to int.
func (t typ) wrapping() typ {
	if t.lanes == 1 && t.Size() < 4 {
		return uintType
	}
	return t.unsigned()
}

// from converts a value with as many lanes.
func (t typ) from(value string) string {
	if t.lanes == 1 {
		return fmt.Sprintf("(%s)(%s)", t, value)
	}
	return fmt.Sprintf("convert_%s(%s)", t, value)
}

// splat gives every lane a scalar's value.
func (t typ) splat(value any) string {
	if t.lanes == 1 {
		return fmt.Sprintf("(%s)(%v)", t, value)
	}
	return fmt.Sprintf("(%s)((%s)(%v))", t, t.Scalar, value)
}

func (g *generator) lanes() int {
	if g.oneIn(3) {
		return pick(g, 2, 2, 2, 3, 4, 4, 4, 8)
	}
	return 1
}

func (g *generator) integerScalar() spec.Scalar {
	return pick(g, spec.Char, spec.UChar, spec.Short, spec.UShort, spec.Int, spec.Int, spec.UInt, spec.UInt, spec.Long,
		spec.ULong)
}

func (g *generator) integerType() typ { return typ{g.integerScalar(), g.lanes()} }

func (g *generator) floatType() typ {
	return typ{pick(g, spec.Float, spec.Float, spec.Double), g.lanes()}
}

// swizzle builds a value from the lanes of others that operand makes.
func (g *generator) swizzle(t typ, operand func(typ) string) string {
	if t.lanes > 1 && g.oneIn(3) {
		var lanes []string
		for range t.lanes {
			lanes = append(lanes, operand(typ{t.Scalar, 1}))
		}
		return g.let(t, "(%s)(%s)", t, strings.Join(lanes, ", "))
	}
	source := typ{t.Scalar, pick(g, 2, 4, 4, 8, 16)}
	if t.lanes != 1 && t.lanes != 3 && source.lanes <= 4 && g.oneIn(2) {
		return g.let(t, "shuffle(%s, %s)", operand(source), g.integer(t.unsigned(), 0))
	}
	selector := []byte(".s")
	for range t.lanes {
		selector = strconv.AppendInt(selector, int64(g.IntN(source.lanes)), 16)
	}
	return g.let(t, "(%s)%s", operand(source), selector)
}
