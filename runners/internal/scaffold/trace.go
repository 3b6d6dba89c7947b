package scaffold

import (
	"maps"
	"slices"

	"github.com/clgap/clgap/runners/internal/compiler/signature"
)

// A use is what a kernel does with one argument.
type use struct {
	signature.Param
	value poly // given to an integer scalar

	read, written bool
	extent        poly // the bytes that are reached at known indices
	unbounded     bool // some index is not known
	covered       poly // the bytes from the start that are surely all written

	indexes  bool    // its content goes into an index or the bound of a loop
	scatters bool    // and into the index of a plain store
	limits   bool    // it is compared with a global id
	counts   bool    // it bounds a loop
	room     float64 // unless 0, the last index of an array in the kernel that it must not pass
}

// A trace follows a kernel's body once for all work-items, with bounds in
// place of numbers. What it finds is an estimate, never a proof.
type trace struct {
	unit          *signature.Unit
	uses          []*use
	global, local [3]poly

	dims       int
	grouped    bool    // the kernel knows of work-groups
	tile       []int   // the shape of its first __local array
	band       int     // the step of a loop over that array's side
	guards     [3]poly // what each global id is compared with
	work       poly    // the iterations of its deepest loop
	variables  map[string]variable
	trips      []poly // of the loops around the present statement
	doubtful   bool   // some work-item may not reach the present statement
	left       bool   // some work-item may have returned
	result     value  // of the function that is being followed
	depth, ran int
}

type variable struct {
	value
	loops int // around its declaration
}

// These keep a large kernel's trace short.
const (
	maxCallDepth  = 8
	maxStatements = 200_000
)

func (t *trace) run(kernel *signature.Node) {
	t.variables, t.work = map[string]variable{}, one
	var args []value
	for _, u := range t.uses {
		v := constant(u.value)
		if v.from = []*use{u}; u.Space != signature.ByValue {
			v = value{exact: true, into: u}
		}
		args = append(args, v)
	}
	t.enter(kernel, args)
	if t.ran > maxStatements {
		for _, u := range t.uses {
			u.read, u.written, u.unbounded = true, true, true
		}
	}
}

func (t *trace) enter(function *signature.Node, args []value) value {
	for i, p := range function.Children("ParmVarDecl") {
		if i < len(args) {
			t.variables[p.ID] = variable{args[i], len(t.trips)}
		}
	}
	outer, left := t.result, t.left
	t.result = value{}
	t.depth++
	t.statement(function.Children("CompoundStmt")[0])
	t.depth--
	result := t.result
	t.result, t.left = outer, left
	return result
}

func (t *trace) statement(n *signature.Node) {
	if t.ran++; t.ran > maxStatements {
		return
	}
	switch n.Kind {
	case "CompoundStmt", "DeclStmt", "AttributedStmt":
		for _, child := range n.Inner {
			t.statement(child)
		}
	case "VarDecl":
		t.declare(n)
	case "IfStmt":
		t.branch(n)
	case "ForStmt":
		t.statement(n.Inner[0])
		t.loop(n.Inner[2], n.Inner[4], n.Inner[3])
	case "WhileStmt":
		t.loop(n.Inner[0], n.Inner[1])
	case "DoStmt":
		t.loop(n.Inner[1], n.Inner[0])
	case "ReturnStmt", "GotoStmt":
		if t.left = true; len(n.Inner) > 0 {
			t.result = either(t.result, t.eval(n.Inner[0]))
		}
	case "SwitchStmt", "CaseStmt", "DefaultStmt", "LabelStmt":
		t.perhaps(n.Inner...)
	default:
		t.eval(n)
	}
}

func (t *trace) declare(n *signature.Node) {
	if shape := t.unit.Shape(n); shape.Space == signature.Local && len(shape.Dims) > 0 && t.tile == nil {
		t.tile = shape.Dims
	}
	var v value
	if len(n.Inner) > 0 {
		v = t.eval(n.Inner[0])
	}
	t.variables[n.ID] = variable{v, len(t.trips)}
}

func (t *trace) perhaps(statements ...*signature.Node) {
	was := t.doubtful
	t.doubtful = true
	for _, s := range statements {
		t.statement(s)
	}
	t.doubtful = was
}

