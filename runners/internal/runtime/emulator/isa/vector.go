package isa

import "math"

// A vector is a decoded vector ALU instruction, or one half of a packed one.
type vector struct {
	op             operation
	src            [3]source
	dst            destination
	maskIn         source
	maskOut        int
	clamp          bool
	scale          int // the output modifier
	permutation    *permutation
	exactDenormals bool // no mode flushes its operands
}

func (v *vector) run(w *Wave) { v.commit(w, &w.alu.dst, v.compute(w)) }

// compute leaves the results in w.alu, and returns the lanes that have one.
func (v *vector) compute(w *Wave) uint64 {
	x := &w.alu
	x.exec, x.maskOut = w.exec(), 0
	for i := range v.src {
		if s := &v.src[i]; s.kind != none {
			w.fetch(&x.src[i], s, w.index(i))
			if in, _ := s.kind.denormals(w.Mode); s.kind.float() && v.flushes(in || v.op.has(takesDenormals)) {
				x.src[i].flush(s.kind)
			}
		}
	}
	if v.permutation != nil {
		x.exec = v.permutation.apply(&x.src[0], x.exec)
	}
	if v.op.has(readsMask | readsVCC) {
		x.maskIn = w.scalar(&v.maskIn)
	}
	v.op.run(x)
	if v.op.dst.float() {
		v.finishFloat(&x.dst, w.Mode)
	} else if v.clamp {
		low, high := v.op.dst.limits()
		for i, r := range &x.dst {
			x.dst[i] = uint64(min(max(int64(r), low), high))
		}
	}
	return x.exec
}

func (v *vector) flushes(allowed bool) bool {
	return v.op.has(flushes) || !allowed && !v.exactDenormals
}

func (l *lanes) flush(k kind) {
	exponent, sign := k.exponentMask(), k.sign()
	for i, v := range l {
		if v&exponent == 0 {
			l[i] = v & sign
		}
	}
}

func (v *vector) finishFloat(results *lanes, mode uint32) {
	if mode&modeRounding != 0 {
		unsupported(" with a rounding mode other than to nearest")
	}
	k := v.op.dst
	_, denormals := k.denormals(mode)
	if v.scale != 0 && mode&modeIEEE == 0 && !denormals {
		for i, r := range results {
			results[i] = k.round(k.value(r) * [...]float64{1, 2, 4, 0.5}[v.scale])
		}
	}
	if v.clamp {
		for i, r := range results {
			if x := k.value(r); math.IsNaN(x) && mode&modeDX10Clamp != 0 {
				results[i] = 0
			} else {
				results[i] = k.round(min(max(x, 0), 1))
			}
		}
	}
	if v.flushes(denormals) {
		results.flush(k)
	}
}

func (v *vector) commit(w *Wave, results *lanes, exec uint64) {
	if v.op.dst != none {
		to := v.dst
		if to.register += w.index(3); to.register < len(w.V) {
			w.store(to, v.op.dst, results, exec)
		}
	}
	if v.op.has(writesMask) {
		w.setPair(v.maskOut, w.alu.maskOut&exec)
	}
	if v.op.has(writesExec) {
		w.SetExec(w.alu.maskOut & exec)
	}
}

// index returns what s_set_gpr_idx_on adds to the register of a source, or for 3 to the destination.
func (w *Wave) index(operand int) int {
	if m0 := w.S[m0Code]; w.Mode&modeIndexing != 0 && m0>>(12+operand)&1 != 0 {
		return int(m0 & 0xff)
	}
	return 0
}

// newVector returns an instruction with the given operand codes, and VCC for its masks.
func (d *decoder) newVector(name string, dst int, codes [3]int) *vector {
	v := &vector{op: d.operation(name), dst: destination{register: dst},
		maskIn: d.source(vccCode, u64), maskOut: vccCode}
	switch {
	case v.op.has(accumulates):
		codes[2] = firstVGPR + dst
	case v.op.has(constantFactor):
		codes[1], codes[2] = literalCode, codes[1]
	case v.op.has(constantSummand):
		codes[2] = literalCode
	}
	for i, k := range v.op.src {
		v.src[i] = d.source(codes[i], k)
	}
	if v.op.has(keepsHalf) {
		v.dst.width, v.dst.rest = 16, restKept
	}
	// Before gfx9, these return one of their operands without flushing a denormal.
	switch name {
	case "v_min_f32", "v_max_f32", "v_min3_f32", "v_max3_f32", "v_med3_f32":
		v.exactDenormals = d.processor == GFX803
	}
	return v
}

