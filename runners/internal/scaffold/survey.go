package scaffold

import (
	"slices"
	"strings"

	"github.com/clgap/clgap/runners/internal/compiler/signature"
)

// A survey is what stands out in the text of a kernel and of the functions that it calls.
// It evaluates nothing. Its maps are keyed by the ids of declarations.
type survey struct {
	unit    *signature.Unit
	params  []string                     // the ids of the kernel's own
	sources map[string][]*signature.Node // every expression that a variable is given
	bodies  []*signature.Node            // the kernel's comes first

	dims    int   // the dimensions in which it asks for an id
	grouped bool  // it asks about its work-group
	tile    []int // the shape of a __local array
	band    int   // the constant step of a loop, if that is above 1

	limits   map[string]bool // a comparison has it on its greater side
	guards   map[string]bool // an if compares it so with a global id
	product  int             // the most parameters that are multiplied in one guard
	indexes  map[string]bool // a subscript depends on it
	scatters map[string]bool // the subscript of an assignment's target depends on it
	tested   map[string]bool // the condition of an if depends on it

	formats map[string]string // of images, by the builtins that are called on them
}

func newSurvey(unit *signature.Unit, k *signature.Kernel) *survey {
	s := &survey{unit: unit, sources: map[string][]*signature.Node{}, limits: map[string]bool{},
		guards: map[string]bool{}, indexes: map[string]bool{}, scatters: map[string]bool{}, tested: map[string]bool{},
		formats: map[string]string{}}
	if unit.IsCPlusPlus { // which has no syntax tree
		s.params, s.bodies, s.dims, s.grouped = make([]string, len(k.Params)), []*signature.Node{{}}, k.Dimensions, true
		if len(k.Tile) > 1 || len(k.Tile) == 1 && k.Tile[0] >= 64 { // a shorter one is usually indexed by warp
			s.tile = k.Tile
		}
		return s
	}
	for _, p := range unit.Functions[k.Name].Children("ParmVarDecl") {
		s.params = append(s.params, p.ID)
	}
	s.collect(unit.Functions[k.Name])
	for _, body := range s.bodies {
		for n := range body.All() {
			s.note(n)
			s.noteImage(n)
		}
	}
	for i, side := range k.GroupSize {
		if side > 1 {
			s.dims = max(s.dims, i+1)
		}
	}
	return s
}

// declaration returns what an expression names, or an empty node.
func declaration(n *signature.Node) *signature.Node {
	if n = n.Bare(); n.ReferencedDecl != nil {
		return n.ReferencedDecl
	}
	return &signature.Node{}
}

func callee(n *signature.Node) string {
	if n.Kind != "CallExpr" {
		return ""
	}
	return declaration(n.Inner[0]).Name
}

func isAssignment(n *signature.Node) bool {
	return n.Opcode == "=" || n.Kind == "CompoundAssignOperator"
}

// collect finds the bodies that a function reaches, and the sources of their variables.
func (s *survey) collect(function *signature.Node) {
	if slices.Contains(s.bodies, function) {
		return
	}
	s.bodies = append(s.bodies, function)
	give := func(to, value *signature.Node) {
		if to.ID != "" {
			s.sources[to.ID] = append(s.sources[to.ID], value)
		}
	}
	for n := range function.All() {
		switch called := s.unit.Functions[callee(n)]; {
		case n.Kind == "VarDecl" && len(n.Inner) > 0:
			give(n, n.Inner[0])
		case isAssignment(n):
			give(declaration(n.Inner[0]), n.Inner[1])
		case called != nil:
			params := called.Children("ParmVarDecl")
			for i := range min(len(params), len(n.Inner)-1) {
				give(params[i], n.Inner[i+1])
			}
			s.collect(called)
		}
	}
}

// mark adds to a set each variable that an expression depends on, and the name of each function.
func (s *survey) mark(set map[string]bool, e *signature.Node) map[string]bool {
	for n := range e.All() {
		if d := n.ReferencedDecl; d != nil && d.Kind == "FunctionDecl" {
			set[d.Name] = true
		} else if d != nil && !set[d.ID] {
			set[d.ID] = true
			for _, source := range s.sources[d.ID] {
				s.mark(set, source)
			}
		}
	}
	return set
}

func (s *survey) note(n *signature.Node) {
	switch {
	case n.Kind == "CallExpr":
		s.noteCall(n)
	case n.Kind == "VarDecl":
		if dims := s.unit.LocalArray(n); len(dims) > len(s.tile) {
			s.tile = dims
		}
	case n.Kind == "ArraySubscriptExpr":
		s.mark(s.indexes, n.Inner[1])
	case n.Kind == "IfStmt":
		s.noteCondition(n.Inner[0])
	case n.Kind == "ForStmt":
		if step, ok := s.step(n); ok && step > 1 {
			s.band = step
		}
	case isAssignment(n):
		for target := range n.Inner[0].All() {
			if target.Kind == "ArraySubscriptExpr" {
				s.mark(s.scatters, target.Inner[1])
			}
		}
	}
	if _, greater := sides(n); greater != nil {
		for _, id := range s.factors(greater, 0) {
			s.limits[id] = true
		}
	}
}

