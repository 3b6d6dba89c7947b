package explain

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/result"
)

// countOf returns how many instructions of a mix do an operation.
func countOf(operation spec.Operation, mix *result.Instructions) int {
	n, _, _ := loads(operation, mix)
	return n
}

// counter returns countOf for one operation.
func counter(operation spec.Operation) func(*result.Instructions) int {
	return func(mix *result.Instructions) int { return countOf(operation, mix) }
}

// counted are the kinds that are reported by their number alone, with a rough cost in simple instructions.
var counted = []struct {
	topic, noun string
	kind        spec.Operation
	cost, least int // least is the smallest difference that is reported
}{
	{"hardware math", "hardware exp, log, sin and cos", spec.HardwareMath, 20, 1},
	{"integer divides", "integer divides and remainders", spec.IntegerDivide, 20, 1},
	{"generic addresses", "loads and stores through generic pointers", spec.GenericAccess, 4, 2},
	{"64-bit integers", "64-bit integer operations", spec.WideInteger, 2, 8},
	{"doubles", "double-precision operations", spec.DoubleMath, 2, 2},
	{"barriers", "barriers", spec.Barrier, 5, 1},
}

// mixes holds both sides' instructions.
type mixes struct {
	*comparison
	own, base *result.Instructions
}

// share estimates the fraction of the code's cost that n instructions of the given cost make up.
func (m mixes) share(n, cost int) float64 {
	return math.Abs(float64(n*cost)) / float64(max(m.own.Total, m.base.Total, 1))
}

// mix compares instructions. callsBody says that a kernel of the stock variant is only a call to its body.
func (c *comparison) mix(own, base *result.Instructions, callsBody bool) {
	m := mixes{c, own, base}
	m.precision("divides", spec.PreciseDivide, func(x *result.Instructions) int {
		return max(0, countOf(spec.RoughDivide, x)-countOf(spec.DivideFixup, x))
	})
	m.precision("square roots", spec.PreciseRoot, counter(spec.RoughRoot))
	m.calls(callsBody)
	m.selects()
	m.widths("global", spec.GlobalLoad)
	m.widths("constant", spec.ConstantLoad)
	m.widths("local", spec.LocalLoad)
	m.count("private traffic", "loads and stores of private memory",
		own.ByClass[result.ScratchMemory], base.ByClass[result.ScratchMemory], 10, 1)
	// An unrolled side has more of everything, so then only what one side lacks entirely is reported.
	unrolled := m.unrolling()
	for _, k := range counted {
		if a, b := countOf(k.kind, own), countOf(k.kind, base); !unrolled || min(a, b) == 0 {
			m.count(k.topic, k.noun, a, b, k.cost, k.least)
		}
	}
	if !unrolled {
		m.count("local traffic", "loads and stores of local memory",
			own.ByClass[result.LocalMemory], base.ByClass[result.LocalMemory], 4, 2)
		m.count("float arithmetic", "single-precision adds and multiplies",
			countOf(spec.SingleMath, own), countOf(spec.SingleMath, base), 1, 8)
	}
	if own.Total != base.Total {
		c.add("size", 0, "%s", c.against(fmt.Sprint(own.Total, " instructions"), base.Total))
	}
}

func (m mixes) count(topic, noun string, own, base, cost, least int) {
	if max(own-base, base-own) >= least && relDiff(own, base) >= 0.25 {
		m.add(topic, m.share(own-base, cost), "%s", m.against(fmt.Sprint(own, " ", noun), base))
	}
}

func (m mixes) precision(topic string, precise spec.Operation, rough func(*result.Instructions) int) {
	own, base := countOf(precise, m.own), countOf(precise, m.base)
	ownRough, baseRough := rough(m.own), rough(m.base)
	if own != base && (min(own, base) == 0 || ownRough+baseRough > 0 && (own > base) != (ownRough > baseRough)) {
		const both = "%d precise and %d approximate"
		m.add(topic, m.share(own-base, 25), "%s",
			m.against(fmt.Sprintf(both, own, ownRough), fmt.Sprintf(both, base, baseRough)))
	}
}

