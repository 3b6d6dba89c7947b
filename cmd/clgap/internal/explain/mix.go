package explain

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/suite/result"
)

// A kind of instruction is a pattern of mnemonics: PTX's, then AMDGPU's.
type kind struct{ *regexp.Regexp }

func kindOf(pattern string) kind { return kind{regexp.MustCompile(`^(?:` + pattern + `)`)} }

func (k kind) in(mix *result.Instructions) (n int) {
	for mnemonic, count := range mix.ByMnemonic {
		if k.MatchString(mnemonic) {
			n += count
		}
	}
	return n
}

var (
	preciseDivide = kindOf(`(div|rcp)\.r[nzmp]\..*f32|v_div_fixup_f32`)
	roughDivide   = kindOf(`(div|rcp)\.(full|approx)\..*f32|v_rcp_f32`)
	divideFixup   = kindOf(`v_div_fixup_f32`) // each follows a reciprocal that is no divide of its own
	preciseRoot   = kindOf(`sqrt\.r[nzmp]\..*f32`)
	roughRoot     = kindOf(`r?sqrt\.approx\..*f32`)
	anyRoot       = kindOf(`r?sqrt\.|v_(sqrt|rsq)_`)
	call          = kindOf(`call\b|s_swappc|s_call`)
	branch        = kindOf(`bra\b|s_c?branch`)
	choice        = kindOf(`selp\.|v_cndmask`)
	rotate        = kindOf(`shf\.|v_alignbit`)
	barrier       = kindOf(`bar(rier)?\.|s_barrier$|s_barrier_wait`)
	singleMath    = kindOf(`(add|sub|mul|fma|mad)\..*f32|v_(pk_|dual_)?(add|sub|mul|fma|mad|mac)[a-z]*_f32`)
	doubleMath    = kindOf(`(add|sub|mul|fma|mad|div|rcp|r?sqrt)\..*f64|v_\w*_f64`)
	integerMath   = kindOf(`(add|sub|mul|mad|and|or|xor|shl|shr)\..*[bsu](16|32|64)|v_(add|sub|mul|mad|and|or|xor|lsh|ashr|bf)\w*_[biu]\d`)
	globalLoad    = kindOf(`ld\.global\.|(global|flat)_load_`)
	constantLoad  = kindOf(`ld\.const\.`)
	localLoad     = kindOf(`ld\.shared\.|ds_(read|load)`)
)

// counted are the kinds that are reported by their number alone, with a rough cost in simple instructions.
var counted = []struct {
	topic, noun string
	kind        kind
	cost, least int // least is the smallest difference that is told
}{
	{"hardware math", "hardware exp, log, sin and cos", kindOf(`(ex2|lg2|sin|cos|tanh)\.approx|v_(exp|log|sin|cos)_f32`), 20, 1},
	{"integer divides", "integer divides and remainders", kindOf(`(div|rem)\.[su]|v_rcp_iflag`), 20, 1},
	{"generic addresses", "loads and stores through generic pointers", kindOf(`(ld|st)\.(v\d\.)?[bsuf]\d|flat_(load|store)`), 4, 2},
	{"64-bit integers", "64-bit integer operations", kindOf(`(add|sub|mul|mad|and|or|xor|not|neg|shl|shr|min|max|setp|selp)\..*[bsu]64|v_\w*_[biu]64`), 2, 8},
	{"doubles", "double-precision operations", doubleMath, 2, 2},
	{"barriers", "barriers", barrier, 5, 1},
}

// mixes holds both sides' instructions.
type mixes struct {
	*comparison
	own, base *result.Instructions
}

// share is the part of the code that some instructions of a cost stand for.
func (m mixes) share(n, cost int) float64 {
	return math.Abs(float64(n*cost)) / float64(max(m.own.Total, m.base.Total, 1))
}

// mix compares instructions. callsBody says that a kernel of the stock variant is only a call to its body.
func (c *comparison) mix(own, base *result.Instructions, callsBody bool) {
	m := mixes{c, own, base}
	m.precision("divides", preciseDivide, func(x *result.Instructions) int { return max(0, roughDivide.in(x)-divideFixup.in(x)) })
	m.precision("square roots", preciseRoot, roughRoot.in)
	m.calls(callsBody)
	m.selects()
	m.widths("global", globalLoad)
	m.widths("constant", constantLoad)
	m.widths("local", localLoad)
	m.count("private traffic", "loads and stores of private memory", own.ByClass[result.ScratchMemory], base.ByClass[result.ScratchMemory], 10, 1)
	// Where one side is unrolled it has more of everything, which says nothing new.
	if m.unrolling() {
		for _, k := range counted {
			if a, b := k.kind.in(own), k.kind.in(base); min(a, b) == 0 {
				m.count(k.topic, k.noun, a, b, k.cost, k.least)
			}
		}
	} else {
		for _, k := range counted {
			m.count(k.topic, k.noun, k.kind.in(own), k.kind.in(base), k.cost, k.least)
		}
		m.count("local traffic", "loads and stores of local memory", own.ByClass[result.LocalMemory], base.ByClass[result.LocalMemory], 4, 2)
		m.count("float arithmetic", "single-precision adds and multiplies", singleMath.in(own), singleMath.in(base), 1, 8)
	}
	if own.Total != base.Total {
		c.add("size", 0, "%s", c.against(fmt.Sprint(own.Total, " instructions"), base.Total))
	}
}

