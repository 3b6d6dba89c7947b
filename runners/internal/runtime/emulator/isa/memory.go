package isa

import (
	"encoding/binary"
	"strings"
)

func (d *decoder) smem() func(*Wave) {
	if strings.HasPrefix(d.name, "s_dcache_") {
		return nop
	}
	suffix, ok := strings.CutPrefix(d.name, "s_load_")
	if !ok {
		return nil
	}
	a, base, dst := transfer(false, suffix), 2*d.field(0, 6), d.field(6, 7)
	var offset uint64
	register := source{constant: true}
	if d.flag(17) {
		offset = choose(d.processor == GFX942, uint64(d.signedField(32, 21)), uint64(d.field(32, 20)))
	}
	if d.processor == GFX942 && d.flag(14) {
		register = d.source(d.field(57, 7), u32)
	} else if !d.flag(17) {
		register = d.source(d.field(32, 7), u32)
	}
	return func(w *Wave) {
		memory := a.global(w, (w.pair(base)+offset+w.scalar(&register))&^3)
		for i := range a.size / 4 {
			w.S[dst+i] = binary.LittleEndian.Uint32(memory[4*i:])
		}
	}
}

// vectorAccess returns the access of a FLAT or MUBUF instruction, and its registers.
func (d *decoder) vectorAccess(data, dst int, returns bool) (access, registers) {
	if d.processor == GFX942 && d.flag(55) {
		data, dst = data+firstAGPR-firstVGPR, dst+firstAGPR-firstVGPR
	}
	_, name, _ := strings.Cut(d.name, "_")
	verb, suffix, _ := strings.Cut(name, "_")
	if verb != "atomic" {
		return transfer(verb == "store", suffix), registers{data: data, dst: dst}
	}
	verb, suffix, _ = strings.Cut(suffix, "_")
	k := map[string]kind{"": u32, "x2": u64, "f32": f32, "f64": f64}[suffix]
	switch verb {
	case "smin", "smax":
		verb, k = verb[1:], map[kind]kind{u32: i32, u64: i64}[k]
	case "umin", "umax":
		verb = verb[1:]
	}
	if !returns {
		dst = -1
	}
	a := atomic(verb, k)
	return a, registers{data, data + a.size/4*int(bit(verb == "cmpswap")), dst}
}

func (d *decoder) flat() func(*Wave) {
	const (
		scratchSegment = 1
		globalSegment  = 2
		noRegister     = 0x7f
	)
	segment, offset := 0, uint64(0)
	if d.processor == GFX942 {
		segment, offset = d.field(14, 2), uint64(d.signedField(0, 13))
	}
	d.name = strings.Replace(d.name, "flat", [...]string{"flat", "scratch", "global", "flat"}[segment], 1)
	a, r := d.vectorAccess(d.field(40, 8), d.field(56, 8), d.flag(16))
	vector, scalar := d.field(32, 8), d.field(48, 7)
	var locate func(w *Wave, lane int) []byte
	switch {
	case segment == scratchSegment:
		hasVector := d.flag(13)
		locate = func(w *Wave, lane int) []byte {
			address := offset + choose(hasVector, uint64(w.V[vector][lane]), 0) +
				choose(scalar != noRegister, uint64(w.S[scalar]), 0)
			return a.private(w, lane, uint32(address))
		}
	case segment == globalSegment && scalar != noRegister:
		locate = func(w *Wave, lane int) []byte { return a.global(w, w.pair(scalar)+uint64(w.V[vector][lane])+offset) }
	case segment == globalSegment:
		locate = func(w *Wave, lane int) []byte { return a.global(w, w.vectorPair(vector, lane)+offset) }
	default:
		locate = func(w *Wave, lane int) []byte { return a.flat(w, lane, w.vectorPair(vector, lane)+offset&0xfff) }
	}
	return func(w *Wave) {
		for lane := range active(w.exec()) {
			a.do(w, lane, locate(w, lane), r)
		}
	}
}

// ScratchDescriptor returns the buffer descriptor through which gfx803 reaches
// scratch memory at an address: swizzled, with dwords of 64 lanes side by side.
func ScratchDescriptor(address uint64) [4]uint32 {
	return [4]uint32{uint32(address), uint32(address>>32) | swizzleEnable, 1<<32 - 1, scratchFormat}
}

