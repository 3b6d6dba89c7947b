package isa

import "math/bits"

func (t table) addInteger() {
	t.addCarrying()
	for _, k := range []kind{u16, i16, u32, i32} {
		name, half := k.String(), traits(0)
		if k.width() == 16 {
			half = keepsHalf
		}
		sum := saturates
		if k == i16 {
			sum |= keepsHalf
		}
		t["v_add_"+name] = dyadic(k).each(func(a, b, _ uint64) uint64 { return a + b }).with(sum)
		t["v_sub_"+name] = dyadic(k).each(func(a, b, _ uint64) uint64 { return a - b }).with(sum)
		t["v_subrev_"+name] = dyadic(k).each(func(a, b, _ uint64) uint64 { return b - a }).with(sum)
		t.addOrder(k, half)
	}
	for _, k := range []kind{u16, i16} {
		mad := func(a, b, c uint64) uint64 { return a*b + c }
		t["v_mad_legacy_"+k.String()] = ternary(k).each(mad).with(saturates)
		t["v_mad_"+k.String()] = ternary(k).each(mad).with(saturates | keepsHalf)
		wide := map[kind]kind{u16: u32, i16: i32}[k]
		t["v_mad_"+wide.String()+"_"+k.String()] = signature{wide, k, k, wide}.each(mad).with(saturates)
	}
	t["v_mul_lo_u16"] = dyadic(u16).each(func(a, b, _ uint64) uint64 { return a * b })
	t["v_mul_lo_u32"] = dyadic(u32).each(func(a, b, _ uint64) uint64 { return a * b })
	t.addProducts(u32, "u")
	t.addProducts(i32, "i")
	t["v_add3_u32"] = ternary(u32).each(func(a, b, c uint64) uint64 { return a + b + c })
	t["v_xad_u32"] = ternary(u32).each(func(a, b, c uint64) uint64 { return (a ^ b) + c })
	t["v_lshl_add_u32"] = ternary(u32).each(func(a, b, c uint64) uint64 { return a<<(b&31) + c })
	t["v_add_lshl_u32"] = ternary(u32).each(func(a, b, c uint64) uint64 { return (a + b) << (c & 31) })
	t["v_lshl_add_u64"] = signature{u64, u64, u32, u64}.each(func(a, b, c uint64) uint64 { return a<<(b&7) + c })
	distance := func(a, b uint64) uint64 { return max(a, b) - min(a, b) }
	t["v_sad_u8"] = sumOfParts(u32, 8, distance)
	t["v_sad_u16"] = sumOfParts(u32, 16, distance)
	t["v_sad_u32"] = sumOfParts(u32, 32, distance)
	t["v_msad_u8"] = sumOfParts(u32, 8, func(a, b uint64) uint64 { return choose(b == 0, 0, distance(a, b)) })
	t["v_lerp_u8"] = ternary(u32).each(func(a, b, c uint64) (v uint64) {
		for at := 0; at < 32; at += 8 {
			v |= (a>>at&0xff + b>>at&0xff + c>>at&1) >> 1 << at
		}
		return v
	})
}

// addOrder adds the minima, maxima and medians of a kind.
func (t table) addOrder(k kind, ofThree traits) {
	name := k.String()
	t["v_min_"+name] = dyadic(k).each(func(a, b, _ uint64) uint64 { return k.least(a, b) })
	t["v_max_"+name] = dyadic(k).each(func(a, b, _ uint64) uint64 { return k.greatest(a, b) })
	min3 := func(a, b, c uint64) uint64 { return k.least(k.least(a, b), c) }
	max3 := func(a, b, c uint64) uint64 { return k.greatest(k.greatest(a, b), c) }
	t["v_min3_"+name], t["v_max3_"+name] = ternary(k).each(min3).with(ofThree), ternary(k).each(max3).with(ofThree)
	t["v_med3_"+name] = ternary(k).each(func(a, b, c uint64) uint64 {
		if k.nan(a) || k.nan(b) || k.nan(c) {
			return min3(a, b, c)
		}
		return k.greatest(k.least(a, b), k.least(k.greatest(a, b), c))
	}).with(ofThree)
}

