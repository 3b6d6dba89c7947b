package emulator_test

import (
	"fmt"

	"github.com/clgap/clgap/internal/spec"
)

func (g *generator) integerStatement() {
	t := g.integerType()
	value := g.integer(t, 1+g.IntN(3))
	g.store(t, value, 0)
	if g.oneIn(3) {
		g.live = append(g.live, variable{value, t, g.uniform})
	}
}

// integer writes a computation of up to depth levels, and returns its variable.
func (g *generator) integer(t typ, depth int) string {
	if depth == 0 {
		return g.integerLeaf(t)
	}
	operand := func(t typ) string { return g.integer(t, g.IntN(depth)) }
	second := func() string {
		if g.oneIn(3) {
			return g.literal(t)
		}
		return operand(t)
	}
	switch g.IntN(16) {
	case 0, 1, 2:
		return g.wrap(t, g.integer(t, depth-1), pick(g, "+", "+", "-", "*", "*"), second())
	case 3, 4:
		form := pick(g, "%s & %s", "%s | %s", "%s ^ %s", "%s & ~%s", "%s | ~%s",
			"~(%s ^ %s)", "~(%s & %s)", "~(%s | %s)")
		return g.let(t, form, g.integer(t, depth-1), second())
	case 5:
		count := g.let(t, "%s", t.splat(g.IntN(t.bits())))
		if g.oneIn(2) {
			count = operand(t) // OpenCL takes it modulo the width
		}
		if g.oneIn(2) {
			return g.wrap(t, operand(t), "<<", count)
		}
		return g.let(t, "%s >> %s", operand(t), count)
	case 6:
		divisor := g.let(t, "(%[1]s == %[2]s) | (%[1]s == %[3]s) ? %[4]s : %[1]s", second(), t.splat(0), t.splat(-1),
			t.splat(7))
		return g.let(t, "%s %s %s", operand(t), pick(g, "/", "%"), divisor)
	case 7:
		return g.let(t, "(%s >> %d) & %s", operand(t), g.IntN(t.bits()), t.splat(uint64(1)<<(1+g.IntN(t.bits()-1))-1))
	case 8:
		other := t
		if t.lanes == 1 {
			other.Scalar = g.integerScalar()
		}
		return g.let(t, "%s %s %s ? %s : %s", operand(other), g.comparison(), operand(other), operand(t), second())
	case 9:
		return g.let(t, "convert_%s%s(%s)", t, pick(g, "", "", "_sat"), operand(t.of(g.integerScalar())))
	case 10:
		return g.swizzle(t, g.integerLeaf)
	case 11:
		return g.widthBuiltin(t, operand)
	default:
		return g.integerBuiltin(t, operand(t), second)
	}
}

func (g *generator) comparison() string { return pick(g, "<", "<=", ">", ">=", "==", "!=") }

func (g *generator) wrap(t typ, a, operator, b string) string {
	w := t.wrapping()
	return g.let(t, "%s", t.from(w.from(a)+" "+operator+" "+w.from(b)))
}

func (g *generator) literal(t typ) string {
	return g.let(t, "%s", t.splat(fmt.Sprintf("%#xUL", g.number(t.bits()))))
}

func (g *generator) integerLeaf(t typ) string {
	v := pick(g, g.live...)
	switch {
	case g.oneIn(2) || g.uniform && !v.uniform:
	case v.typ.lanes == t.lanes:
		return g.let(t, "%s", t.from(v.name))
	case v.typ.lanes == 1:
		return g.let(t, "%s", t.splat(v.name))
	case t.lanes == 1:
		return g.let(t, "(%s)%s.s%d", t, v.name, g.IntN(v.typ.lanes))
	}
	return g.load(t, "integers")
}

func (g *generator) integerBuiltin(t typ, a string, operand func() string) string {
	switch g.IntN(10) {
	case 0, 1:
		// PoCL's optimizer assumes that abs is never given the most negative number.
		call := pick(g, "abs("+t.from(a+" | "+t.splat(1))+")", "clz("+a+")", "popcount("+a+")")
		return g.let(t, "%s", t.from(call))
	case 2:
		return g.let(t, "clamp(%s, min(%[2]s, %[3]s), max(%[2]s, %[3]s))", a, operand(), operand())
	case 3:
		return g.let(t, "%s(%s, %s, %s)", pick(g, "bitselect", "select"), a, operand(), operand())
	case 4:
		u := t.unsigned() // the signed sum of mad_hi may overflow
		return g.let(t, "%s", t.from(fmt.Sprintf("%s(%s, %s, %s)", pick(g, "mad_hi", "mad_sat"),
			u.from(a), u.from(operand()), u.from(operand()))))
	case 5:
		return g.let(t, "%[1]s(%[1]s(%s, %s), %s)", pick(g, "min", "max"), a, operand(), operand())
	default:
		name := pick(g, "add_sat", "sub_sat", "hadd", "rhadd", "min", "max", "mul_hi", "mul_hi", "rotate", "rotate")
		return g.let(t, "%s(%s, %s)", name, a, operand())
	}
}

// widthBuiltin writes one of the operations that exist for some widths only.
func (g *generator) widthBuiltin(t typ, operand func(typ) string) string {
	switch {
	case t.Scalar == spec.UInt && g.oneIn(2):
		return g.let(t, "mad24(%s >> 8, %s & 0xffffffu, %s)", operand(t), operand(t), operand(t))
	case t.Scalar == spec.Int && g.oneIn(2):
		shift := 8 + g.IntN(16) // the product has 30 bits
		return g.let(t, "mad24(%s >> %d, %s >> %d, %s >> 2)", operand(t), shift, operand(t), min(31, 34-shift),
			operand(t))
	case t.Size() == 1:
		return g.let(t, "%s", t.from(fmt.Sprintf("abs_diff(%s, %s)", operand(t), operand(t))))
	case t.lanes == 1 && g.oneIn(2):
		return g.let(t, "as_%s(%s)", t, operand(typ{spec.UChar, t.Size()}))
	}
	half := t.of(map[int]spec.Scalar{2: spec.UChar, 4: spec.UShort, 8: spec.UInt}[t.Size()])
	if g.oneIn(2) {
		return g.let(t, "%s", t.from(fmt.Sprintf("upsample(%s, %s)", operand(half), operand(half))))
	}
	if t.IsSigned() {
		half = half.signed()
	}
	product := g.wrap(t, t.from(operand(half)), "*", t.from(operand(half)))
	return g.wrap(t, product, "+", operand(t))
}

func (g *generator) workItemStatement() {
	for d := range 3 {
		t := typ{spec.ULong, 4}
		const ids = "(ulong4)(get_global_id(%[1]d), get_global_offset(%[1]d), get_global_size(%[1]d), get_work_dim())"
		g.store(t, g.let(t, ids, d), 0)
	}
}
