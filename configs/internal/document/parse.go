// Package document reads TOML into a tree that keeps every key's line and
// order, so that an error can say where it is.
package document

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

type node struct {
	line     int
	key      string
	content  any     // int64, float64, bool, string, or one of the markers below
	children []*node // of a table or a list, in file order
}

type (
	table struct{}
	list  struct{}
	date  struct{}
)

func (n *node) child(key string) *node {
	for _, c := range n.children {
		if c.key == key {
			return c
		}
	}
	return nil
}

// Parse returns the top-level table of text. Errors call the text file.
func Parse(file string, text []byte) (Value, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	// The decoder enforces TOML's rules, which the bare parser leaves to its caller.
	if err := toml.Unmarshal(text, new(map[string]any)); err != nil {
		return Value{}, syntaxError(file, err)
	}
	var b builder
	for offset, c := range text {
		if c == '\n' {
			b.newlines = append(b.newlines, uint32(offset))
		}
	}
	root := &node{content: table{}}
	current := root
	var parser unstable.Parser
	parser.Reset(text)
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
		return Value{}, syntaxError(file, err)
	}
	return Value{source: &source{file: file}, node: root}, nil
}

func syntaxError(file string, err error) error {
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := located.Position()
		file = fmt.Sprintf("%s:%d", file, line)
	}
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if strings.Contains(message, "too large") || strings.Contains(message, "out of range") {
		message += `; write a large integer as a string, such as "0xffffffffffffffff"`
	}
	return fmt.Errorf("%s: not valid TOML: %s", file, message)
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
		next := n.child(key)
		if next == nil {
			next = &node{line: line, key: key, content: table{}}
			n.children = append(n.children, next)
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