func (t table) addCarrying() {
	for name, f := range map[string]func(a, b, carry uint64) uint64{
		"add":    func(a, b, carry uint64) uint64 { return a + b + carry },
		"sub":    func(a, b, carry uint64) uint64 { return a - b - carry },
		"subrev": func(a, b, carry uint64) uint64 { return b - a - carry },
	} {
		carrying := func(a, b, _, in uint64) (uint64, bool) {
			v := f(a, b, in)
			return v, v>>32 != 0
		}
		noCarryIn := func(a, b, _, _ uint64) (uint64, bool) { return carrying(a, b, 0, 0) }
		t["v_"+name+"_co_u32"] = dyadic(u32).eachMasked(writesMask|saturates, noCarryIn)
		chained := map[string]string{"add": "addc", "sub": "subb", "subrev": "subbrev"}[name]
		t["v_"+chained+"_co_u32"] = dyadic(u32).eachMasked(readsMask|writesMask|saturates, carrying)
	}
	t["v_mad_u64_u32"] = signature{u64, u32, u32, u64}.eachMasked(writesMask, func(a, b, c, _ uint64) (uint64, bool) {
		v, carry := bits.Add64(a*b, c, 0)
		return v, carry != 0
	})
	// The mask is bit 64 of the sum of the sign-extended operands.
	t["v_mad_i64_i32"] = signature{i64, i32, i32, i64}.eachMasked(writesMask, func(a, b, c, _ uint64) (uint64, bool) {
		v, carry := bits.Add64(a*b, c, 0)
		return v, (a*b>>63+c>>63+carry)&1 != 0
	})
}

// addProducts adds the products of a 32-bit kind; letter is the u or i in their names.
func (t table) addProducts(k kind, letter string) {
	mul24 := func(a, b uint64) uint64 { return k.extract(a, 0, 24) * k.extract(b, 0, 24) }
	suffix := k.String() + "_" + letter
	t["v_mul_"+suffix+"24"] = dyadic(k).each(func(a, b, _ uint64) uint64 { return mul24(a, b) }).with(saturates)
	t["v_mul_hi_"+suffix+"24"] = dyadic(k).each(func(a, b, _ uint64) uint64 { return mul24(a, b) >> 32 })
	t["v_mad_"+suffix+"24"] = ternary(k).each(func(a, b, c uint64) uint64 { return mul24(a, b) + c }).with(saturates)
	t["v_mul_hi_"+k.String()] = dyadic(k).each(func(a, b, _ uint64) uint64 { return a * b >> 32 })
	for _, dot := range []struct {
		count, part string
		width       int
	}{{"2", "16", 16}, {"4", "8", 8}, {"8", "4", 4}} {
		op := sumOfParts(k, dot.width, func(a, b uint64) uint64 { return a * b })
		t["v_dot"+dot.count+"_"+suffix+dot.part] = op
		t["v_dot"+dot.count+"c_"+suffix+dot.part] = op.with(accumulates)
	}
}

// sumOfParts returns the operation that adds f of each two corresponding parts to its third source.
func sumOfParts(k kind, width int, f func(a, b uint64) uint64) operation {
	return ternary(k).each(func(a, b, sum uint64) uint64 {
		for at := 0; at < 32; at += width {
			sum += f(k.extract(a, at, width), k.extract(b, at, width))
		}
		return sum
	}).with(saturates)
}