func (m mixes) calls(callsBody bool) {
	own, base := countOf(spec.Call, m.own), countOf(spec.Call, m.base)
	if own == base {
		return
	}
	text, others := m.against(fmt.Sprint(own, " left standing"), base), own
	if callsBody && own > 0 {
		text, others = text+"; one is from the kernel to its own body, which clang keeps apart", own-1
	}
	m.add("calls", 0.02+0.3*math.Abs(float64(others-base)), "%s", text)
}

// selects records a difference if one side uses selects where the other uses branches.
func (m mixes) selects() {
	own, base := countOf(spec.Select, m.own), countOf(spec.Select, m.base)
	ownBranches, baseBranches := countOf(spec.Branch, m.own), countOf(spec.Branch, m.base)
	if max(own-base, base-own) >= 8 && relDiff(own, base) >= 0.5 && relDiff(ownBranches, baseBranches) >= 0.5 &&
		(own > base) != (ownBranches > baseBranches) {
		const both = "%d selects and %d branches"
		m.add("selects", m.share(own-base, 5), "%s; a select computes both ways, where a branch skips one",
			m.against(fmt.Sprintf(both, own, ownBranches), fmt.Sprintf(both, base, baseBranches)))
	}
}

// loads returns the number of loads of a kind, their total bytes, and a text that lists their widths.
func loads(k spec.Operation, mix *result.Instructions) (n, bytes int, text string) {
	byWidth := map[int]int{}
	for mnemonic, count := range mix.ByMnemonic {
		if operations, width := runners.Classify(mnemonic); slices.Contains(operations, k) {
			byWidth[width] += count
			n, bytes = n+count, bytes+count*width
		}
	}
	var parts []string
	for _, w := range slices.Sorted(maps.Keys(byWidth)) {
		parts = append(parts, fmt.Sprintf("%d of %d B", byWidth[w], w))
	}
	return n, bytes, strings.Join(parts, " and ")
}

func (m mixes) widths(space string, k spec.Operation) {
	own, ownBytes, ownText := loads(k, m.own)
	base, baseBytes, baseText := loads(k, m.base)
	if own > 0 && base > 0 && relDiff(ownBytes*base, baseBytes*own) >= 0.25 {
		m.add("load widths", m.share(own-base, 4), "of %s loads, %s", space, m.against(ownText, baseText))
	}
}

// unrolling reports whether one side looks unrolled, and records that as a difference. Such a side has
// 1.5 times the arithmetic, and twice as many of some operation that no library or flag rewrites.
func (m mixes) unrolling() bool {
	bytesOf := func(k spec.Operation) func(*result.Instructions) int {
		return func(x *result.Instructions) int {
			_, bytes, _ := loads(k, x)
			return bytes
		}
	}
	arithmetic := func(x *result.Instructions) int {
		return countOf(spec.SingleMath, x) + countOf(spec.DoubleMath, x) + countOf(spec.IntegerMath, x)
	}
	more, less, name, other := m.own, m.base, m.comparison.own, m.comparison.base
	if arithmetic(more) < arithmetic(less) {
		more, less, name, other = less, more, other, name
	}
	var signs []string
	for _, sign := range []struct {
		noun  string
		count func(*result.Instructions) int
	}{
		{"square roots", counter(spec.AnyRoot)}, {"rotates", counter(spec.Rotate)},
		{"barriers", counter(spec.Barrier)},
		{"bytes of global loads", bytesOf(spec.GlobalLoad)}, {"bytes of local loads", bytesOf(spec.LocalLoad)},
	} {
		if a, b := sign.count(more), sign.count(less); b > 0 && a >= 2*b && a-b >= 3 {
			signs = append(signs, fmt.Sprintf("%d against %d %s", a, b, sign.noun))
		}
	}
	if len(signs) == 0 || 2*arithmetic(more) < 3*arithmetic(less) {
		return false
	}
	m.add("unrolling", relDiff(arithmetic(more), arithmetic(less)),
		"%s's code repeats the work more often than %s's, as unrolling or inlining does: "+
			"%s, %d against %d arithmetic instructions",
		name, other, strings.Join(signs, ", "), arithmetic(more), arithmetic(less))
	return true
}
