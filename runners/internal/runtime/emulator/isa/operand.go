package isa

import "math"

// A source is an operand that an instruction reads.
type source struct {
	kind     kind
	code     int
	constant bool
	value    uint64 // if constant

	shift, width int // the part that SDWA or op_sel selects; a width of 0 selects all
	signExtend   bool
	abs, neg     bool
	half         bool // a mixed-precision instruction widens this f16 to its f32
}

// Operand codes that stand for a state of the wavefront.
const (
	vcczCode  = 251
	execzCode = 252
	sccCode   = 253
)

// inlineFloats are the constants of operand codes 240 to 248. The last is 1/2π.
var inlineFloats = [...]float64{0.5, -0.5, 1, -1, 2, -2, 4, -4, math.Float64frombits(0x3fc45f306dc9c882)}

func (d *decoder) source(code int, k kind) source {
	s := source{kind: k, code: code, constant: true}
	switch {
	case k == none:
	case code < 128 || code >= firstVGPR || code >= vcczCode && code <= sccCode:
		s.constant = false
	case code <= 192:
		s.value = uint64(code - 128)
	case code <= 208:
		s.value = uint64(192 - code)
	case code >= 235 && code <= 238 && d.processor == GFX942:
		const last = math.MaxUint32 // an aperture's limit, counted from its base
		s.value = [...]uint64{SharedBase, SharedBase + last, PrivateBase, PrivateBase + last}[code-235]
	case code >= 240 && code <= 248:
		as := f32
		if k == f16 {
			as = f16
		} else if k.width() == 64 {
			as = f64
		}
		s.value = as.round(inlineFloats[code-240])
	case code == literalCode && k == f64:
		s.value = d.literal() << 32
	case code == literalCode && k == i64:
		s.value = extend(d.literal(), 32)
	case code == literalCode:
		s.value = d.literal()
	default:
		unsupported(" with operand %d", code)
	}
	return s
}

// modify sets the abs and neg modifiers, which only floats take.
func (s *source) modify(abs, neg bool) {
	if s.kind == none {
		return
	}
	if (abs || neg) && !s.kind.float() && s.kind != b32 {
		unsupported(" with abs or neg on an integer")
	}
	s.abs, s.neg = abs, neg
}

// scalar returns the bits of a source that is no vector register.
func (w *Wave) scalar(s *source) uint64 {
	switch {
	case s.constant:
		return s.value
	case s.code == vcczCode:
		return bit(w.pair(vccCode) == 0)
	case s.code == execzCode:
		return bit(w.exec() == 0)
	case s.code == sccCode:
		return bit(w.scc)
	case s.kind.width() == 64:
		return w.pair(s.code)
	}
	return uint64(w.S[s.code])
}

func (w *Wave) setScalar(code int, k kind, v uint64) {
	switch k.width() {
	case 64:
		w.setPair(code, v)
	case 32:
		w.S[code] = uint32(v)
	}
}

// fetch reads a source in every lane. index is added to the number of a vector register.
func (w *Wave) fetch(to *lanes, s *source, index int) {
	switch r := s.code - firstVGPR + index; {
	case s.code < firstVGPR:
		v := w.scalar(s)
		if s.kind.width() < 64 {
			v = uint64(uint32(v))
		}
		for i := range to {
			to[i] = v
		}
	case s.kind.width() == 64:
		low, high := &w.V[r], &w.V[r+1]
		for i := range to {
			to[i] = uint64(low[i]) | uint64(high[i])<<32
		}
	default:
		for i, v := range &w.V[r] {
			to[i] = uint64(v)
		}
	}
	if s.width != 0 || s.abs || s.neg || s.kind.signed() || s.kind.width() == 16 {
		for i, v := range to {
			to[i] = s.modified(v)
		}
	}
}

func (s *source) modified(v uint64) uint64 {
	if s.width != 0 {
		v = v >> s.shift & ones(s.width)
		if s.signExtend {
			v = extend(v, s.width)
		}
	}
	if s.half {
		v = f32.round(f16.value(v))
	}
	v = s.kind.narrow(v)
	if s.abs {
		v &^= s.kind.sign()
	}
	if s.neg {
		v ^= s.kind.sign()
	}
	return v
}

// A destination is the vector register that an instruction writes.
type destination struct {
	register     int // in Wave.V
	shift, width int // the part written; a width of 0 is all
	rest         int // what becomes of the other bits
}

// The values of SDWA's dst_unused field.
const (
	restZero = iota
	restSign
	restKept
)

func (w *Wave) store(to destination, k kind, from *lanes, exec uint64) {
	register, mask := &w.V[to.register], ones(k.width())
	switch {
	case k.width() == 64:
		high := &w.V[to.register+1]
		for i := range active(exec) {
			register[i], high[i] = uint32(from[i]), uint32(from[i]>>32)
		}
	case to.width == 0:
		for i := range active(exec) {
			register[i] = uint32(from[i] & mask)
		}
	default:
		for i := range active(exec) {
			v := from[i] & mask & ones(to.width)
			if to.rest == restSign {
				v = extend(v, to.width)
			}
			v <<= to.shift
			if to.rest == restKept {
				v |= uint64(register[i]) &^ (ones(to.width) << to.shift)
			}
			register[i] = uint32(v)
		}
	}
}
