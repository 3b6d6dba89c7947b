package formula

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
)

var (
	errOverflow = errors.New(`a value does not fit a signed 64-bit integer; ` +
		`use smaller numbers, or a lone literal such as "0xffffffffffffffff"`)
	errZero = errors.New("division by zero; change the divisor, or rule the case out with where")
)

type operation func(operands []any) (any, error)

var signs = map[string]operation{
	"+": numeric(func(x []any) (any, error) { return x[0], nil }),
	"-": numeric(func(x []any) (any, error) { return multiply(x[0], int64(-1)) }),
}

var operators = map[string]operation{
	"+":  arithmetic(add),
	"-":  arithmetic(subtract),
	"*":  arithmetic(multiply),
	"/":  arithmetic(divide),
	"%":  arithmetic(remainder),
	"**": arithmetic(power),
	"<":  arithmetic(func(a, b any) (any, error) { return compare(a, b) < 0, nil }),
	"<=": arithmetic(func(a, b any) (any, error) { return compare(a, b) <= 0, nil }),
	">":  arithmetic(func(a, b any) (any, error) { return compare(a, b) > 0, nil }),
	">=": arithmetic(func(a, b any) (any, error) { return compare(a, b) >= 0, nil }),
	"==": member,
	"!=": func(x []any) (any, error) {
		same, err := equal(x[0], x[1])
		return !same, err
	},
}

// Format writes a value as an expression would.
func Format(value any) string {
	if text, ok := value.(string); ok {
		return strconv.Quote(text)
	}
	return fmt.Sprint(value)
}

// truthOf returns value, which must be a bool.
func truthOf(value any) (bool, error) {
	holds, ok := value.(bool)
	if !ok {
		return false, fmt.Errorf("%s is neither true nor false; compare it with something", Format(value))
	}
	return holds, nil
}

// checkNumber fails unless value is an int64 or a float64.
func checkNumber(value any) error {
	if isNumber(value) {
		return nil
	}
	return fmt.Errorf("%s is not a number; choose one with CONDITION ? 1 : 0", Format(value))
}

func isNumber(value any) bool {
	switch value.(type) {
	case int64, float64:
		return true
	}
	return false
}

// numeric wraps op so that operands must be numbers and the result must be finite.
func numeric(op operation) operation {
	return func(operands []any) (any, error) {
		for _, x := range operands {
			if err := checkNumber(x); err != nil {
				return nil, err
			}
		}
		result, err := op(operands)
		if f, ok := result.(float64); ok && err == nil && (math.IsNaN(f) || math.IsInf(f, 0)) {
			return nil, fmt.Errorf("a step gives %v; keep every step finite", f)
		}
		return result, err
	}
}

func arithmetic(op func(a, b any) (any, error)) operation {
	return numeric(func(x []any) (any, error) { return op(x[0], x[1]) })
}

func integers(a, b any) (i, j int64, ok bool) {
	i, first := a.(int64)
	j, second := b.(int64)
	return i, j, first && second
}

func float(number any) float64 {
	if i, ok := number.(int64); ok {
		return float64(i)
	}
	return number.(float64)
}

func add(a, b any) (any, error) {
	i, j, ok := integers(a, b)
	if !ok {
		return float(a) + float(b), nil
	}
	if (i+j > i) != (j > 0) {
		return nil, errOverflow
	}
	return i + j, nil
}

func subtract(a, b any) (any, error) {
	i, j, ok := integers(a, b)
	if !ok {
		return float(a) - float(b), nil
	}
	if (i-j < i) != (j > 0) {
		return nil, errOverflow
	}
	return i - j, nil
}

func multiply(a, b any) (any, error) {
	i, j, ok := integers(a, b)
	if !ok {
		return float(a) * float(b), nil
	}
	if j != 0 && (i*j/j != i || i == math.MinInt64 && j == -1) {
		return nil, errOverflow
	}
	return i * j, nil
}

// divide never truncates: the quotient of integers is an integer only if it is exact.
func divide(a, b any) (any, error) {
	i, j, ok := integers(a, b)
	switch {
	case float(b) == 0:
		return nil, errZero
	case !ok || i%j != 0:
		return float(a) / float(b), nil
	case j == -1:
		return multiply(a, b)
	}
	return i / j, nil
}

func remainder(a, b any) (any, error) {
	if float(b) == 0 {
		return nil, errZero
	}
	if i, j, ok := integers(a, b); ok {
		return i % j, nil
	}
	return math.Mod(float(a), float(b)), nil
}

func power(a, b any) (any, error) {
	base, exponent, ok := integers(a, b)
	if !ok || exponent < 0 {
		return math.Pow(float(a), float(b)), nil
	}
	if -1 <= base && base <= 1 && exponent > 2 {
		exponent = 2 - exponent%2 // any other base overflows within 64 steps
	}
	var product any = int64(1)
	for range exponent {
		var err error
		if product, err = multiply(product, base); err != nil {
			return nil, err
		}
	}
	return product, nil
}

func compare(a, b any) int {
	if i, j, ok := integers(a, b); ok {
		return cmp.Compare(i, j)
	}
	return cmp.Compare(float(a), float(b))
}

func equal(a, b any) (bool, error) {
	if isNumber(a) && isNumber(b) {
		return compare(a, b) == 0, nil
	}
	// A parameter may mix strings with other values, so a string and a non-string are unequal, not an
	// error. Comparing a bool with a number is an error, because FAST == 1 could never be true.
	_, aBool := a.(bool)
	_, bBool := b.(bool)
	if aBool && isNumber(b) || bBool && isNumber(a) {
		return false, fmt.Errorf("%v and %v cannot be compared; write FLAG or !FLAG", a, b)
	}
	return a == b, nil
}

// member reports whether the first operand equals any of the others.
func member(operands []any) (any, error) {
	for _, x := range operands[1:] {
		if same, err := equal(operands[0], x); same || err != nil {
			return same, err
		}
	}
	return false, nil
}
