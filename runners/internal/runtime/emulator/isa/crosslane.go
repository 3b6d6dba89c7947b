package isa

import "math/bits"

// move decodes the vector instructions that move data between lanes or
// register files, and returns nil for any other.
func (d *decoder) move(dst, a, b int) func(*Wave) {
	from := a - firstVGPR
	switch d.name {
	case "v_nop":
		return nop
	case "v_readfirstlane_b32":
		return func(w *Wave) { w.S[dst] = w.V[from][bits.TrailingZeros64(w.exec())%Lanes] }
	case "v_readlane_b32":
		lane := d.source(b, u32)
		return func(w *Wave) { w.S[dst] = w.V[from][w.scalar(&lane)%Lanes] }
	case "v_writelane_b32":
		value, lane := d.source(a, u32), d.source(b, u32)
		return func(w *Wave) { w.V[dst][w.scalar(&lane)%Lanes] = uint32(w.scalar(&value)) }
	case "v_swap_b32":
		return func(w *Wave) {
			for i := range active(w.exec()) {
				w.V[dst][i], w.V[from][i] = w.V[from][i], w.V[dst][i]
			}
		}
	case "v_accvgpr_mov_b32":
		return d.newVector("v_mov_b32", dst+firstAGPR-firstVGPR, [3]int{firstAGPR + from}).run
	case "v_movrels_b32", "v_movreld_b32", "v_movrelsd_b32":
		return d.relativeMove(dst, a)
	}
	return nil
}

// relativeMove decodes a move that adds M0 to the number of its source, its destination or both.
func (d *decoder) relativeMove(dst, a int) func(*Wave) {
	const registers = firstAGPR - firstVGPR
	plain := d.newVector("v_mov_b32", dst, [3]int{a})
	reads, writes := d.name != "v_movreld_b32", d.name != "v_movrels_b32"
	return func(w *Wave) {
		v, m0 := *plain, w.S[m0Code]
		if reads {
			v.src[0].code = firstVGPR + indexed(a-firstVGPR, m0, registers)
		}
		if writes {
			if uint64(dst)+uint64(m0) >= registers {
				return
			}
			v.dst.register += int(m0)
		}
		v.run(w)
	}
}

// A permutation is DPP's choice of the lane in which each lane finds its first source.
type permutation struct {
	from    [Lanes]int // negative where there is none
	enabled uint64
	zero    bool // a lane without a source reads 0, where it would otherwise be left out
}

func (d *decoder) dpp(dst, b int) *vector {
	d.size = 8
	v := d.newVector(d.name, dst, [3]int{firstVGPR + d.field(32, 8), b})
	for i := range 2 {
		v.src[i].modify(d.flag(53+2*i), d.flag(52+2*i))
	}
	p := &permutation{zero: d.flag(51)}
	for lane := range Lanes {
		p.from[lane] = dppSource(d.field(40, 9), lane)
		p.enabled |= bit(d.flag(60+lane/16) && d.flag(56+lane/4%4)) << lane
	}
	v.permutation = p
	return v
}

func dppSource(control, lane int) int {
	row, column, n := lane&^15, lane&15, control&15
	within := func(base, i, size int) int {
		if i < 0 || i >= size {
			return -1
		}
		return base + i
	}
	switch control &^ 15 {
	case 0x100: // row_shl
		return within(row, column+n, 16)
	case 0x110: // row_shr
		return within(row, column-n, 16)
	case 0x120: // row_ror
		return row + (column-n)&15
	case 0x150: // row_newbcast
		return row + n
	}
	switch control {
	case 0x130: // wave_shl
		return within(0, lane+1, Lanes)
	case 0x134: // wave_rol
		return (lane + 1) % Lanes
	case 0x138: // wave_shr
		return lane - 1
	case 0x13c: // wave_ror
		return (lane + Lanes - 1) % Lanes
	case 0x140: // row_mirror
		return lane ^ 15
	case 0x141: // row_half_mirror
		return lane ^ 7
	case 0x142: // row_bcast:15
		return row - 1
	case 0x143: // row_bcast:31
		return lane&32 - 1
	}
	if control > 0xff {
		unsupported(" with DPP control %#x", control)
	}
	return quadSource(control, lane)
}

// quadSource permutes each four lanes by four two-bit selectors.
func quadSource(selectors, lane int) int { return lane&^3 + selectors>>(2*(lane&3))&3 }

// apply permutes values, and returns the lanes that take part in the instruction.
func (p *permutation) apply(values *lanes, exec uint64) uint64 {
	before, taking := *values, exec&p.enabled
	for i, from := range p.from {
		switch {
		case from >= 0 && exec>>from&1 != 0:
			values[i] = before[from]
		case p.zero:
			values[i] = 0
		default:
			taking &^= 1 << i
		}
	}
	return taking
}

// shuffle decodes the DS instructions that exchange data between lanes and touch no memory.
func (d *decoder) shuffle(address, data, dst int) func(*Wave) {
	offset := d.field(0, 16)
	addressed := func(w *Wave, lane int) int { return (int(w.V[address][lane]) + offset) / 4 % Lanes }
	other, pushes := addressed, d.name == "ds_permute_b32"
	if d.name == "ds_swizzle_b32" {
		if offset >= 0xc000 {
			unsupported(" in its rotate and FFT modes")
		}
		data = address
		other = func(_ *Wave, lane int) int {
			if offset&0x8000 != 0 {
				return quadSource(offset, lane)
			}
			return lane&32 | ((lane&offset|offset>>5)^offset>>10)&31
		}
	}
	return func(w *Wave) {
		var moved lanes
		exec := w.exec()
		for i := range active(exec) {
			if j := other(w, i); pushes {
				moved[j] = uint64(w.V[data][i])
			} else if exec>>j&1 != 0 {
				moved[i] = uint64(w.V[data][j])
			}
		}
		w.store(destination{register: dst}, u32, &moved, exec)
	}
}
