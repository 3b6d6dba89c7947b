package explain

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/clgap/clgap/suite/result"
)

// A Difference is one way in which the two binaries differ. It is no proven cause.
type Difference struct {
	Topic string `json:"topic"`
	Text  string `json:"text"`

	// weight orders the differences. It is a rough estimate of the share of the code's cost that is affected.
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
		if e.Stock.kind == ".ptx" && e.Stock.record.Language != "" {
			e.note("With the CUDA toolkit's nvdisasm installed, the machine code would be compared")
		}
	case e.Stock.kind == ".ll":
		e.note("The driver makes the machine code of both sides and does not show it, "+
			"so only the IR of %s is described", c.own)
		c.describeIR(string(e.Stock.listing), e.Kernel)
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
		weight      float64 // of the largest difference, where one side has zero
	}{
		{"spills", "spilled registers", own.Spills, base.Spills, 2},
		{"occupancy", "waves per SIMD", own.Occupancy, base.Occupancy, 1.5},
		{"registers", "registers per work-item", own.Registers, base.Registers, 0.4},
		{"private memory", "bytes per work-item", own.ScratchBytes, base.ScratchBytes, 0.05},
		{"local memory", "bytes per group", own.LocalBytes, base.LocalBytes, 0.2},
	} {
		if f.own != nil && f.base != nil && *f.own != *f.base {
			text := c.against(fmt.Sprint(*f.own, " ", f.unit), *f.base)
			c.add(f.topic, f.weight*relDiff(*f.own, *f.base), "%s", text)
		}
	}
}

// relDiff is 0 for equal counts, and 1 where one is 0.
func relDiff(a, b int) float64 { return math.Abs(float64(a-b)) / float64(max(a, b, 1)) }

var bodyCall = regexp.MustCompile(`\bcall(\.uni)?\s+__clang_ocl_kern_imp_`)
