package signature

import (
	"iter"
	"strconv"
	"strings"
)

// A Node is a declaration, statement, expression or type in clang's JSON syntax tree.
type Node struct {
	ID, Kind, Name string
	Type           struct{ QualType, DesugaredQualType string }
	Opcode         string
	CastKind       string
	StorageClass   string
	TagUsed        string // "struct" or "union"
	Value          any    // a string in integer literals and evaluated constants

	IsInvalid, IsImplicit, IsArrow, CompleteDefinition bool

	ReferencedDecl, Decl *Node
	Inner                []*Node
}

// All yields n and everything below it.
func (n *Node) All() iter.Seq[*Node] { return func(yield func(*Node) bool) { n.walk(yield) } }

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Inner {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Children returns n's direct children of one kind.
func (n *Node) Children(kind string) []*Node {
	var found []*Node
	for _, child := range n.Inner {
		if child.Kind == kind {
			found = append(found, child)
		}
	}
	return found
}

// Bare returns the expression inside n's parentheses and casts.
func (n *Node) Bare() *Node {
	for len(n.Inner) == 1 && (n.Kind == "ParenExpr" || n.Kind == "ImplicitCastExpr" || n.Kind == "CStyleCastExpr") {
		n = n.Inner[0]
	}
	return n
}

// A Unit is a parsed source.
type Unit struct {
	Program
	// Functions are those with a body, by name.
	Functions map[string]*Node

	typedefs  map[string]*ctype
	tags      map[string]*record // by tag, and by the id of each declaration
	constants map[string]int64   // enumerators and constant variables, by id
}

func newUnit(root *Node) *Unit {
	u := &Unit{
		Program: Program{Structs: map[string]Element{}}, Functions: map[string]*Node{},
		typedefs: map[string]*ctype{}, tags: map[string]*record{}, constants: map[string]int64{},
	}
	for _, n := range root.Inner {
		switch n.Kind {
		case "TypedefDecl":
			u.declareTypedef(n)
		case "RecordDecl":
			u.declareRecord(n)
		case "EnumDecl":
			u.declareEnum(n)
		case "VarDecl":
			if len(n.Inner) > 0 {
				if value, ok := u.Constant(n.Inner[0]); ok {
					u.constants[n.ID] = value
				}
			}
		case "FunctionDecl":
			if len(n.Children("CompoundStmt")) > 0 {
				u.Functions[n.Name] = n
			}
		}
		if n.IsInvalid && (n.Kind != "FunctionDecl" || isKernel(n)) {
			u.Broken = true
		}
		for inner := range n.All() {
			u.HasState = u.HasState || (inner == n || inner.StorageClass == "static") && isGlobalVariable(inner)
		}
	}
	return u
}

func isGlobalVariable(n *Node) bool {
	return n.Kind == "VarDecl" && strings.Contains(n.Type.QualType, string(Global))
}

// isKernel reports whether a function has the kernel attribute, which clang 21 renamed.
func isKernel(n *Node) bool {
	return len(n.Children("OpenCLKernelAttr"))+len(n.Children("DeviceKernelAttr")) > 0
}

func (u *Unit) declareEnum(n *Node) {
	var next int64
	for _, item := range n.Children("EnumConstantDecl") {
		if len(item.Inner) > 0 {
			next, _ = u.Constant(item.Inner[0])
		}
		u.constants[item.ID] = next
		next++
	}
}

// Constant evaluates an integer constant expression.
func (u *Unit) Constant(n *Node) (int64, bool) {
	switch n = n.Bare(); n.Kind {
	case "IntegerLiteral", "ConstantExpr":
		text, _ := n.Value.(string)
		value, err := strconv.ParseInt(text, 10, 64)
		if err != nil && len(n.Inner) == 1 {
			return u.Constant(n.Inner[0])
		}
		return value, err == nil
	case "DeclRefExpr":
		value, ok := u.constants[n.ReferencedDecl.ID]
		return value, ok
	case "ConditionalOperator":
		if condition, ok := u.Constant(n.Inner[0]); ok {
			return u.Constant(n.Inner[2-truth(condition != 0)])
		}
	case "BinaryOperator":
		a, okA := u.Constant(n.Inner[0])
		if b, okB := u.Constant(n.Inner[1]); okA && okB {
			return fold(n.Opcode, a, b)
		}
	}
	return 0, false
}

func fold(op string, a, b int64) (int64, bool) {
	results := map[string]int64{
		"+": a + b, "-": a - b, "*": a * b, "&": a & b, "|": a | b, "^": a ^ b,
		"<": truth(a < b), ">": truth(a > b), "<=": truth(a <= b), ">=": truth(a >= b),
		"==": truth(a == b), "!=": truth(a != b),
		"&&": truth(a != 0 && b != 0), "||": truth(a != 0 || b != 0),
	}
	if b != 0 {
		results["/"], results["%"] = a/b, a%b
	}
	if b >= 0 {
		results["<<"], results[">>"] = a<<b, a>>b
	}
	value, ok := results[op]
	return value, ok
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// listKernels describes the kernels in file order, once the structs are laid out.
func (u *Unit) listKernels(root *Node) {
	for _, n := range root.Children("FunctionDecl") {
		if !isKernel(n) || u.Functions[n.Name] != n {
			continue
		}
		k := Kernel{Name: n.Name}
		for _, p := range n.Children("ParmVarDecl") {
			k.Params = append(k.Params, u.param(p))
		}
		for _, attribute := range n.Children("ReqdWorkGroupSizeAttr") {
			k.GroupSize = u.groupSize(attribute)
		}
		u.studyGroups(&k)
		u.Kernels = append(u.Kernels, k)
	}
}

func (u *Unit) groupSize(attribute *Node) []int {
	var size []int
	for _, e := range attribute.Inner {
		if value, ok := u.Constant(e); ok && value > 0 {
			size = append(size, int(value))
		}
	}
	if len(size) != 3 {
		return nil
	}
	return size
}

func (u *Unit) param(n *Node) Param {
	t := u.typeOf(n, nil)
	p := Param{Name: n.Name, Declared: n.Type.QualType, Object: objects[t.object], Sampler: t.object == sampler}
	if m := image.FindStringSubmatch(t.object); m != nil {
		p.Image, p.Const = m[1], !writable.MatchString(n.Type.QualType+" "+n.Type.DesugaredQualType)
	}
	if t.pointee != nil {
		t = t.pointee
		p.Space, p.Const = t.space, t.isConst || t.space == Constant
	}
	p.Element = t.element()
	return p
}