func (t *trace) branch(n *signature.Node) {
	condition, then := n.Inner[0], n.Inner[1]
	before := maps.Clone(t.variables)
	if t.assume(condition, true) {
		t.statement(then)
		return
	}
	afterThen := t.variables
	t.variables = before
	if t.assume(condition, false) {
		for _, otherwise := range n.Inner[2:] {
			t.statement(otherwise)
		}
		return
	}
	t.perhaps(n.Inner[2:]...)
	afterElse := t.variables
	t.variables = afterThen
	t.perhaps(then)
	last := append([]*signature.Node{then}, then.Inner...)
	if then.Kind == "ReturnStmt" || last[len(last)-1].Kind == "ReturnStmt" {
		t.variables = afterElse
		return
	}
	for id, other := range afterElse {
		own, ok := t.variables[id]
		if ok && (own.low != other.low || own.high != other.high || own.into != other.into) {
			t.variables[id] = variable{either(own.value, other.value), own.loops}
		}
	}
}

// loop follows a loop's body twice, so that the second time sees what the first has changed.
func (t *trace) loop(condition *signature.Node, body ...*signature.Node) {
	trips := poly{16} // where nothing tells
	if c := condition.Bare(); c.Kind == "BinaryOperator" && slices.Contains([]string{"<", "<=", "!="}, c.Opcode) {
		start, end := t.eval(c.Inner[0]), t.eval(c.Inner[1])
		for _, u := range end.from {
			u.indexes, u.counts = true, true
		}
		step := t.step(c.Inner[0], body)
		if len(t.tile) == 2 && end.high == (poly{float64(slices.Min(t.tile))}) &&
			step.degree() == 0 && start.high == (poly{}) {
			t.band = max(t.band, int(step[0]))
		}
		if end.high.isKnown() {
			trips = above(end.high.minus(start.low).over(step), one)
		}
	}
	t.trips = append(t.trips, trips)
	t.work = above(t.work, t.iterations(0))
	for range 2 {
		t.assume(condition, true)
		t.perhaps(body...)
	}
	t.trips = t.trips[:len(t.trips)-1]
}

// step returns the least that a loop's last part adds to its counter.
func (t *trace) step(counter *signature.Node, body []*signature.Node) poly {
	last := body[len(body)-1]
	if last.Opcode == "+=" && variableID(counter) != "" && variableID(last.Inner[0]) == variableID(counter) {
		return t.eval(last.Inner[1]).low
	}
	return one
}

// iterations returns how often the present statement runs inside the outermost skip loops.
func (t *trace) iterations(skip int) poly {
	total := one
	for _, trips := range t.trips[min(skip, len(t.trips)):] {
		total = total.times(trips)
	}
	return total
}

func variableID(n *signature.Node) string {
	if n = n.Bare(); n.Kind == "DeclRefExpr" {
		return n.ReferencedDecl.ID
	}
	return ""
}

var negations = map[string]string{"<": ">=", "<=": ">", ">": "<=", ">=": "<", "&&": "||", "||": "&&"}

// assume narrows the variables to where a condition has that truth, and reports whether it always has.
func (t *trace) assume(condition *signature.Node, truth bool) bool {
	n := condition.Bare()
	op := n.Opcode
	if op == "!" {
		return t.assume(n.Inner[0], !truth)
	}
	if !truth {
		op = negations[op]
	}
	switch op {
	case "&&":
		first := t.assume(n.Inner[0], truth)
		return t.assume(n.Inner[1], truth) && first
	case "||":
		before := t.variables
		for _, side := range n.Inner {
			t.variables = maps.Clone(before)
			t.assume(side, truth)
		}
		t.variables = before
		return false
	case "<", "<=":
		return t.order(n.Inner[0], n.Inner[1], op == "<")
	case ">", ">=":
		return t.order(n.Inner[1], n.Inner[0], op == ">")
	}
	t.eval(n)
	return false
}

func (t *trace) order(less, more *signature.Node, strict bool) bool {
	a, b := t.eval(less), t.eval(more)
	if t.unit.Shape(less).Scalar.IsFloat() {
		return false
	}
	var gap poly
	if strict {
		gap = one
	}
	if dim := slices.Index(a.strides[:], one); a.exact && dim >= 0 && b.isConstant() && len(t.trips) == 0 {
		t.guards[dim] = above(t.guards[dim], b.high)
		for _, u := range b.from {
			u.limits = true
		}
	}
	if v, ok := t.variables[variableID(less)]; ok && len(t.trips) > v.loops { // a counter descends from its bound
		v.from = heir(v.value, b, v.low, v.high).from
		t.variables[variableID(less)] = v
	}
	if a.high.plus(gap).atMost(b.low) && a.high.isKnown() {
		return true
	}
	if v, ok := t.variables[variableID(less)]; ok && !v.isConstant() {
		v.high = tighter(v.high, b.high.minus(gap))
		t.variables[variableID(less)] = v
	}
	return false
}
