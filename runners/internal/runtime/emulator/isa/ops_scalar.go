package isa

import "math/bits"

// scalar returns an operation that gives a result and SCC, from its sources and the old SCC.
func (s signature) scalar(f func(a, b, scc uint64) (uint64, bool)) operation {
	return s.custom(func(x *alu) { x.dst[0], x.scc = f(x.src[0][0], x.src[1][0], bit(x.scc)) })
}

// nonzero returns an operation that sets SCC if its result is not zero.
func (s signature) nonzero(f func(a, b uint64) uint64) operation {
	return s.scalar(func(a, b, _ uint64) (uint64, bool) {
		v := s[0].narrow(f(a, b))
		return v, v != 0
	})
}

// test returns an operation that only sets SCC.
func (s signature) test(f func(a, b uint64) bool) operation {
	return s.scalar(func(a, b, _ uint64) (uint64, bool) { return 0, f(a, b) })
}

func (t table) addScalar() {
	overflows := func(v uint64) (uint64, bool) { return v, v != extend(v, 32) }
	carries := func(v uint64) (uint64, bool) { return v, v>>32 != 0 }
	t["s_add_u32"] = dyadic(u32).scalar(func(a, b, _ uint64) (uint64, bool) { return carries(a + b) })
	t["s_sub_u32"] = dyadic(u32).scalar(func(a, b, _ uint64) (uint64, bool) { return carries(a - b) })
	t["s_addc_u32"] = dyadic(u32).scalar(func(a, b, c uint64) (uint64, bool) { return carries(a + b + c) })
	t["s_subb_u32"] = dyadic(u32).scalar(func(a, b, c uint64) (uint64, bool) { return carries(a - b - c) })
	t["s_add_i32"] = dyadic(i32).scalar(func(a, b, _ uint64) (uint64, bool) { return overflows(a + b) })
	t["s_sub_i32"] = dyadic(i32).scalar(func(a, b, _ uint64) (uint64, bool) { return overflows(a - b) })
	for n, name := range []string{"s_lshl1_add_u32", "s_lshl2_add_u32", "s_lshl3_add_u32", "s_lshl4_add_u32"} {
		t[name] = dyadic(u32).scalar(func(a, b, _ uint64) (uint64, bool) { return carries(a<<(n+1) + b) })
	}
	t["s_mul_i32"] = dyadic(u32).each(func(a, b, _ uint64) uint64 { return a * b })
	for _, k := range []kind{u32, i32} {
		t["s_mul_hi_"+k.String()] = dyadic(k).each(func(a, b, _ uint64) uint64 { return a * b >> 32 })
		t["s_min_"+k.String()] = dyadic(k).scalar(func(a, b, _ uint64) (uint64, bool) {
			return k.least(a, b), k.less(a, b)
		})
		t["s_max_"+k.String()] = dyadic(k).scalar(func(a, b, _ uint64) (uint64, bool) {
			return k.greatest(a, b), k.less(b, a)
		})
	}
	abs := func(v uint64) uint64 { return i32.greatest(v, -v) }
	t["s_abs_i32"] = unary(i32).nonzero(func(a, _ uint64) uint64 { return abs(a) })
	t["s_absdiff_i32"] = dyadic(i32).nonzero(func(a, b uint64) uint64 { return abs(extend(a-b, 32)) })
	t["s_sext_i32_i8"] = unary(u32).each(func(a, _, _ uint64) uint64 { return extend(a, 8) })
	t["s_sext_i32_i16"] = unary(u32).each(func(a, _, _ uint64) uint64 { return extend(a, 16) })
	t["s_pack_ll_b32_b16"] = dyadic(u32).each(func(a, b, _ uint64) uint64 { return pack(a, b) })
	t["s_pack_lh_b32_b16"] = dyadic(u32).each(func(a, b, _ uint64) uint64 { return pack(a, b>>16) })
	t["s_pack_hh_b32_b16"] = dyadic(u32).each(func(a, b, _ uint64) uint64 { return pack(a>>16, b>>16) })
	t["s_flbit_i32"] = unary(i32).each(func(a, _, _ uint64) uint64 { return leadingSigns(a, 32) })
	t["s_flbit_i32_i64"] = signature{u32, i64}.each(func(a, _, _ uint64) uint64 { return leadingSigns(a, 64) })
	t.addScalarBits("b32", u32, i32)
	t.addScalarBits("b64", u64, i64)
}

