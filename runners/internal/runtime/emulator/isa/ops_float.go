package isa

import "math"

// addFloat adds float arithmetic. What a card only approximates (reciprocals,
// roots, exp, log, sin and cos) is correctly rounded here, so last bits can differ.
func (t table) addFloat() {
	for _, k := range []kind{f16, f32, f64} {
		name, half := k.String(), traits(0)
		if k == f16 {
			half = keepsHalf
		}
		t["v_add_"+name] = dyadic(k).real(func(a, b, _ float64) float64 { return a + b })
		t["v_sub_"+name] = dyadic(k).real(func(a, b, _ float64) float64 { return a - b })
		t["v_subrev_"+name] = dyadic(k).real(func(a, b, _ float64) float64 { return b - a })
		t["v_mul_"+name] = dyadic(k).real(func(a, b, _ float64) float64 { return a * b })
		t.addOrder(k, half)
		t.addMultiplyAdds(k, half)
		t.addFunctions(k)
		t.addDivision(k, half)
	}
	t["v_mul_legacy_f32"] = dyadic(f32).real(func(a, b, _ float64) float64 { return legacyProduct(a, b) })
	t["v_mad_legacy_f32"] = ternary(f32).real(func(a, b, c float64) float64 {
		return f32.value(f32.flush(f32.round(legacyProduct(a, b)))) + c
	}).with(flushes)
	t["v_rcp_iflag_f32"] = t["v_rcp_f32"]
	t["v_fma_mix_f32"] = ternary(f32).real(f32.fma)
	t["v_fma_mixlo_f16"] = signature{f16, f32, f32, f32}.real(func(a, b, c float64) float64 {
		return float64(float32(f32.fma(a, b, c)))
	}).with(keepsHalf)
	t["v_fma_mixhi_f16"] = t["v_fma_mixlo_f16"]
	dot := signature{f32, u32, u32, f32}.each(func(a, b, c uint64) uint64 {
		return f32.round(f16.value(a)*f16.value(b) + f16.value(a>>16)*f16.value(b>>16) + f32.value(c))
	}).with(flushes)
	t["v_dot2_f32_f16"], t["v_dot2c_f32_f16"] = dot, dot.with(accumulates)
	t["v_trig_preop_f64"] = signature{f64, f64, u32}.each(trigPreop)
}

// legacyProduct is a product in which zero times anything is zero.
func legacyProduct(a, b float64) float64 {
	if a == 0 || b == 0 {
		return 0
	}
	return a * b
}

func (t table) addMultiplyAdds(k kind, half traits) {
	fused := ternary(k).real(k.fma)
	unfused := ternary(k).real(func(a, b, c float64) float64 {
		return k.value(k.flush(k.round(a*b))) + c
	}).with(flushes)
	name := "_" + k.String()
	t["v_fma"+name], t["v_mad"+name] = fused.with(half), unfused.with(half)
	t["v_fmac"+name], t["v_mac"+name] = fused.with(accumulates), unfused.with(accumulates)
	t["v_fmamk"+name], t["v_madmk"+name] = fused.with(constantFactor), unfused.with(constantFactor)
	t["v_fmaak"+name], t["v_madak"+name] = fused.with(constantSummand), unfused.with(constantSummand)
	if k == f16 {
		t["v_fma_legacy_f16"], t["v_mad_legacy_f16"] = fused, unfused
	}
}

