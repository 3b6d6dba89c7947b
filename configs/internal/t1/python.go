package t1

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"github.com/clgap/clgap/internal/formula"
)

// A T1 file holds Python: expressions, and lists of them. This file reads the part of it that such files use.

// floorMark stands between two divisions where the text has //, which expr's parser lacks.
const floorMark = "clgap_floor"

var (
	pythonWords = regexp.MustCompile(`\b(True|False|math\.|np\.)`)
	ourWords    = map[string]string{"True": "true", "False": "false"}
)

// A translator turns Python's expressions into those of a suite.
type translator struct {
	problem []any            // ProblemSize
	params  map[string][]any // their values
}

// Visit implements ast.Visitor.
func (t translator) Visit(node *ast.Node) {
	var known any
	switch n := (*node).(type) {
	case *ast.BinaryNode:
		if inner, ok := n.Left.(*ast.BinaryNode); ok && inner.Right.String() == floorMark {
			quotient := &ast.BinaryNode{Operator: "/", Left: inner.Left, Right: n.Right}
			*node = &ast.BuiltinNode{Name: "floor", Arguments: []ast.Node{quotient}}
		} else if n.Operator == "%" && t.mayBeNegative(n) { // Python's has the sign of its right side
			known = fmt.Sprintf("((%s) + (%s)) %% (%[2]s)", n, n.Right)
		}
	case *ast.MemberNode:
		if i, ok := n.Property.(*ast.IntegerNode); ok && n.Node.String() == "ProblemSize" && i.Value < len(t.problem) {
			known = t.problem[i.Value]
		}
	case *ast.BuiltinNode:
		if len(n.Arguments) != 1 {
			return
		}
		switch x := n.Arguments[0]; {
		case n.Name == "int" && t.mayBeNegative(x):
			known = fmt.Sprintf("(%s) < 0 ? ceil(%[1]s) : floor(%[1]s)", x)
		case n.Name == "int":
			n.Name = "floor"
		case (n.Name == "max" || n.Name == "min") && t.params[x.String()] != nil: // over all of a param's values
			all := texts(t.params[x.String()])
			// Else it stays as it is.
			known, _ = formula.Eval(n.Name+"("+all[0]+", "+strings.Join(all, ", ")+")", nil, nil)
		}
	}
	if tree, err := parser.Parse(fmt.Sprint(known)); known != nil && err == nil {
		*node = tree.Node
	}
}

// mayBeNegative reports whether an expression has a minus, a param with a negative value, or any other name.
func (t translator) mayBeNegative(n ast.Node) bool {
	return strings.Contains(n.String(), "-") || ast.Find(n, func(part ast.Node) bool {
		name, ok := part.(*ast.IdentifierNode)
		return ok && (t.params[name.Value] == nil || strings.Contains(fmt.Sprint(t.params[name.Value]), "-"))
	}) != nil
}

func texts(values []any) (all []string) {
	for _, value := range values {
		all = append(all, formula.Format(value))
	}
	return all
}

func (t translator) expression(python string) (string, error) {
	text := pythonWords.ReplaceAllStringFunc(python, func(word string) string { return ourWords[word] })
	tree, err := parser.Parse(strings.ReplaceAll(text, "//", "/"+floorMark+"/"))
	if err != nil {
		return "", fmt.Errorf("clgap cannot read the Python %q; write it with arithmetic, comparisons, and, or "+
			"and not", python)
	}
	ast.Walk(&tree.Node, t)
	return tree.Node.String(), nil
}

// bound holds the names of a comprehension.
type bound map[string]any

func (b bound) Lookup(name string) (any, error) { return b[name], nil }

func (t translator) value(python string, names bound) (any, error) {
	text, err := t.expression(python)
	if err != nil {
		return nil, err
	}
	f, err := formula.Compile(text, slices.Collect(maps.Keys(names)))
	if err != nil {
		return nil, fmt.Errorf("in %q: %w", python, err)
	}
	return f.Eval(names)
}

// split cuts a text at each separator that is within no brackets and no quotes.
func split(text string, separator byte) (parts []string) {
	depth, start, quote := 0, 0, byte(0)
	for i := range len(text) {
		switch c := text[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == separator && depth == 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return slices.DeleteFunc(append(parts, text[start:]),
		func(part string) bool { return strings.TrimSpace(part) == "" })
}

var (
	call          = regexp.MustCompile(`^(list|range)\((.*)\)$`)
	comprehension = regexp.MustCompile(`^\[(.+?)\sfor\s+(\w+)\s+in\s(.+?)(?:\sif\s(.+))?\]$`)
	listed        = regexp.MustCompile(`^[\[(](.*)[\])]$`)
)

// mostValues bounds a range.
const mostValues = 100_000

// list evaluates a sum of lists, ranges and comprehensions.
func (t translator) list(python string) (values []any, _ error) {
	for _, part := range split(strings.ReplaceAll(python, "\n", " "), '+') {
		more, err := t.term(strings.TrimSpace(part))
		if err != nil {
			return nil, err
		}
		values = append(values, more...)
	}
	return values, nil
}

func (t translator) term(python string) (values []any, err error) {
	if m := comprehension.FindStringSubmatch(python); m != nil {
		return t.comprehend(m[1], m[2], m[3], cmp.Or(m[4], "True"))
	}
	function, items := "", listed.ReplaceAllString(python, "$1")
	if m := call.FindStringSubmatch(python); m != nil && m[1] == "list" {
		return t.list(m[2])
	} else if m != nil {
		function, items = m[1], m[2]
	}
	for _, item := range split(items, ',') {
		value, err := t.value(item, nil)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	if function == "range" {
		return counted(python, values)
	}
	return values, nil
}

func (t translator) comprehend(element, name, over, condition string) (values []any, _ error) {
	items, err := t.list(over)
	for i := 0; i < len(items) && err == nil; i++ {
		var value any
		if value, err = t.value(condition, bound{name: items[i]}); value == true {
			value, err = t.value(element, bound{name: items[i]})
			values = append(values, value)
		} else if err == nil && value != false {
			err = fmt.Errorf("%q is neither true nor false; compare it with something", condition)
		}
	}
	return values, err
}

// counted returns the values of a range with some arguments.
func counted(python string, arguments []any) (values []any, _ error) {
	if len(arguments) == 1 {
		arguments = append([]any{int64(0)}, arguments...)
	}
	bounds := []int64{0, 0, 1}
	for i, argument := range arguments {
		n, whole := formula.Whole(argument)
		if !whole || i >= len(bounds) || i == 2 && n == 0 {
			return nil, fmt.Errorf("%s needs one to three whole numbers, and a step that is not 0", python)
		}
		bounds[i] = n
	}
	for n, end, step := bounds[0], bounds[1], bounds[2]; step > 0 && n < end || step < 0 && n > end; n += step {
		if values = append(values, n); len(values) > mostValues {
			return nil, fmt.Errorf("%s has over %d values; give fewer", python, mostValues)
		}
	}
	return values, nil
}
