package explain

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/suite/result"
)

// A Difference is one way in which the two binaries differ. It is no proven cause.
type Difference struct {
	Topic string `json:"topic"`
	Text  string `json:"text"`

	// weight orders differences. It is a rule of thumb, in about the share of the code's cost that is at stake.
	weight float64
}

// A comparison gathers the differences between the stock variant and its baseline.
type comparison struct {
	own, base string // the compilers' names
	found     []Difference
}

func (c *comparison) add(topic string, weight float64, format string, args ...any) {
	c.found = append(c.found, Difference{topic, fmt.Sprintf(format, args...), weight})
}

func (c *comparison) against(own, base any) string {
	return fmt.Sprintf("%s has %v, %s %v", c.own, own, c.base, base)
}

func (e *Explanation) compare() {
	c := &comparison{own: e.Stock.Compiler, base: e.Baseline.Compiler}
	if c.own == c.base {
		c.own, c.base = "the variant", "the baseline"
	}
	own, base := e.Stock.Resources, e.Baseline.Resources
	switch {
	case e.Stock.record == e.Baseline.record:
		e.note("%s is the baseline, so there is no other binary to compare it with", e.Stock.Compiler)
	case e.Stock.SHA256 == "" || e.Baseline.SHA256 == "":
		e.note("One side has no binary, so there is nothing to compare")
	case e.Stock.SHA256 == e.Baseline.SHA256:
		e.note("Both binaries have the same bytes")
	case own != nil && base != nil:
		c.resources(own, base)
		if own.Instructions == nil || base.Instructions == nil {
			e.note("The instructions of the timed kernel could not be counted")
			break
		}
		c.mix(own.Instructions, base.Instructions, bodyCall.Match(e.Stock.listing))
		if e.Stock.kind == ".ptx" {
			e.note("The instructions are PTX, which NVIDIA's assembler still inlines, unrolls and rewrites")
		}
	case e.Stock.kind == ".ll":
		e.note("The driver makes the machine code of both sides and does not show it, so only the IR of %s is described", c.own)
		c.describeIR(string(e.Stock.listing))
	default:
		e.note("The binaries tell no registers or instructions")
	}
	slices.SortStableFunc(c.found, func(a, b Difference) int { return cmp.Compare(b.weight, a.weight) })
	e.Differences = append(e.Differences, c.found...)
}

func (c *comparison) resources(own, base *result.Resources) {
	for _, f := range []struct {
		topic, unit string
		own, base   *int
		weight      float64 // if one side has none
	}{
		{"spills", "spilled registers", own.Spills, base.Spills, 2},
		{"occupancy", "waves per SIMD", own.Occupancy, base.Occupancy, 1.5},
		{"registers", "registers per work-item", own.Registers, base.Registers, 0.4},
		{"private memory", "bytes per work-item", own.ScratchBytes, base.ScratchBytes, 0.05},
		{"local memory", "bytes per group", own.LocalBytes, base.LocalBytes, 0.2},
	} {
		if f.own != nil && f.base != nil && *f.own != *f.base {
			c.add(f.topic, f.weight*change(*f.own, *f.base), "%s", c.against(fmt.Sprint(*f.own, " ", f.unit), *f.base))
		}
	}
}

// change is 0 for equal counts, and 1 where one is 0.
func change(a, b int) float64 { return math.Abs(float64(a-b)) / float64(max(a, b, 1)) }

var (
	bodyCall = regexp.MustCompile(`\bcall(\.uni)?\s+__clang_ocl_kern_imp_`)
	irCall   = regexp.MustCompile(`(?m)^\s.*\bcall\b[^@\n]*@(?:_Z(\d+))?([\w.]+)\(`)
	irLine   = regexp.MustCompile(`(?m)^  (?:%\S+ = )?(?:tail )?([a-z]+) (.*)`)
)

// describeIR says what stands in a module that the driver goes on to compile.
func (c *comparison) describeIR(ir string) {
	calls := map[string]int{}
	for _, m := range irCall.FindAllStringSubmatch(ir, -1) {
		name, length := m[2], 0
		if _, err := fmt.Sscan(m[1], &length); err == nil && length <= len(name) {
			name = name[:length]
		}
		if !strings.HasPrefix(name, "llvm.") && !strings.HasPrefix(name, "get_") {
			calls[name]++
		}
	}
	var names []string
	for _, name := range slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(calls))), func(a, b string) int { return calls[b] - calls[a] }) {
		names = append(names, fmt.Sprintf("%s (%d)", name, calls[name]))
	}
	if len(names) > 6 {
		names = append(names[:5], fmt.Sprintf("%d more", len(names)-5))
	}
	if len(names) > 0 {
		c.add("calls", 0, "%s leaves these to the driver: %s", c.own, strings.Join(names, ", "))
	}
	count, vectors, lines := map[string]int{}, 0, irLine.FindAllStringSubmatch(ir, -1)
	for _, m := range lines {
		if count[m[1]]++; m[1] == "load" && strings.HasPrefix(m[2], "<") {
			vectors++
		}
	}
	c.add("IR", 0, "%s's module has %d instructions; loads %d (of vectors %d), stores %d, branches %d, float divides %d, private variables in memory %d",
		c.own, len(lines), count["load"], vectors, count["store"], count["br"], count["fdiv"], count["alloca"])
}
