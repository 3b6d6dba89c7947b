package scaffold

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
)

func (t *trace) eval(n *signature.Node) value {
	if c, ok := t.unit.Constant(n); ok {
		return constant(poly{float64(c)})
	}
	switch n.Kind {
	case "ParenExpr", "ImplicitCastExpr", "CStyleCastExpr":
		return t.cast(n)
	case "DeclRefExpr":
		if v, ok := t.variables[variableID(n)]; ok {
			return v.value
		}
		return unknown
	case "BinaryOperator", "CompoundAssignOperator":
		return t.binary(n)
	case "UnaryOperator":
		return t.unary(n)
	case "ConditionalOperator":
		t.eval(n.Inner[0])
		return either(t.eval(n.Inner[1]), t.eval(n.Inner[2]))
	case "CallExpr":
		return t.call(n)
	case "ArraySubscriptExpr", "MemberExpr", "ExtVectorElementExpr":
		return t.load(n)
	case "UnaryExprOrTypeTraitExpr":
		return unknown
	}
	for _, child := range n.Inner {
		t.escape(t.eval(child))
	}
	return unknown
}

func (t *trace) cast(n *signature.Node) value {
	if n.CastKind == "ArrayToPointerDecay" {
		return t.address(n.Inner[0])
	}
	v := t.eval(n.Inner[0])
	switch {
	case n.CastKind == "FloatingToIntegral":
		return unknown
	case n.CastKind == "IntegralCast" && t.unit.Shape(n).Scalar == spec.UChar:
		return upTo(poly{256})
	}
	return v
}

// escape notes that anything may happen through a pointer.
func (t *trace) escape(pointer value) {
	if u := pointer.into; u != nil {
		u.read, u.written, u.unbounded = true, true, true
	}
}

// address returns where an lvalue lies; for a part of a struct or a vector, where the whole does.
func (t *trace) address(n *signature.Node) value {
	switch {
	case n.Kind == "ArraySubscriptExpr":
		base := t.eval(n.Inner[0])
		index := t.eval(n.Inner[1])
		if dims := t.unit.Shape(n.Inner[0].Bare()).Dims; len(dims) > 0 && dims[0] > 1 && index.high.degree() > 0 {
			for _, u := range index.from {
				u.room = min(cmp.Or(u.room, math.Inf(1)), float64(dims[0]-1))
			}
		}
		if n.Inner[0].Bare().Kind == "MemberExpr" {
			return base
		}
		return add(base, multiply(index, constant(poly{float64(t.unit.Shape(n).Size)})))
	case n.Opcode == "*" && n.Kind == "UnaryOperator":
		return t.eval(n.Inner[0])
	case n.Kind == "ParenExpr":
		return t.address(n.Inner[0])
	case n.Kind == "MemberExpr" || n.Kind == "ExtVectorElementExpr":
		whole := t.address
		if n.IsArrow {
			whole = t.eval
		}
		v := whole(n.Inner[0])
		v.exact = false
		return v
	case n.Kind != "DeclRefExpr":
		t.eval(n)
	}
	return value{}
}

// touch notes an access of size bytes.
func (t *trace) touch(at value, size int, reads, writes bool) {
	for _, source := range at.from {
		source.indexes = true
		source.scatters = source.scatters || writes && !reads && at.into != nil
	}
	u := at.into
	if u == nil {
		return
	}
	u.read, u.written = u.read || reads, u.written || writes
	end := at.high.plus(poly{float64(size)})
	if !end.isKnown() || end.degree() == 0 && end[0] > maxBufferBytes {
		u.unbounded = true
		return
	}
	u.extent = above(u.extent, end)
	if writes && !t.doubtful && !t.left && t.isDense(at, size) {
		u.covered = end
	}
}

// isDense reports whether the work-items' accesses lie side by side from the start.
func (t *trace) isDense(at value, size int) bool {
	if !at.exact || at.low != (poly{}) {
		return false
	}
	next, strides := poly{float64(size)}, at.strides
	for dim := slices.Index(strides[:], next); dim >= 0; dim = slices.Index(strides[:], next) {
		next, strides[dim] = next.times(t.global[dim]), poly{}
	}
	return strides == [3]poly{}
}

func (t *trace) load(n *signature.Node) value {
	at, shape := t.address(n), t.unit.Shape(n)
	t.touch(at, shape.Size, true, false)
	switch u := at.into; {
	case u != nil && u.Struct:
		return upTo(poly{101}) // the default fill
	case u != nil && u.Space != signature.Local && shape.Scalar != "" && !shape.Scalar.IsFloat():
		v := upTo(u.indexEnd(shape.Scalar))
		v.from = []*use{u}
		return v
	}
	return unknown
}

// indexEnd returns the end of the range that a buffer of indices is filled from.
func (u *use) indexEnd(s spec.Scalar) poly {
	switch {
	case u.room > 0 && (u.room < 127 || s.Size() > 2):
		return poly{u.room + 1}
	case s == spec.Char:
		return poly{128}
	case s.Size() <= 2:
		return poly{256}
	}
	return sizeN
}

