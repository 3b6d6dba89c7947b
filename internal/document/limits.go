package document

import (
	"fmt"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/clgap/clgap/internal/limit"
)

// checkLimits refuses content that would keep the decoder busy. It leaves
// faults of syntax to the decoder, which stops at the same place.
func checkLimits(file string, content []byte) error {
	c := limitChecker{file: file}
	c.parser.Reset(content)
	header := 0
	for c.err == nil && c.parser.NextExpression() {
		if e := c.parser.Expression(); e.Kind == unstable.KeyValue {
			c.value(e, header)
		} else {
			header = c.key(e, 0)
		}
	}
	return c.err
}

// A limitChecker counts keys and nesting depth, and keeps the error for the first limit that is exceeded.
type limitChecker struct {
	file   string
	parser unstable.Parser
	keys   int
	last   unstable.Range // the latest key
	err    error
}

func (c *limitChecker) failf(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("%s:%d: %s", c.file, c.parser.Shape(c.last).Start.Line, fmt.Sprintf(format, args...))
	}
}

// key returns the depth after e's dotted key.
func (c *limitChecker) key(e *unstable.Node, depth int) int {
	for parts := e.Key(); parts.Next(); {
		c.last = parts.Node().Raw
		if n := len(parts.Node().Data); n > limit.KeyLength {
			c.failf("a key has %d characters, and the limit is %d; shorten it", n, limit.KeyLength)
		}
		depth = c.deeper(depth)
	}
	if c.keys++; c.keys > limit.Keys {
		c.failf("the file has more than %d keys, which is the limit; split it into several suites", limit.Keys)
	}
	return depth
}

func (c *limitChecker) deeper(depth int) int {
	if depth >= limit.Nesting {
		c.failf("tables and lists are nested more than %d deep, which is the limit; write lists flat", limit.Nesting)
	}
	return depth + 1
}

func (c *limitChecker) value(n *unstable.Node, depth int) {
	switch n.Kind {
	case unstable.KeyValue:
		c.value(n.Value(), c.key(n, depth))
	case unstable.Array, unstable.InlineTable:
		if n.Kind == unstable.Array {
			depth = c.deeper(depth)
		}
		for children := n.Children(); c.err == nil && children.Next(); {
			c.value(children.Node(), depth)
		}
	}
}
