package isa

import "strings"

func (d *decoder) sop2() func(*Wave) {
	return d.scalarALU(d.operation(d.name), d.field(16, 7), d.field(0, 8), d.field(8, 8))
}

func (d *decoder) sopc() func(*Wave) {
	if d.name == "s_set_gpr_idx_on" {
		index, operands := d.source(d.field(0, 8), u32), uint32(d.field(8, 4))
		return func(w *Wave) {
			w.Mode |= modeIndexing
			w.S[m0Code] = w.S[m0Code]&^0xf0ff | operands<<12 | uint32(w.scalar(&index))&0xff
		}
	}
	return d.scalarALU(d.operation(d.name), 0, d.field(0, 8), d.field(8, 8))
}

func (d *decoder) scalarALU(op operation, dst, a, b int) func(*Wave) {
	return scalarALU(op, dst, d.source(a, op.src[0]), d.source(b, op.src[1]))
}

func scalarALU(op operation, dst int, a, b source) func(*Wave) {
	sources := []source{a, b}
	if op.has(accumulates) {
		sources = append(sources, source{kind: op.dst, code: dst})
	}
	return func(w *Wave) {
		x := &w.alu
		for i := range sources {
			x.src[i][0] = sources[i].kind.narrow(w.scalar(&sources[i]))
		}
		x.exec, x.scc = 1, w.scc
		op.run(x)
		w.scc = x.scc
		w.setScalar(dst, op.dst, x.dst[0])
	}
}

func (d *decoder) sop1() func(*Wave) {
	dst, code := d.field(16, 7), d.field(0, 8)
	if logic, ok := strings.CutSuffix(d.name, "_saveexec_b64"); ok {
		combine := d.scalarALU(d.operation(logic+"_b64"), execCode, code, execCode)
		return func(w *Wave) {
			saved := w.exec()
			combine(w)
			w.setPair(dst, saved)
		}
	}
	k := u32
	if strings.HasSuffix(d.name, "_b64") {
		k = u64
	}
	switch d.name {
	case "s_getpc_b64":
		return func(w *Wave) { w.setPair(dst, w.PC) }
	case "s_setpc_b64":
		return func(w *Wave) { w.PC = w.pair(code) }
	case "s_swappc_b64":
		return func(w *Wave) {
			target := w.pair(code)
			w.setPair(dst, w.PC)
			w.PC = target
		}
	case "s_movrels_b32", "s_movrels_b64":
		return func(w *Wave) {
			w.setScalar(dst, k, w.scalar(&source{kind: k, code: indexed(code, w.S[m0Code], vccCode)}))
		}
	case "s_movreld_b32", "s_movreld_b64":
		s := d.source(code, k)
		return func(w *Wave) {
			if to := uint64(dst) + uint64(w.S[m0Code]); to < vccCode {
				w.setScalar(int(to), k, w.scalar(&s))
			}
		}
	case "s_set_gpr_idx_idx":
		s := d.source(code, u32)
		return func(w *Wave) { w.S[m0Code] = w.S[m0Code]&^0xff | uint32(w.scalar(&s))&0xff }
	}
	return d.scalarALU(d.operation(d.name), dst, code, 0)
}

// indexed returns the register that a relative read takes: register 0, if it is out of range.
func indexed(register int, index uint32, limit uint64) int {
	if r := uint64(register) + uint64(index); r < limit {
		return int(r)
	}
	return 0
}

func (d *decoder) sopk() func(*Wave) {
	register := d.field(16, 7)
	immediate := source{kind: u32, constant: true, value: uint64(d.signedField(0, 16))}
	switch d.name {
	case "s_movk_i32":
		return scalarALU(d.operation("s_mov_b32"), register, immediate, immediate)
	case "s_cmovk_i32":
		return scalarALU(d.operation("s_cmov_b32"), register, immediate, immediate)
	case "s_call_b64":
		return func(w *Wave) {
			w.setPair(register, w.PC)
			w.PC += 4 * immediate.value
		}
	case "s_getreg_b32", "s_setreg_b32", "s_setreg_imm32_b32":
		return d.hardwareRegister(register)
	}
	// The others are two-operand instructions with a k in their names.
	op := d.operation(strings.Replace(d.name, "k_", "_", 1))
	if strings.HasSuffix(d.name, "_u32") {
		immediate.value &= 0xffff
	}
	immediate.kind = op.src[1]
	return scalarALU(op, register, d.source(register, op.src[0]), immediate)
}

func (d *decoder) hardwareRegister(register int) func(*Wave) {
	const modeID = 1
	s := d.source(register, u32)
	if d.name == "s_setreg_imm32_b32" {
		s = d.source(literalCode, u32)
	}
	if id := d.field(0, 6); id != modeID {
		unsupported(" for hardware register %d", id)
	}
	shift := d.field(6, 5)
	mask := uint32(ones(d.field(11, 5)+1) << shift)
	if d.name == "s_getreg_b32" {
		return func(w *Wave) { w.S[register] = w.Mode & mask >> shift }
	}
	return func(w *Wave) { w.Mode = w.Mode&^mask | uint32(w.scalar(&s))<<shift&mask }
}

var branches = map[string]func(*Wave) bool{
	"s_branch":         func(*Wave) bool { return true },
	"s_cbranch_scc0":   func(w *Wave) bool { return !w.scc },
	"s_cbranch_scc1":   func(w *Wave) bool { return w.scc },
	"s_cbranch_vccz":   func(w *Wave) bool { return w.pair(vccCode) == 0 },
	"s_cbranch_vccnz":  func(w *Wave) bool { return w.pair(vccCode) != 0 },
	"s_cbranch_execz":  func(w *Wave) bool { return w.exec() == 0 },
	"s_cbranch_execnz": func(w *Wave) bool { return w.exec() != 0 },
}

func (d *decoder) sopp() func(*Wave) {
	immediate := uint64(d.signedField(0, 16))
	if taken, ok := branches[d.name]; ok {
		return func(w *Wave) {
			if taken(w) {
				w.PC += 4 * immediate
			}
		}
	}
	switch d.name {
	case "s_nop", "s_waitcnt", "s_sleep", "s_wakeup", "s_setprio", "s_icache_inv", "s_incperflevel", "s_decperflevel":
		return nop
	case "s_endpgm":
		return func(w *Wave) { w.State = Ended }
	case "s_barrier":
		return func(w *Wave) { w.State = AtBarrier }
	case "s_trap":
		return func(*Wave) { crash("raises trap %d", immediate) }
	case "s_set_gpr_idx_off":
		return func(w *Wave) { w.Mode &^= modeIndexing }
	case "s_set_gpr_idx_mode":
		return func(w *Wave) { w.S[m0Code] = w.S[m0Code]&^0xf000 | uint32(immediate)&0xf<<12 }
	}
	return nil
}

// nop executes an instruction that only affects timing or caches.
func nop(*Wave) {}
