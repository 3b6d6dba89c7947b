package formula

import (
	"fmt"
	"math"
	"slices"
)

// functions are all that an expression may call. They take numbers only.
var functions = []struct {
	name, usage string
	arity       int
	variadic    bool
	do          operation
}{
	{"min", "min(a, b, ...)", 2, true, func(x []any) (any, error) { return slices.MinFunc(x, compare), nil }},
	{"max", "max(a, b, ...)", 2, true, func(x []any) (any, error) { return slices.MaxFunc(x, compare), nil }},
	{"abs", "abs(x)", 1, false, abs},
	{"ceil", "ceil(x)", 1, false, func(x []any) (any, error) { return round(x[0], math.Ceil) }},
	{"floor", "floor(x)", 1, false, func(x []any) (any, error) { return round(x[0], math.Floor) }},
	{"sqrt", "sqrt(x)", 1, false, func(x []any) (any, error) { return exact(math.Sqrt(float(x[0]))), nil }},
	{"log2", "log2(x)", 1, false, func(x []any) (any, error) { return exact(math.Log2(float(x[0]))), nil }},
	{"roundup", "roundup(n, m)", 2, false, roundUp},
}

// Whole returns number as an int64, if it is a whole number that fits one.
func Whole(number any) (int64, bool) {
	if f, ok := number.(float64); ok {
		return int64(f), f == math.Trunc(f) && -0x1p63 <= f && f < 0x1p63
	}
	i, ok := number.(int64)
	return i, ok
}

// exact converts a result that is a whole number to an integer.
func exact(f float64) any {
	if i, ok := Whole(f); ok {
		return i
	}
	return f
}

func abs(x []any) (any, error) {
	if float(x[0]) < 0 {
		return multiply(x[0], int64(-1))
	}
	return x[0], nil
}

func round(number any, direction func(float64) float64) (any, error) {
	if f, ok := number.(float64); ok {
		number = direction(f)
	}
	if i, ok := Whole(number); ok {
		return i, nil
	}
	return nil, errOverflow
}

// roundUp returns the least multiple of x[1] that is not below x[0].
func roundUp(x []any) (any, error) {
	step, ok := Whole(x[1])
	if !ok || step < 1 {
		return nil, fmt.Errorf("roundup cannot make a multiple of %v; give a whole number of at least 1", x[1])
	}
	n, err := round(x[0], math.Ceil)
	if err != nil {
		return nil, err
	}
	excess := n.(int64) % step
	if excess > 0 {
		return add(n, step-excess)
	}
	return subtract(n, excess)
}