// fma returns a number that rounds to the kind as the exact a×b+c does.
func (k kind) fma(a, b, c float64) float64 {
	if k == f64 {
		return math.FMA(a, b, c)
	}
	// The product is exact. If the sum is not, make it odd, so that it is never a tie.
	product := float64(a * b)
	sum := product + c
	part := sum - product
	lost := (product - (sum - part)) + (c - part)
	if math.Abs(lost) > 0 && math.Float64bits(sum)&1 == 0 {
		return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return sum
}

func (t table) addFunctions(k kind) {
	add := func(name string, extra traits, f func(float64) float64) {
		t["v_"+name+"_"+k.String()] = unary(k).real(func(a, _, _ float64) float64 { return f(a) }).with(extra)
	}
	approximate, exponent := traits(0), i32
	switch k {
	case f32:
		approximate = flushes
	case f16:
		exponent = i16
	}
	add("rcp", approximate, func(a float64) float64 { return 1 / a })
	add("rsq", approximate, func(a float64) float64 { return 1 / math.Sqrt(a) })
	add("sqrt", approximate, math.Sqrt)
	add("exp", approximate, math.Exp2)
	add("log", approximate, func(a float64) float64 { return math.Log(a) / math.Ln2 })
	add("sin", 0, func(turns float64) float64 { return sineOfTurns(math.Remainder(turns, 1)) })
	add("cos", 0, func(turns float64) float64 { return sineOfTurns(0.25 - math.Abs(math.Remainder(turns, 1))) })
	add("trunc", 0, math.Trunc)
	add("ceil", 0, math.Ceil)
	add("floor", 0, math.Floor)
	add("rndne", 0, math.RoundToEven)
	belowOne := k.value(k.round(1) - 1)
	add("fract", 0, func(a float64) float64 { return min(a-math.Floor(a), belowOne) })
	add("frexp_mant", 0, func(a float64) float64 {
		mantissa, _ := math.Frexp(a)
		return mantissa
	})
	t["v_frexp_exp_"+exponent.String()+"_"+k.String()] = signature{exponent, k}.real(func(a, _, _ float64) float64 {
		_, e := math.Frexp(a)
		return float64(e)
	})
	t["v_ldexp_"+k.String()] = signature{k, k, exponent}.real(func(a, e, _ float64) float64 {
		return math.Ldexp(a, int(e))
	})
}

// sineOfTurns takes an angle between -1/2 and 1/2 of a turn, and is exact at each quarter.
func sineOfTurns(turns float64) float64 {
	if math.Abs(turns) > 0.25 {
		turns = math.Copysign(0.5, turns) - turns
	}
	return math.Sin(2 * math.Pi * turns)
}

func (t table) addConversions() {
	pairs := [][2]kind{{f32, i32}, {f32, u32}, {f64, i32}, {f64, u32}, {f16, i16}, {f16, u16}, {f32, f16}, {f64, f32}}
	for _, pair := range pairs {
		for _, s := range []signature{{pair[0], pair[1]}, {pair[1], pair[0]}} {
			t["v_cvt_"+s[0].String()+"_"+s[1].String()] = s.real(func(a, _, _ float64) float64 { return a })
		}
	}
	for i, name := range []string{"v_cvt_f32_ubyte0", "v_cvt_f32_ubyte1", "v_cvt_f32_ubyte2", "v_cvt_f32_ubyte3"} {
		t[name] = signature{f32, u32}.each(func(a, _, _ uint64) uint64 {
			return f32.round(float64(a >> (8 * i) & 0xff))
		})
	}
	t["v_cvt_flr_i32_f32"] = signature{i32, f32}.real(func(a, _, _ float64) float64 { return math.Floor(a) })
	t["v_cvt_rpi_i32_f32"] = signature{i32, f32}.real(func(a, _, _ float64) float64 { return math.Floor(a + 0.5) })
	t["v_pack_b32_f16"] = signature{u32, f16, f16}.each(func(a, b, _ uint64) uint64 { return pack(a, b) })
	t["v_cvt_pkrtz_f16_f32"] = signature{u32, f32, f32}.each(func(a, b, _ uint64) uint64 {
		return pack(halfTowardsZero(a), halfTowardsZero(b))
	})
	for narrow, wide := range map[kind]kind{u16: u32, i16: i32} {
		t["v_cvt_pk_"+narrow.String()+"_"+wide.String()] = dyadic(wide).each(func(a, b, _ uint64) uint64 {
			return pack(narrow.round(wide.value(a)), narrow.round(wide.value(b)))
		})
	}
	t["v_sat_pk_u8_i16"] = signature{u16, u32}.each(func(a, _, _ uint64) uint64 {
		return uint64(min(max(int16(a), 0), 255)) | uint64(min(max(int16(a>>16), 0), 255))<<8
	})
}

func halfTowardsZero(v uint64) uint64 {
	x := f32.value(v)
	near := f16.round(x)
	return near - bit(math.Abs(f16.value(near)) > math.Abs(x))
}