func (v *vector) setClamp(clamp bool) {
	if v.op.dst == none {
		return // on a comparison it only selects which NaNs raise an exception
	}
	if clamp && !v.op.dst.float() && !v.op.has(saturates) {
		unsupported(" with clamp")
	}
	v.clamp = clamp
}

func (d *decoder) vop1() func(*Wave) {
	if run := d.move(d.field(17, 8), d.field(0, 9), 0); run != nil {
		return run
	}
	return d.vop2()
}

// vop2 decodes VOP2, and also VOP1 and VOPC, which have the same layout with fewer fields.
func (d *decoder) vop2() func(*Wave) {
	dst, a, b := d.field(17, 8), d.field(0, 9), firstVGPR+d.field(9, 8)
	switch a {
	case sdwaCode:
		return d.sdwa(dst, b).run
	case dppCode:
		return d.dpp(dst, b).run
	}
	return d.newVector(d.name, dst, [3]int{a, b}).run
}

// sdwa decodes the word that selects parts of the operands.
func (d *decoder) sdwa(dst, b int) *vector {
	d.size = 8
	codes := [3]int{firstVGPR + d.field(32, 8), b}
	for i := range 2 {
		if d.processor == GFX942 && d.flag(55+8*i) {
			codes[i] -= firstVGPR
		}
	}
	v := d.newVector(d.name, dst, codes)
	for i := range 2 {
		s, at := &v.src[i], 48+8*i
		s.shift, s.width = part(d.field(at, 3))
		s.signExtend = d.flag(at + 3)
		s.modify(d.flag(at+5), d.flag(at+4))
	}
	if v.op.dst == none {
		if d.processor == GFX942 && d.flag(47) {
			v.maskOut = d.field(40, 7)
		}
		return v
	}
	v.dst.shift, v.dst.width = part(d.field(40, 3))
	v.dst.rest, v.scale = d.field(43, 2), d.field(46, 2)
	v.setClamp(d.flag(45))
	return v
}

// part returns the bits that an SDWA selector stands for.
func part(selector int) (shift, width int) {
	switch {
	case selector < 4:
		return 8 * selector, 8
	case selector < 6:
		return 16 * (selector - 4), 16
	}
	return 0, 0
}

func (d *decoder) vop3Sources() [3]int { return [3]int{d.field(32, 9), d.field(41, 9), d.field(50, 9)} }

func (d *decoder) vop3() func(*Wave) {
	dst, codes := d.field(0, 8), d.vop3Sources()
	if run := d.move(dst, codes[0], codes[1]); run != nil {
		return run
	}
	v := d.newVector(d.name, dst, codes)
	if v.op.has(readsMask) {
		v.maskIn = d.source(codes[2], u64)
	}
	abs, high := d.field(8, 3), d.field(11, 4)
	if v.op.dst == none {
		v.maskOut = dst
	} else if v.op.has(writesMask) {
		v.maskOut, abs, high = d.field(8, 7), 0, 0
	}
	for i := range v.src {
		s := &v.src[i]
		s.modify(abs>>i&1 != 0, d.flag(61+i))
		if high>>i&1 != 0 && s.kind != none {
			if s.kind.width() != 16 {
				unsupported(" with op_sel")
			}
			s.shift, s.width = 16, 16
		}
	}
	if high>>3 != 0 {
		if v.op.dst.width() != 16 {
			unsupported(" with op_sel")
		}
		v.dst = destination{dst, 16, 16, restKept}
	}
	v.scale = d.field(59, 2)
	v.setClamp(d.flag(15))
	return v.run
}
