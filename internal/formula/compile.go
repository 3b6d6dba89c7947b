// Package formula evaluates the expressions of a suite file.
//
// The syntax is expr's, and its parser reads it. The arithmetic is done here,
// because expr's wraps on overflow, divides by zero without complaint and has
// no remainder of a quotient. Values are int64, float64, bool or string.
package formula

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/text"
	"github.com/clgap/clgap/internal/wording"
)

// A Scope gives names their values.
type Scope interface {
	Lookup(name string) (any, error)
}

// A Formula is a compiled expression. It is safe for concurrent use.
type Formula struct {
	Uses []string // the names in it
	root evaluator
}

type evaluator func(Scope) (any, error)

// Eval returns the formula's value. An error from scope is returned as it is.
func (f *Formula) Eval(scope Scope) (any, error) { return f.root(scope) }

func constant(value any) evaluator { return func(Scope) (any, error) { return value, nil } }

// foreign lists syntax from other languages that the expr parser rejects or misreads. For example, expr
// reads "n // 2" as n followed by a comment.
var foreign = []struct{ operator, remedy string }{
	{"//", "write floor(a / b)"},
	{"/*", "put comments outside the quotes"},
	{"<<", "write a * 2 ** b"},
	{">>", "write floor(a / 2 ** b)"},
	{"^", "write ** for a power"},
}

// Compile checks text, which may use the given names.
func Compile(text string, names []string) (*Formula, error) {
	if len(text) > limit.ExpressionLength {
		return nil, fmt.Errorf("the expression has %d characters, and the limit is %d; give parts of it names in vars",
			len(text), limit.ExpressionLength)
	}
	for _, f := range foreign {
		if strings.Contains(text, f.operator) {
			return nil, fmt.Errorf("there is no %s operator; %s", f.operator, f.remedy)
		}
	}
	tree, err := parser.Parse(text)
	if located, ok := errors.AsType[*file.Error](err); ok {
		if strings.Contains(located.Message, "out of range") {
			return nil, errOverflow
		}
		return nil, fmt.Errorf("%s at column %d; %s", located.Message, located.Column+1, syntaxRemedy(text))
	} else if err != nil {
		return nil, err
	}
	c := compiler{names: names}
	root := c.compile(tree.Node)
	if c.err != nil {
		return nil, c.err
	}
	return &Formula{Uses: c.uses, root: root}, nil
}

var (
	commaInNumber = regexp.MustCompile(`\d,\d`)
	groupedNumber = regexp.MustCompile(`\d[ ']\d{3}`)
	withUnit      = regexp.MustCompile(`\d ?([kKMG]i?B?|[fuUlL])\b`)
)

// syntaxRemedy guesses why the parser refused expression.
func syntaxRemedy(expression string) string {
	switch hint := text.Typographic(expression); {
	case hint != "":
		return hint
	case commaInNumber.MatchString(expression), groupedNumber.MatchString(expression):
		return "a number takes a decimal point, not a comma, and only _ between thousands: 0.5, 1_000"
	case withUnit.MatchString(expression):
		return `a number takes no unit or suffix; write it out, or as in "4 * 2 ** 20"`
	}
	return `write an expression such as "2 * (n + 1)"`
}

type compiler struct {
	depth       int
	names, uses []string
	err         error // the first
}

func (c *compiler) failf(format string, args ...any) evaluator {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
	return nil
}

func (c *compiler) compile(node ast.Node) evaluator {
	c.depth++
	defer func() { c.depth-- }()
	if c.depth > limit.ExpressionDepth {
		c.failf("operations are nested more than %d deep; give parts of the expression names in vars",
			limit.ExpressionDepth)
	}
	if c.err != nil {
		return nil
	}
	switch n := node.(type) {
	case *ast.IntegerNode:
		return constant(int64(n.Value))
	case *ast.FloatNode:
		return constant(n.Value)
	case *ast.BoolNode:
		return constant(n.Value)
	case *ast.StringNode:
		return constant(n.Value)
	case *ast.IdentifierNode:
		return c.name(n.Value)
	case *ast.UnaryNode:
		if n.Operator == "!" || n.Operator == "not" {
			return choose(c.compile(n.Node), constant(false), constant(true))
		}
		return c.apply(signs[n.Operator], n.Node)
	case *ast.BinaryNode:
		if e, ok := c.binary(n); ok {
			return e
		}
	case *ast.ConditionalNode:
		return choose(c.compile(n.Cond), c.compile(n.Exp1), c.compile(n.Exp2))
	case *ast.BuiltinNode:
		return c.call(n.Name, n.Arguments)
	case *ast.CallNode:
		return c.call(n.Callee.String(), n.Arguments)
	}
	return c.failf("%s is not supported; use arithmetic, comparisons, logic and functions", node)
}

func (c *compiler) name(name string) evaluator {
	switch {
	case len(c.names) == 0:
		return c.failf("unknown name %q; define it in vars or params", name)
	case !slices.Contains(c.names, name):
		return c.failf("unknown name %q; %s", name, wording.Remedy(name, c.names))
	}
	c.uses = append(c.uses, name)
	return func(s Scope) (any, error) { return s.Lookup(name) }
}

func (c *compiler) binary(n *ast.BinaryNode) (evaluator, bool) {
	truth := func(n ast.Node) evaluator { return choose(c.compile(n), constant(true), constant(false)) }
	switch n.Operator {
	case "&&", "and":
		return choose(c.compile(n.Left), truth(n.Right), constant(false)), true
	case "||", "or":
		return choose(c.compile(n.Left), constant(true), truth(n.Right)), true
	case "in":
		if set, ok := n.Right.(*ast.ArrayNode); ok {
			return c.apply(member, append([]ast.Node{n.Left}, set.Nodes...)...), true
		}
	}
	if op, ok := operators[n.Operator]; ok {
		return c.apply(op, n.Left, n.Right), true
	}
	return nil, false
}

func (c *compiler) call(name string, args []ast.Node) evaluator {
	var known []string
	for _, f := range functions {
		known = append(known, f.name)
		if f.name != name {
			continue
		}
		if len(args) < f.arity || len(args) > f.arity && !f.variadic {
			return c.failf("wrong number of arguments; write %s", f.usage)
		}
		return c.apply(numeric(f.do), args...)
	}
	return c.failf("unknown function %q; %s", name, wording.Remedy(name, known))
}

// apply evaluates every operand and then op.
func (c *compiler) apply(op operation, nodes ...ast.Node) evaluator {
	operands := make([]evaluator, len(nodes))
	for i, n := range nodes {
		operands[i] = c.compile(n)
	}
	return func(s Scope) (any, error) {
		values := make([]any, len(operands))
		for i, operand := range operands {
			var err error
			if values[i], err = operand(s); err != nil {
				return nil, err
			}
		}
		return op(values)
	}
}

// choose evaluates only the branch that condition picks.
func choose(condition, yes, no evaluator) evaluator {
	return func(s Scope) (any, error) {
		value, err := condition(s)
		if err != nil {
			return nil, err
		}
		holds, err := truthOf(value)
		if err != nil {
			return nil, err
		}
		if holds {
			return yes(s)
		}
		return no(s)
	}
}

// compiled holds each formula that Eval has met, by its text.
var compiled sync.Map

// Eval returns the value of text, which Compile has found to use the given names.
func Eval(text string, uses []string, scope Scope) (any, error) {
	f, known := compiled.Load(text)
	if !known {
		var err error
		if f, err = Compile(text, uses); err != nil {
			return nil, err
		}
		compiled.Store(text, f)
	}
	return f.(*Formula).Eval(scope)
}
