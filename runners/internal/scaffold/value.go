package scaffold

import (
	"math"
	"slices"
)

// A value is what is known of an integer or a pointer, over all work-items.
type value struct {
	low, high poly // of a pointer: in bytes from the start of its argument
	// exact says that the value is low plus the sum of each global id times its stride.
	exact   bool
	strides [3]poly

	into *use   // the argument that a pointer points into
	from []*use // the arguments that an integer was computed from
}

var unknown = value{high: endless}

func constant(p poly) value { return value{low: p, high: p, exact: true} }

// upTo returns a value from 0 to just below end.
func upTo(end poly) value { return value{high: end.minus(one)} }

func (v value) isConstant() bool { return v.low == v.high }

// heir returns a value between the bounds that descends from a and b.
func heir(a, b value, low, high poly) value {
	v := value{low: low, high: high, into: a.into, from: a.from}
	if v.into == nil {
		v.into = b.into
	}
	for _, u := range b.from {
		if !slices.Contains(v.from, u) {
			v.from = append(slices.Clip(v.from), u)
		}
	}
	if !low.isKnown() {
		v.low = poly{}
	}
	if !high.isKnown() {
		v.high = endless
	}
	return v
}

func either(a, b value) value { return heir(a, b, below(a.low, b.low), above(a.high, b.high)) }

func add(a, b value) value {
	v := heir(a, b, a.low.plus(b.low), a.high.plus(b.high))
	v.exact = a.exact && b.exact
	for i := range v.strides {
		v.strides[i] = a.strides[i].plus(b.strides[i])
	}
	return v
}

func multiply(a, b value) value {
	if a.isConstant() {
		a, b = b, a
	}
	low, high := a.low.times(b.low), a.high.times(b.high)
	if !(poly{}).atMost(a.low) || !(poly{}).atMost(b.low) {
		x, y := a.low.times(b.high), a.high.times(b.low)
		low, high = below(below(low, high), below(x, y)), above(above(low, high), above(x, y))
	}
	v := heir(a, b, low, high)
	v.exact = a.exact && b.isConstant()
	for i := range v.strides {
		v.strides[i] = a.strides[i].times(b.low)
	}
	return v
}

// arithmetic applies a binary operator. Where that is simpler, it takes the operands not to be negative.
func arithmetic(op string, a, b value) value {
	if (op == "<<" || op == ">>") && b.high.degree() == 0 && b.high[0] < 40 {
		b.low, b.high = poly{math.Exp2(b.low[0])}, poly{math.Exp2(b.high[0])}
		op = map[string]string{"<<": "*", ">>": "/"}[op]
	}
	switch op {
	case "+":
		return add(a, b)
	case "-":
		if b.isConstant() {
			negated := constant(b.low.scaled(-1))
			negated.from = b.from
			return add(a, negated)
		}
		return heir(a, b, a.low.minus(b.high), a.high.minus(b.low))
	case "*":
		return multiply(a, b)
	case "/":
		if high := a.high.over(b.low); a.isConstant() && b.isConstant() {
			return heir(a, b, high, high)
		}
		return heir(a, b, poly{}, a.high.over(b.low))
	case ">>":
		return heir(a, b, poly{}, a.high)
	case "%":
		return heir(value{}, b, poly{}, b.high.minus(one))
	case "&":
		if b.isConstant() && (poly{}).atMost(b.low) && b.high.degree() == 0 {
			return heir(value{}, b, poly{}, b.high)
		}
		return heir(a, b, poly{}, a.high)
	case "|", "^":
		return heir(a, b, poly{}, a.high.plus(b.high))
	case "<", "<=", ">", ">=", "==", "!=", "&&", "||":
		return upTo(poly{2})
	}
	return heir(a, b, poly{}, endless)
}
