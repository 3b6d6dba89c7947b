// Package document reads TOML into a tree that keeps every key's line and
// order, so that an error can say where it is.
package document

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/clgap/clgap/internal/text"
)

type node struct {
	line     int
	key      string
	content  any              // int64, float64, bool, string, or one of the markers below
	children []*node          // of a table or a list, in file order
	byKey    map[string]*node // of a table
}

type (
	table struct{}
	list  struct{}
	date  struct{}
)

// Parse returns the top-level table of a file, in any encoding that
// text.Decode reads. Errors call it file.
func Parse(file string, content []byte) (Value, error) {
	clean, err := text.Decode(content)
	if err != nil {
		return Value{}, fmt.Errorf("%s: %w", file, err)
	}
	if err := checkLimits(file, clean); err != nil {
		return Value{}, err
	}
	// The decoder enforces TOML's rules, which the bare parser leaves to its caller.
	if err := toml.Unmarshal(clean, new(map[string]any)); err != nil {
		return Value{}, syntaxError(file, clean, err)
	}
	var b builder
	for offset, c := range clean {
		if c == '\n' {
			b.newlines = append(b.newlines, uint32(offset))
		}
	}
	root := &node{content: table{}}
	current := root
	var parser unstable.Parser
	parser.Reset(clean)
	for parser.NextExpression() {
		switch e := parser.Expression(); e.Kind {
		case unstable.KeyValue:
			b.assign(current, e)
		case unstable.Table:
			current, _ = b.descend(root, e)
		case unstable.ArrayTable:
			tables, line := b.descend(root, e)
			current = &node{line: line, content: table{}}
			tables.content, tables.children = list{}, append(tables.children, current)
		}
	}
	if err := parser.Error(); err != nil {
		return Value{}, syntaxError(file, clean, err)
	}
	return Value{source: &source{file: file}, node: root}, nil
}

// A builder turns the parser's nodes, known to be valid TOML, into a tree.
type builder struct{ newlines []uint32 }

func (b *builder) line(n *unstable.Node) int {
	before, _ := slices.BinarySearch(b.newlines, n.Raw.Offset)
	return before + 1
}

// descend follows e's dotted key from n, making the tables that are missing.
// It returns the last one and the key's line.
func (b *builder) descend(n *node, e *unstable.Node) (*node, int) {
	line := 0
	for parts := e.Key(); parts.Next(); {
		if n.content == (list{}) {
			n = n.children[len(n.children)-1]
		}
		key := string(parts.Node().Data)
		line = b.line(parts.Node())
		next := n.byKey[key]
		if next == nil {
			next = &node{line: line, key: key, content: table{}}
			if n.byKey == nil {
				n.byKey = map[string]*node{}
			}
			n.children, n.byKey[key] = append(n.children, next), next
		}
		n = next
	}
	return n, line
}

func (b *builder) assign(parent *node, keyValue *unstable.Node) {
	n, _ := b.descend(parent, keyValue)
	b.fill(n, keyValue.Value())
}

func (b *builder) fill(n *node, value *unstable.Node) {
	text := string(value.Data)
	switch value.Kind {
	case unstable.InlineTable:
		n.content = table{}
		for pairs := value.Children(); pairs.Next(); {
			b.assign(n, pairs.Node())
		}
	case unstable.Array:
		n.content = list{}
		for items := value.Children(); items.Next(); {
			item := &node{line: b.itemLine(items.Node(), n.line)}
			b.fill(item, items.Node())
			n.children = append(n.children, item)
		}
	case unstable.String:
		n.content = text
	case unstable.Bool:
		n.content = text == "true"
	case unstable.Integer:
		n.content, _ = strconv.ParseInt(text, 0, 64)
	case unstable.Float:
		n.content, _ = strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
		if strings.HasSuffix(text, "nan") { // ParseFloat refuses a signed one
			n.content = math.NaN()
		}
	default:
		n.content = date{}
	}
}

// itemLine returns the line of a list's item. The parser gives a nested list
// no position, so it takes its first item's, or else the enclosing list's.
func (b *builder) itemLine(item *unstable.Node, enclosing int) int {
	for item != nil && item.Kind == unstable.Array {
		item = item.Child()
	}
	if item == nil {
		return enclosing
	}
	return b.line(item)
}
