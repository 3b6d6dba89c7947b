package suitefile

import (
	"fmt"

	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

// atMost returns values if there are no more than most. Otherwise it records
// an error at the first one too many, and returns none.
func atMost(most int, values []document.Value, what, remedy string) []document.Value {
	if len(values) <= most {
		return values
	}
	values[most].Failf("there are %d %s, and the limit is %d; %s", len(values), what, most, remedy)
	return nil
}

// arguments returns the items of a list of arguments.
func arguments(list document.Value) []document.Value {
	return atMost(limit.Arguments, list.Items(), "arguments", "pass a struct or a buffer instead")
}

// checkCaseSize bounds the buffers of c together.
func checkCaseSize(c *spec.Case) error {
	var total limit.Bytes
	for _, buffer := range c.Buffers {
		total += limit.Bytes(buffer.Size())
	}
	if total > limit.Case {
		size, most := limit.Apart(total, limit.Case)
		return fmt.Errorf("%v: kernel %q: its buffers take %v together, and the limit is %v; give smaller counts",
			c.Kernel.Pos, c.Kernel.Name, size, most)
	}
	return nil
}