// addScalarBits adds the operations that exist for 32 and for 64 bits.
func (t table) addScalarBits(suffix string, k, signed kind) {
	n := k.width()
	count := func(b uint64) int { return int(b) & (n - 1) }
	for name, f := range map[string]func(a, b uint64) uint64{
		"and":   func(a, b uint64) uint64 { return a & b },
		"or":    func(a, b uint64) uint64 { return a | b },
		"xor":   func(a, b uint64) uint64 { return a ^ b },
		"andn2": func(a, b uint64) uint64 { return a &^ b },
		"orn2":  func(a, b uint64) uint64 { return a | ^b },
		"nand":  func(a, b uint64) uint64 { return ^(a & b) },
		"nor":   func(a, b uint64) uint64 { return ^(a | b) },
		"xnor":  func(a, b uint64) uint64 { return ^(a ^ b) },
		// These two exist only as forms of s_*_saveexec_b64.
		"andn1": func(a, b uint64) uint64 { return b &^ a },
		"orn1":  func(a, b uint64) uint64 { return b | ^a },
	} {
		t["s_"+name+"_"+suffix] = dyadic(k).nonzero(f)
	}
	t["s_not_"+suffix] = unary(k).nonzero(func(a, _ uint64) uint64 { return ^a })
	t["s_mov_"+suffix] = unary(k).each(func(a, _, _ uint64) uint64 { return a })
	t["s_cmov_"+suffix] = unary(k).custom(func(x *alu) {
		x.dst[0] = choose(x.scc, x.src[0][0], x.src[2][0])
	}).with(accumulates)
	t["s_cselect_"+suffix] = dyadic(k).custom(func(x *alu) { x.dst[0] = choose(x.scc, x.src[0][0], x.src[1][0]) })
	t["s_lshl_"+suffix] = signature{k, k, u32}.nonzero(func(a, b uint64) uint64 { return a << count(b) })
	t["s_lshr_"+suffix] = signature{k, k, u32}.nonzero(func(a, b uint64) uint64 { return a >> count(b) })
	t["s_ashr_"+signed.String()] = signature{k, signed, u32}.nonzero(func(a, b uint64) uint64 {
		return signed.shiftRight(a, count(b))
	})
	t["s_bfm_"+suffix] = signature{k, u32, u32}.each(func(a, b, _ uint64) uint64 { return ones(count(a)) << count(b) })
	for _, from := range []kind{k, signed} {
		t["s_bfe_"+from.String()] = signature{k, from, u32}.nonzero(func(a, b uint64) uint64 {
			return from.extract(a, count(b), min(int(b>>16&0x7f), 64))
		})
	}
	t["s_brev_"+suffix] = unary(k).each(func(a, _, _ uint64) uint64 { return bits.Reverse64(a) >> (64 - n) })
	bitCount := signature{u32, k}
	t["s_bcnt0_i32_"+suffix] = bitCount.nonzero(func(a, _ uint64) uint64 { return uint64(n - bits.OnesCount64(a)) })
	t["s_bcnt1_i32_"+suffix] = bitCount.nonzero(func(a, _ uint64) uint64 { return uint64(bits.OnesCount64(a)) })
	t["s_ff0_i32_"+suffix] = bitCount.each(func(a, _, _ uint64) uint64 { return trailingZeros(k.narrow(^a)) })
	t["s_ff1_i32_"+suffix] = bitCount.each(func(a, _, _ uint64) uint64 { return trailingZeros(a) })
	t["s_flbit_i32_"+suffix] = bitCount.each(func(a, _, _ uint64) uint64 { return leadingZeros(a, n) })
	for value, digit := range []string{"0", "1"} {
		t["s_bitset"+digit+"_"+suffix] = signature{k, u32}.each(func(a, _, old uint64) uint64 {
			return old&^(1<<count(a)) | uint64(value)<<count(a)
		}).with(accumulates)
		t["s_bitcmp"+digit+"_"+suffix] = signature{none, k, u32}.test(func(a, b uint64) bool {
			return a>>count(b)&1 == uint64(value)
		})
	}
}
