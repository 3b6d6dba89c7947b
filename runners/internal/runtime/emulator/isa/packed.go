package isa

import "strings"

func (d *decoder) vop3p() func(*Wave) {
	dst, codes := d.field(0, 8), d.vop3Sources()
	low, high := d.field(11, 3), d.field(59, 2)|d.field(14, 1)<<2 // op_sel and op_sel_hi
	switch d.name {
	case "v_accvgpr_read_b32":
		return d.newVector("v_mov_b32", dst, [3]int{codes[0] - firstVGPR + firstAGPR}).run
	case "v_accvgpr_write_b32":
		return d.newVector("v_mov_b32", dst+firstAGPR-firstVGPR, codes).run
	case "v_fma_mix_f32", "v_fma_mixlo_f16", "v_fma_mixhi_f16":
		return d.mixed(dst, codes, low, high).run
	case "v_pk_mov_b32":
		return both(d.half("v_mov_b32", dst, 0, codes, low, 0),
			d.half("v_mov_b32", dst, 1, [3]int{codes[1]}, low>>1, 0))
	}
	if shape, ok := matrixShapes[d.name]; ok {
		return d.matrix(shape, dst, codes)
	}
	if name, ok := strings.CutPrefix(d.name, "v_pk_"); ok {
		return both(d.half("v_"+name, dst, 0, codes, low, d.field(61, 3)),
			d.half("v_"+name, dst, 1, codes, high, d.field(8, 3)))
	}
	// What is left are dot products, whose operations take whole registers.
	v := d.newVector(d.name, dst, codes)
	if low != 0 || high&3 != 3 || d.field(61, 3) != 0 || d.field(8, 3) != 0 {
		unsupported(" with op_sel or neg")
	}
	v.setClamp(d.flag(15))
	return v.run
}

// half returns the instruction that computes one half of a packed result.
// upper and neg have a bit for each source.
func (d *decoder) half(name string, dst, which int, codes [3]int, upper, neg int) *vector {
	v := d.newVector(name, dst, codes)
	for i := range v.src {
		s := &v.src[i]
		s.modify(false, neg>>i&1 != 0)
		switch {
		case upper>>i&1 == 0:
		case s.kind.width() == 16:
			s.shift, s.width = 16, 16
		case s.constant:
			s.value >>= 32
		default:
			s.code++
		}
	}
	if v.op.dst.width() == 16 {
		v.dst = destination{dst, 16 * which, 16, restKept}
	} else {
		v.dst.register += which
	}
	v.setClamp(d.flag(15))
	return v
}

// both computes two halves before it writes either, since a source may be the destination.
func both(low, high *vector) func(*Wave) {
	return func(w *Wave) {
		exec := low.compute(w)
		first := w.alu.dst
		high.compute(w)
		low.commit(w, &first, exec)
		high.commit(w, &w.alu.dst, exec)
	}
}

// mixed decodes a multiply-add whose sources are each an f32 or one half of a register.
func (d *decoder) mixed(dst int, codes [3]int, upper, halves int) *vector {
	v := d.newVector(d.name, dst, codes)
	for i := range v.src {
		s := &v.src[i]
		if halves>>i&1 != 0 {
			*s = d.source(codes[i], f16)
			s.kind, s.half, s.shift, s.width = f32, true, 16*(upper>>i&1), 16
		}
		s.modify(d.flag(8+i), d.flag(61+i))
	}
	if d.name == "v_fma_mixhi_f16" {
		v.dst.shift = 16
	}
	v.setClamp(d.flag(15))
	return v
}