func (m mixes) count(topic, noun string, own, base, cost, least int) {
	if max(own-base, base-own) >= least && change(own, base) >= 0.25 {
		m.add(topic, m.share(own-base, cost), "%s", m.against(fmt.Sprint(own, " ", noun), base))
	}
}

func (m mixes) precision(topic string, precise kind, rough func(*result.Instructions) int) {
	own, base := precise.in(m.own), precise.in(m.base)
	if own != base && (min(own, base) == 0 || rough(m.own)+rough(m.base) > 0 && (own > base) != (rough(m.own) > rough(m.base))) {
		const both = "%d precise and %d approximate"
		m.add(topic, m.share(own-base, 25), "%s", m.against(fmt.Sprintf(both, own, rough(m.own)), fmt.Sprintf(both, base, rough(m.base))))
	}
}

func (m mixes) calls(callsBody bool) {
	own, base := call.in(m.own), call.in(m.base)
	if own == base {
		return
	}
	text, others := m.against(fmt.Sprint(own, " left standing"), base), own
	if callsBody && own > 0 {
		text, others = text+"; one is from the kernel to its own body, which clang keeps apart", own-1
	}
	m.add("calls", 0.02+0.3*math.Abs(float64(others-base)), "%s", text)
}

// selects tells of a side that computes both ways and chooses, where the other branches.
func (m mixes) selects() {
	own, base := choice.in(m.own), choice.in(m.base)
	ownBranches, baseBranches := branch.in(m.own), branch.in(m.base)
	if max(own-base, base-own) >= 8 && change(own, base) >= 0.5 && change(ownBranches, baseBranches) >= 0.5 && (own > base) != (ownBranches > baseBranches) {
		const both = "%d selects and %d branches"
		m.add("selects", m.share(own-base, 5), "%s; a select computes both ways, where a branch skips one",
			m.against(fmt.Sprintf(both, own, ownBranches), fmt.Sprintf(both, base, baseBranches)))
	}
}

var (
	bits   = regexp.MustCompile(`(?:\.v(\d))?[._][bsuif](\d+)(?:_d16\w*)?$`)
	dwords = regexp.MustCompile(`dword(?:x(\d+))?$`)
)

// width returns the bytes that a load moves.
func width(mnemonic string) int {
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits) // none means one
		return max(n, 1)
	}
	if m := dwords.FindStringSubmatch(mnemonic); m != nil {
		return 4 * number(m[1])
	}
	if m := bits.FindStringSubmatch(mnemonic); m != nil {
		if strings.HasPrefix(mnemonic, "ds_read2") || strings.Contains(mnemonic, "_2addr") {
			m[1] = "2"
		}
		return number(m[1]) * number(m[2]) / 8
	}
	if strings.Contains(mnemonic, "byte") {
		return 1
	}
	return 2 // a short
}

// loads returns the number of loads of a kind, their bytes, and their widths in words.
func loads(k kind, mix *result.Instructions) (n, bytes int, text string) {
	byWidth := map[int]int{}
	for mnemonic, count := range mix.ByMnemonic {
		if k.MatchString(mnemonic) {
			byWidth[width(mnemonic)] += count
			n, bytes = n+count, bytes+count*width(mnemonic)
		}
	}
	var parts []string
	for _, w := range slices.Sorted(maps.Keys(byWidth)) {
		parts = append(parts, fmt.Sprintf("%d of %d B", byWidth[w], w))
	}
	return n, bytes, strings.Join(parts, " and ")
}

func (m mixes) widths(space string, k kind) {
	own, ownBytes, ownText := loads(k, m.own)
	base, baseBytes, baseText := loads(k, m.base)
	if own > 0 && base > 0 && change(ownBytes*base, baseBytes*own) >= 0.25 {
		m.add("load widths", m.share(own-base, 4), "of %s loads, %s", space, m.against(ownText, baseText))
	}
}

// unrolling tells of a side whose code repeats the work: it has half again the
// arithmetic, and twice as much of something that no library or flag rewrites.
func (m mixes) unrolling() bool {
	bytesOf := func(k kind) func(*result.Instructions) int {
		return func(x *result.Instructions) int {
			_, bytes, _ := loads(k, x)
			return bytes
		}
	}
	arithmetic := func(x *result.Instructions) int { return singleMath.in(x) + doubleMath.in(x) + integerMath.in(x) }
	more, less, name, other := m.own, m.base, m.comparison.own, m.comparison.base
	if arithmetic(more) < arithmetic(less) {
		more, less, name, other = less, more, other, name
	}
	var signs []string
	for _, anchor := range []struct {
		noun  string
		count func(*result.Instructions) int
	}{
		{"square roots", anyRoot.in}, {"rotates", rotate.in}, {"barriers", barrier.in},
		{"bytes of global loads", bytesOf(globalLoad)}, {"bytes of local loads", bytesOf(localLoad)},
	} {
		if a, b := anchor.count(more), anchor.count(less); b > 0 && a >= 2*b && a-b >= 3 {
			signs = append(signs, fmt.Sprintf("%d against %d %s", a, b, anchor.noun))
		}
	}
	if len(signs) == 0 || 2*arithmetic(more) < 3*arithmetic(less) {
		return false
	}
	m.add("unrolling", change(arithmetic(more), arithmetic(less)), "%s's code repeats the work more often than %s's, as unrolling or inlining does: %s, %d against %d arithmetic instructions",
		name, other, strings.Join(signs, ", "), arithmetic(more), arithmetic(less))
	return true
}