func (s *survey) noteCall(n *signature.Node) {
	name := callee(n)
	if slices.Contains([]string{"get_global_id", "get_local_id", "get_group_id"}, name) && len(n.Inner) == 2 {
		dim, _ := s.unit.Constant(n.Inner[1])
		s.dims = max(s.dims, int(min(dim, 2))+1)
	} else if name == "get_global_linear_id" || name == "get_local_linear_id" {
		s.dims = max(s.dims, 1)
	}
	s.grouped = s.grouped || strings.HasPrefix(name, "get_local_") || strings.Contains(name, "group") ||
		name == "barrier"
}

func (s *survey) noteCondition(condition *signature.Node) {
	s.mark(s.tested, condition)
	for n := range condition.All() {
		lesser, greater := sides(n)
		if lesser == nil {
			continue
		}
		if uses := s.mark(map[string]bool{}, lesser); uses["get_global_id"] || uses["get_group_id"] {
			factors := s.factors(greater, 0)
			s.product = max(s.product, len(factors))
			for _, id := range factors {
				s.guards[id] = true
			}
		}
	}
}

// sides returns the sides of a comparison, or nil. Since x >= n is the opposite of x < n, n is its greater side.
func sides(n *signature.Node) (lesser, greater *signature.Node) {
	switch n.Opcode {
	case "<", "<=", ">=":
		return n.Inner[0], n.Inner[1]
	case ">":
		return n.Inner[1], n.Inner[0]
	}
	return nil, nil
}

// factors returns the kernel's parameters of which an expression is the product, give or take a constant.
func (s *survey) factors(e *signature.Node, depth int) []string {
	const deepest = 8 // a variable may be its own source
	switch e, id := e.Bare(), declaration(e).ID; {
	case depth > deepest:
	case slices.Contains(s.params, id):
		return []string{id}
	case len(s.sources[id]) == 1:
		return s.factors(s.sources[id][0], depth+1)
	case len(e.Inner) != 2:
	case e.Opcode == "*":
		return append(s.factors(e.Inner[0], depth+1), s.factors(e.Inner[1], depth+1)...)
	case e.Opcode == "+" || e.Opcode == "-" || e.Opcode == "/":
		return s.factors(e.Inner[0], depth+1)
	}
	return nil
}

// step returns the constant by which a for loop counts, if it has one.
func (s *survey) step(loop *signature.Node) (int, bool) {
	next := loop.Inner[3].Bare()
	if next.Opcode == "+=" || next.Opcode == "-=" {
		step, ok := s.unit.Constant(next.Inner[1])
		return int(step), ok
	}
	return 1, next.Kind != "CompoundAssignOperator"
}

// operations estimates the work of one work-item in n. values holds the
// value of each scalar parameter, and memo the result for each function.
func (s *survey) operations(n *signature.Node, values map[string]size, memo map[*signature.Node]size) size {
	const perBuiltin = 8
	total := fixed(0)
	switch called := s.unit.Functions[callee(n)]; {
	case called != nil:
		if _, known := memo[called]; !known {
			memo[called] = total // which ends a recursion
			memo[called] = s.operations(called, values, memo)
		}
		total = memo[called]
	case n.Kind == "CallExpr" && !strings.HasPrefix(callee(n), "get_"):
		total = fixed(perBuiltin)
	case n.Opcode != "":
		total = fixed(1)
	}
	for _, child := range n.Inner {
		total = total.plus(s.operations(child, values, memo))
	}
	if place, isLoop := map[string]int{"ForStmt": 2, "WhileStmt": 0, "DoStmt": 1}[n.Kind]; isLoop {
		return total.times(s.turns(n, n.Inner[place], values))
	}
	return total
}

// turns estimates how often a loop runs: as often as its bound says if it counts, and else a few times.
func (s *survey) turns(loop, condition *signature.Node, values map[string]size) size {
	turns, share := fixed(4), fixed(1)
	if loop.Kind == "ForStmt" {
		step, counts := s.step(loop)
		if next := loop.Inner[3]; next.Opcode == "+=" && s.mark(map[string]bool{}, next.Inner[1])["get_local_size"] {
			share.factor = 1.0 / 64 // the work-items of a group divide the turns among them
		} else if !counts {
			return turns
		}
		if _, greater := sides(condition.Bare()); greater != nil {
			if bound, ok := s.unit.Constant(greater); ok && bound > 0 {
				return fixed(int(bound)/max(step, 1) + 1)
			}
		}
	}
	uses := s.mark(map[string]bool{}, condition)
	if uses["get_global_id"] || uses["get_global_size"] || uses["get_num_groups"] {
		return sizeN
	}
	for id := range uses {
		turns = larger(turns, values[id].times(share))
	}
	return turns
}