const (
	swizzleEnable = 1 << 31
	// scratchFormat means add_tid, 64 lanes, 4-byte elements, 32-bit uint, xyzw.
	scratchFormat = 1<<23 | 3<<21 | 1<<19 | 4<<15 | 4<<12 | 0xfac
)

func (d *decoder) mubuf() func(*Wave) {
	switch d.name {
	case "buffer_wbinvl1", "buffer_wbinvl1_vol", "buffer_wbl2", "buffer_inv":
		return nop
	}
	a, r := d.vectorAccess(d.field(40, 8), d.field(40, 8), d.flag(14))
	if d.flag(13) || d.flag(16) {
		unsupported(" with idxen or lds")
	}
	offset, hasVector := uint32(d.field(0, 12)), d.flag(12)
	vector, descriptor, scalar := d.field(32, 8), 4*d.field(48, 5), d.source(d.field(56, 8), u32)
	return func(w *Wave) {
		if w.S[descriptor+1]&swizzleEnable == 0 || w.S[descriptor+3] != scratchFormat {
			unsupported(" on a buffer other than scratch memory")
		}
		// The base and the scalar offset count the bytes of all lanes, the other offsets those of one.
		frame := int64(w.pair(descriptor)&ones(48)-w.ScratchBase) + int64(int32(w.scalar(&scalar)))
		if frame%(4*Lanes) != 0 {
			unsupported(" with a scalar offset that reaches into another lane's scratch memory")
		}
		for lane := range active(w.exec()) {
			address := uint32(frame/Lanes) + offset
			if hasVector {
				address += w.V[vector][lane]
			}
			a.do(w, lane, a.private(w, lane, address), r)
		}
	}
}

func (d *decoder) ds() func(*Wave) {
	if d.flag(16) {
		unsupported(" on the global data share")
	}
	vector, r := d.field(32, 8), registers{d.field(40, 8), d.field(48, 8), d.field(56, 8)}
	if d.processor == GFX942 && d.flag(25) {
		const shift = firstAGPR - firstVGPR
		r = registers{r.data + shift, r.second + shift, r.dst + shift}
	}
	verb, suffix, _ := strings.Cut(strings.TrimPrefix(d.name, "ds_"), "_")
	var a access
	switch verb {
	case "nop":
		return nop
	case "swizzle", "permute", "bpermute":
		return d.shuffle(vector, r.data, r.dst)
	case "read2", "read2st64", "write2", "write2st64":
		return d.dsPair(transfer(verb[0] == 'w', suffix), strings.HasSuffix(verb, "st64"), vector, r)
	case "read", "write":
		a = transfer(verb == "write", suffix)
	default:
		suffix, returns := strings.CutPrefix(suffix, "rtn_")
		if !returns {
			r.dst = -1
		}
		k, ok := map[string]kind{
			"u32": u32, "b32": u32, "i32": i32, "f32": f32, "u64": u64, "b64": u64, "i64": i64, "f64": f64,
		}[suffix]
		if !ok {
			return nil
		}
		a = atomic(strings.Replace(verb, "wrxchg", "swap", 1), k)
	}
	offset := uint32(d.field(0, 16))
	return func(w *Wave) {
		for lane := range active(w.exec()) {
			a.do(w, lane, a.local(w, w.V[vector][lane]+offset), r)
		}
	}
}

// dsPair decodes an access at two offsets, which count elements or rows of 64 of them.
func (d *decoder) dsPair(a access, rows bool, vector int, r registers) func(*Wave) {
	unit := uint32(a.size)
	if rows {
		unit *= 64
	}
	first, second := unit*uint32(d.field(0, 8)), unit*uint32(d.field(8, 8))
	next := registers{data: r.second, dst: r.dst + a.size/4}
	return func(w *Wave) {
		for lane := range active(w.exec()) {
			address := w.V[vector][lane]
			a.do(w, lane, a.local(w, address+first), r)
			// A write with equal offsets stores its first value only.
			if !a.store || first != second {
				a.do(w, lane, a.local(w, address+second), next)
			}
		}
	}
}