// operate applies an operator, counting a pointer's steps in bytes.
func (t *trace) operate(n *signature.Node, op string, a, b value) value {
	if stride := t.unit.Shape(n).Stride; stride > 0 {
		if b.into != nil {
			a, b = b, a
		}
		b = multiply(b, constant(poly{float64(stride)}))
	}
	return arithmetic(op, a, b)
}

func (t *trace) binary(n *signature.Node) value {
	if n.Kind == "CompoundAssignOperator" || n.Opcode == "=" {
		return t.assign(n.Inner[0], strings.TrimSuffix(n.Opcode, "="), t.eval(n.Inner[1]))
	}
	a, b := t.eval(n.Inner[0]), t.eval(n.Inner[1])
	if n.Opcode == "," {
		return b
	}
	return t.operate(n, n.Opcode, a, b)
}

// assign stores v in target, combined with what is there by op unless that is empty.
func (t *trace) assign(target *signature.Node, op string, v value) value {
	id := variableID(target)
	old, ok := t.variables[id]
	if !ok {
		t.escape(v)
		t.touch(t.address(target), t.unit.Shape(target).Size, op != "", true)
		return v
	}
	repeated := len(t.trips) > old.loops
	switch {
	case repeated && op == "+":
		v = heir(v, v, poly{}, v.high.times(t.iterations(old.loops)))
	case repeated && (op == "*" || op == "<<"):
		v = unknown
	}
	if op != "" {
		v = t.operate(target, op, old.value, v)
	}
	if repeated {
		v = either(old.value, v)
	}
	t.variables[id] = variable{v, old.loops}
	return v
}

func (t *trace) unary(n *signature.Node) value {
	switch n.Opcode {
	case "*":
		return t.load(n)
	case "&":
		return t.address(n.Inner[0])
	case "++", "--":
		return t.assign(n.Inner[0], n.Opcode[:1], constant(one))
	case "-":
		return arithmetic("-", constant(poly{}), t.eval(n.Inner[0]))
	}
	t.eval(n.Inner[0])
	return unknown
}

var vectorAccess = regexp.MustCompile(`^v(load|store)(?:a?_half)?(\d*)`)

func (t *trace) call(n *signature.Node) value {
	name := ""
	if callee := n.Inner[0].Bare().ReferencedDecl; callee != nil {
		name = callee.Name
	}
	var args []value
	for _, arg := range n.Inner[1:] {
		args = append(args, t.eval(arg))
	}
	if function := t.unit.Functions[name]; function != nil && t.depth < maxCallDepth {
		return t.enter(function, args)
	}
	switch m := vectorAccess.FindStringSubmatch(name); {
	case strings.HasPrefix(name, "get_") && len(args) == 1 && args[0].into == nil:
		return t.workItem(name, min(max(int(args[0].high[0]), 0), 2))
	case m != nil && len(args) >= 2:
		lanes, _ := strconv.Atoi(cmp.Or(m[2], "1")) // it matched \d*
		size := lanes * t.unit.Shape(n.Inner[len(args)]).Stride
		at := add(args[len(args)-1], multiply(args[len(args)-2], constant(poly{float64(size)})))
		t.touch(at, size, m[1] == "load", m[1] == "store")
		return unknown
	case strings.HasPrefix(name, "atom") && len(args) > 0:
		t.touch(args[0], t.unit.Shape(n.Inner[1]).Stride, true, true)
		return unknown
	}
	return t.builtin(name, args)
}

func (t *trace) builtin(name string, args []value) value {
	switch name {
	case "barrier", "work_group_barrier":
		t.grouped = true
	case "min", "clamp":
		a, b := args[0], args[len(args)-1]
		return heir(a, b, below(a.low, b.low), tighter(a.high, b.high))
	case "max":
		return either(args[0], args[1])
	case "abs":
		return heir(args[0], args[0], poly{}, above(args[0].high, args[0].low.scaled(-1)))
	case "mul24":
		return multiply(args[0], args[1])
	case "mad24":
		return add(multiply(args[0], args[1]), args[2])
	}
	for _, arg := range args {
		t.escape(arg)
	}
	return unknown
}

func (t *trace) workItem(function string, dim int) value {
	if strings.HasSuffix(function, "_id") {
		t.dims = max(t.dims, dim+1)
	}
	t.grouped = t.grouped || !strings.HasPrefix(function, "get_global_")
	groups := t.global[dim].over(t.local[dim])
	switch function {
	case "get_global_id":
		v := upTo(t.global[dim])
		v.exact, v.strides[dim] = true, one
		return v
	case "get_global_size":
		return constant(t.global[dim])
	case "get_global_offset":
		return constant(poly{})
	case "get_local_id":
		return upTo(t.local[dim])
	case "get_local_size", "get_enqueued_local_size":
		return constant(t.local[dim])
	case "get_group_id":
		return upTo(groups)
	case "get_num_groups":
		return constant(groups)
	}
	return unknown
}
