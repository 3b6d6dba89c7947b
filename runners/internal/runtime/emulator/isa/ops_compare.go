package isa

import (
	"math"
	"strings"
)

// Two values are in one of four relations. A comparison's index in the lists
// below is the bit set of the relations for which it is true.
const (
	isLess = 1 << iota
	isEqual
	isGreater
	isUnordered
)

var (
	floatComparisons   = strings.Fields("f lt eq le gt lg ge o u nge nlg ngt nle neq nlt tru")
	integerComparisons = strings.Fields("f lt eq le gt ne ge t")
)

func (t table) addComparisons() {
	add := func(name string, s signature, holds func(a, b uint64) bool) {
		op := s.eachMasked(writesMask, func(a, b, _, _ uint64) (uint64, bool) { return 0, holds(a, b) })
		if s[2] == u32 && s[1].float() {
			op = op.with(takesDenormals)
		}
		t["v_cmp_"+name], t["v_cmpx_"+name] = op, op.with(writesExec)
	}
	for _, k := range []kind{u16, i16, u32, i32, u64, i64, f16, f32, f64} {
		names := integerComparisons
		if k.float() {
			names = floatComparisons
			add("class_"+k.String(), signature{none, k, u32}, func(a, b uint64) bool { return b>>k.class(a)&1 != 0 })
		}
		for relations, name := range names {
			s := signature{none, k, k}
			holds := func(a, b uint64) bool { return k.relation(a, b)&relations != 0 }
			add(name+"_"+k.String(), s, holds)
			t["s_cmp_"+strings.Replace(name, "ne", "lg", 1)+"_"+k.String()] = s.test(holds)
		}
	}
}

func (k kind) relation(a, b uint64) int {
	switch {
	case k.less(a, b):
		return isLess
	case k.less(b, a):
		return isGreater
	case k.nan(a) || k.nan(b):
		return isUnordered
	}
	return isEqual
}

func (k kind) less(a, b uint64) bool {
	switch {
	case k.float():
		return k.value(a) < k.value(b)
	case k.signed():
		return int64(a) < int64(b)
	}
	return a < b
}

func (k kind) nan(v uint64) bool { return k.float() && math.IsNaN(k.value(v)) }

func (k kind) least(a, b uint64) uint64 { return k.pick(a, b, k.less(a, b), a|b) }

func (k kind) greatest(a, b uint64) uint64 { return k.pick(a, b, k.less(b, a), a&b) }

// pick returns a if first holds, else b. Among floats, it passes over a quiet
// NaN, quiets a signalling one as IEEE mode does, and returns zero for two zeros.
func (k kind) pick(a, b uint64, first bool, zero uint64) uint64 {
	if k.float() {
		switch {
		case k.class(a) == signallingNaN:
			return a | k.quietBit()
		case k.class(b) == signallingNaN:
			return b | k.quietBit()
		case k.nan(b):
			return a
		case (a|b)&^k.sign() == 0:
			return zero
		}
	}
	return choose(first, a, b)
}

func (k kind) quietBit() uint64 { return 1 << (kinds[k].mantissa - 1) }

const signallingNaN = 0

// class returns the bit of v_cmp_class's mask that stands for a float: two for
// NaNs, then the infinity, normals, denormals and zero below 0, and their mirror images.
func (k kind) class(v uint64) uint64 {
	magnitude, infinity := v&^k.sign(), k.exponentMask()
	if magnitude > infinity {
		return bit(v&k.quietBit() != 0)
	}
	size := bit(magnitude != 0) + bit(v&infinity != 0) + bit(magnitude == infinity)
	return choose(v&k.sign() != 0, 5-size, 6+size)
}
