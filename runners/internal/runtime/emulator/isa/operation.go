package isa

import "sync"

// lanes holds one operand for each work-item. Scalar instructions use lane 0.
type lanes [Lanes]uint64

// An alu holds an operation's inputs and outputs as plain values, with no registers or modifiers.
type alu struct {
	src     [3]lanes
	dst     lanes
	exec    uint64
	maskIn  uint64 // a carry or a condition for each lane
	maskOut uint64 // a carry or a comparison's result
	scc     bool
}

// An operation is the arithmetic of a mnemonic, whatever its encoding.
type operation struct {
	dst    kind
	src    [3]kind
	traits traits
	run    func(*alu)
}

type traits uint

const (
	readsMask       traits = 1 << iota // its last operand is VCC or a pair of SGPRs
	readsVCC                           // it reads VCC without naming it
	writesMask                         // it writes VCC or a pair of SGPRs
	writesExec                         // and EXEC too
	accumulates                        // its third source is its destination
	saturates                          // its integer result is exact in 64 bits, so it can be clamped
	keepsHalf                          // its 16-bit result leaves the register's other half alone
	flushes                            // it flushes denormals, whatever the mode
	takesDenormals                     // it reads denormals, whatever the mode
	constantFactor                     // a literal is its second source
	constantSummand                    // a literal is its third source
)

func (o operation) with(t traits) operation {
	o.traits |= t
	return o
}

func (o operation) has(t traits) bool { return o.traits&t != 0 }

// A signature is the kind of a result, then those of the sources.
type signature [4]kind

// custom returns an operation that loops over the lanes itself.
func (s signature) custom(run func(*alu)) operation {
	return operation{dst: s[0], src: [3]kind(s[1:]), run: run}
}

// each returns the operation that applies f in each lane.
func (s signature) each(f func(a, b, c uint64) uint64) operation {
	return s.custom(func(x *alu) {
		for i := range active(x.exec) {
			x.dst[i] = f(x.src[0][i], x.src[1][i], x.src[2][i])
		}
	})
}

// eachMasked is like each, for an operation that reads or writes a bit of a mask.
func (s signature) eachMasked(t traits, f func(a, b, c, in uint64) (uint64, bool)) operation {
	return s.custom(func(x *alu) {
		for i := range active(x.exec) {
			v, out := f(x.src[0][i], x.src[1][i], x.src[2][i], x.maskIn>>i&1)
			x.dst[i] = v
			x.maskOut |= bit(out) << i
		}
	}).with(t)
}

// real is like each, but converts the sources to float64 and rounds the result to its kind.
func (s signature) real(f func(a, b, c float64) float64) operation {
	return s.each(func(a, b, c uint64) uint64 { return s[0].round(f(s[1].value(a), s[2].value(b), s[3].value(c))) })
}

func unary(k kind) signature   { return signature{k, k} }
func dyadic(k kind) signature  { return signature{k, k, k} }
func ternary(k kind) signature { return signature{k, k, k, k} }

// A table holds operations by their mnemonics on gfx942.
type table map[string]operation

// operations returns every operation as AMD's manuals define it.
var operations = sync.OnceValue(func() table {
	t := table{}
	t.addScalar()
	t.addInteger()
	t.addBitwise()
	t.addFloat()
	t.addConversions()
	t.addComparisons()
	return t
})

// renamed maps gfx803's mnemonics to gfx942's, where the same operation has another name.
var renamed = map[string]string{
	"v_add_u32": "v_add_co_u32", "v_sub_u32": "v_sub_co_u32", "v_subrev_u32": "v_subrev_co_u32",
	"v_addc_u32": "v_addc_co_u32", "v_subb_u32": "v_subb_co_u32", "v_subbrev_u32": "v_subbrev_co_u32",
	"v_mad_f16": "v_mad_legacy_f16", "v_mad_u16": "v_mad_legacy_u16", "v_mad_i16": "v_mad_legacy_i16",
	"v_fma_f16": "v_fma_legacy_f16", "v_div_fixup_f16": "v_div_fixup_legacy_f16",
}

// operation returns the operation of a mnemonic, or refuses the instruction.
func (d *decoder) operation(name string) operation {
	if other, ok := renamed[name]; ok && d.processor == GFX803 {
		name = other
	}
	op, ok := operations()[name]
	if !ok {
		unsupported("")
	}
	return op
}