func (t table) addBitwise() {
	t["v_mov_b32"] = unary(b32).custom(func(x *alu) { x.dst = x.src[0] })
	t["v_mov_b64"] = unary(u64).custom(func(x *alu) { x.dst = x.src[0] })
	t["v_cndmask_b32"] = dyadic(b32).eachMasked(readsMask, func(a, b, _, in uint64) (uint64, bool) {
		return choose(in != 0, b, a), false
	})
	t["v_and_b32"] = dyadic(u32).each(func(a, b, _ uint64) uint64 { return a & b })
	t["v_or_b32"] = dyadic(u32).each(func(a, b, _ uint64) uint64 { return a | b })
	t["v_xor_b32"] = dyadic(u32).each(func(a, b, _ uint64) uint64 { return a ^ b })
	t["v_xnor_b32"] = dyadic(u32).each(func(a, b, _ uint64) uint64 { return ^(a ^ b) })
	t["v_not_b32"] = unary(u32).each(func(a, _, _ uint64) uint64 { return ^a })
	t["v_or3_b32"] = ternary(u32).each(func(a, b, c uint64) uint64 { return a | b | c })
	t["v_and_or_b32"] = ternary(u32).each(func(a, b, c uint64) uint64 { return a&b | c })
	t["v_lshl_or_b32"] = ternary(u32).each(func(a, b, c uint64) uint64 { return a<<(b&31) | c })
	for k, signed := range map[kind]kind{u16: i16, u32: i32, u64: i64} {
		size, most, count := k.String()[1:], uint64(k.width()-1), min(k, u32)
		t["v_lshlrev_b"+size] = signature{k, count, k}.each(func(a, b, _ uint64) uint64 { return b << (a & most) })
		t["v_lshrrev_b"+size] = signature{k, count, k}.each(func(a, b, _ uint64) uint64 { return b >> (a & most) })
		t["v_ashrrev_i"+size] = signature{k, count, signed}.each(func(a, b, _ uint64) uint64 {
			return uint64(int64(b) >> (a & most))
		})
	}
	t["v_bfe_u32"] = ternary(u32).each(func(a, b, c uint64) uint64 { return u32.extract(a, int(b&31), int(c&31)) })
	t["v_bfe_i32"] = ternary(i32).each(func(a, b, c uint64) uint64 { return i32.extract(a, int(b&31), int(c&31)) })
	t["v_bfi_b32"] = ternary(u32).each(func(a, b, c uint64) uint64 { return a&b | c&^a })
	t["v_bfm_b32"] = dyadic(u32).each(func(a, b, _ uint64) uint64 { return ones(int(a&31)) << (b & 31) })
	t["v_alignbit_b32"] = ternary(u32).each(func(a, b, c uint64) uint64 { return (a<<32 | b) >> (c & 31) })
	t["v_alignbyte_b32"] = ternary(u32).each(func(a, b, c uint64) uint64 { return (a<<32 | b) >> (8 * (c & 3)) })
	t["v_perm_b32"] = ternary(u32).each(permuteBytes)
	t["v_bfrev_b32"] = unary(u32).each(func(a, _, _ uint64) uint64 { return bits.Reverse64(a) >> 32 })
	t["v_ffbh_u32"] = unary(u32).each(func(a, _, _ uint64) uint64 { return leadingZeros(a, 32) })
	t["v_ffbh_i32"] = unary(i32).each(func(a, _, _ uint64) uint64 { return leadingSigns(a, 32) })
	t["v_ffbl_b32"] = unary(u32).each(func(a, _, _ uint64) uint64 { return trailingZeros(a) })
	t["v_bcnt_u32_b32"] = dyadic(u32).each(func(a, b, _ uint64) uint64 { return uint64(bits.OnesCount64(a)) + b })
	for name, shift := range map[string]int{"v_mbcnt_lo_u32_b32": 0, "v_mbcnt_hi_u32_b32": 32} {
		t[name] = dyadic(u32).custom(func(x *alu) {
			for i := range active(x.exec) {
				x.dst[i] = uint64(bits.OnesCount64(x.src[0][i]<<shift&ones(i))) + x.src[1][i]
			}
		})
	}
}

func permuteBytes(high, low, selectors uint64) (v uint64) {
	data := high<<32 | low
	for at := 0; at < 32; at += 8 {
		switch s := selectors >> at & 0xff; {
		case s < 8:
			v |= data >> (8 * s) & 0xff << at
		case s < 12: // the sign of a 16-bit word
			v |= data >> (16*(s-8) + 15) & 1 * 0xff << at
		case s > 12:
			v |= 0xff << at
		}
	}
	return v
}

func (k kind) shiftRight(v uint64, n int) uint64 {
	if k.signed() {
		return uint64(int64(v) >> n)
	}
	return v >> n
}

// extract returns a field of v, with its sign if the kind has one.
func (k kind) extract(v uint64, low, width int) uint64 {
	v = k.shiftRight(v, low)
	if k.signed() {
		return extend(v, width)
	}
	return v & ones(width)
}

func pack(low, high uint64) uint64 { return low&0xffff | high&0xffff<<16 }

// notFound is the result of a search for a bit that is not there.
const notFound = 1<<32 - 1

func leadingZeros(v uint64, width int) uint64 {
	return choose(v == 0, notFound, uint64(width-bits.Len64(v)))
}

func leadingSigns(v uint64, width int) uint64 { return leadingZeros(v^uint64(int64(v)>>63), width) }

func trailingZeros(v uint64) uint64 { return choose(v == 0, notFound, uint64(bits.TrailingZeros64(v))) }
