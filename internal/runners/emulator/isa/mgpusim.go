package isa

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"github.com/sarchlab/akita/v4/mem/vm"
	"github.com/sarchlab/mgpusim/v4/amd/emu/cdna3"
	"github.com/sarchlab/mgpusim/v4/amd/insts"
)

// borrowed lists the mnemonics that MGPUSim executes, for both processors. A
// test holds each to the manual's definition here. Of those left out, MGPUSim
// lacks some, gets some wrong, and cannot clamp others.
var borrowed = strings.Fields(`
	s_add_i32 s_add_u32 s_addc_u32 s_and_b32 s_and_b64 s_andn2_b32 s_andn2_b64 s_ashr_i32 s_ashr_i64 s_bfe_i32 s_bfe_u32
	s_bfm_b32 s_brev_b32 s_cmp_eq_i32 s_cmp_eq_u32 s_cmp_ge_i32 s_cmp_ge_u32 s_cmp_gt_i32 s_cmp_gt_u32 s_cmp_le_i32
	s_cmp_le_u32 s_cmp_lg_i32 s_cmp_lg_u32 s_cmp_lt_i32 s_cmp_lt_u32 s_cselect_b32 s_cselect_b64 s_lshl_b32 s_lshl_b64
	s_lshr_b32 s_lshr_b64 s_max_i32 s_max_u32 s_min_i32 s_min_u32 s_mov_b32 s_mov_b64 s_mul_hi_u32 s_mul_i32 s_or_b32
	s_or_b64 s_orn2_b32 s_orn2_b64 s_sub_i32 s_sub_u32 s_subb_u32 s_xor_b32 s_xor_b64 v_add3_u32 v_add_f32 v_add_f64
	v_add_lshl_u32 v_and_b32 v_ashrrev_i32 v_bfe_u32 v_bfrev_b32 v_cmp_eq_f32 v_cmp_eq_u32 v_cmp_eq_u64 v_cmp_f_u64
	v_cmp_ge_f32 v_cmp_ge_i32 v_cmp_ge_u32 v_cmp_ge_u64 v_cmp_gt_f32 v_cmp_gt_i16 v_cmp_gt_i32 v_cmp_gt_u32 v_cmp_gt_u64
	v_cmp_le_f32 v_cmp_le_i32 v_cmp_le_u32 v_cmp_le_u64 v_cmp_lt_f32 v_cmp_lt_i32 v_cmp_lt_u32 v_cmp_lt_u64 v_cmp_ne_i32
	v_cmp_ne_u32 v_cmp_ne_u64 v_cmp_t_u64 v_cndmask_b32 v_cvt_f32_f64 v_cvt_f32_i32 v_cvt_f32_u32 v_cvt_f32_ubyte0
	v_cvt_f64_f32 v_cvt_f64_i32 v_cvt_f64_u32 v_cvt_u32_f32 v_ffbh_u32 v_lshl_add_u32 v_lshl_or_b32 v_lshlrev_b16
	v_lshlrev_b32 v_lshrrev_b32 v_max3_i32 v_max3_u32 v_max_i32 v_max_u32 v_med3_i32 v_min3_i32 v_min3_u32 v_min_i32
	v_min_u32 v_mov_b32 v_mov_b64 v_mul_f32 v_mul_f64 v_mul_hi_u32 v_mul_lo_u32 v_not_b32 v_or_b32 v_rcp_f32 v_rcp_f64
	v_rcp_iflag_f32 v_rndne_f32 v_rsq_f32 v_sqrt_f32 v_sub_f32 v_subrev_f32 v_trunc_f32 v_xor_b32
`)

// operations is the manual's table with MGPUSim's arithmetic in place of the borrowed entries'.
var operations = sync.OnceValue(func() table {
	t, decoder := manualOperations(), insts.NewDisassembler()
	decoder.IsCDNA3 = true
	for o, name := range mnemonics()[GFX942] {
		if op := t[name]; slices.Contains(borrowed, name) {
			op.run = simulated(decoder, o)
			t[name] = op
		}
	}
	return t
})

// simulated returns a function that has MGPUSim decode an opcode, and execute it on an alu.
func simulated(decoder *insts.Disassembler, o opcode) func(*alu) {
	f := insts.FormatTable[map[string]insts.FormatType{
		"sop1": insts.SOP1, "sop2": insts.SOP2, "sopc": insts.SOPC, "vop1": insts.VOP1, "vop2": insts.VOP2, "vopc": insts.VOPC, "vop3": insts.VOP3a,
	}[o.format]]
	// The operands are all register 0: the alu tells them apart by their places.
	word := uint64(f.Encoding) | uint64(o.number)<<f.OpcodeLow
	inst, err := decoder.Decode(binary.LittleEndian.AppendUint64(nil, word))
	unit := cdna3.NewALU(nil)
	return func(x *alu) {
		if err != nil {
			refuse(": MGPUSim does not decode it (%v)", err)
		}
		x.borrowed = inst
		unit.Run((*simState)(x))
	}
}

// A simState presents an alu to MGPUSim as the state of a wavefront.
type simState alu

func (s *simState) Inst() *insts.Inst { return s.borrowed }
func (s *simState) EXEC() uint64      { return s.exec }
func (s *simState) VCC() uint64       { return s.maskIn }
func (s *simState) SetVCC(v uint64)   { s.maskOut = v }
func (s *simState) SCC() byte         { return byte(bit(s.scc)) }
func (s *simState) SetSCC(v byte)     { s.scc = v != 0 }

func (s *simState) ReadOperand(o *insts.Operand, lane int) uint64 {
	switch o {
	case s.borrowed.Src0:
		return s.src[0][lane]
	case s.borrowed.Src1:
		return s.src[1][lane]
	}
	return s.src[2][lane]
}

func (s *simState) WriteOperand(o *insts.Operand, lane int, v uint64) {
	if o == s.borrowed.SDst {
		s.maskOut = v
	} else {
		s.dst[lane] = v
	}
}

// No borrowed operation needs the rest of a wavefront.

func (*simState) PID() vm.PID                                      { panic(beyondALU) }
func (*simState) PC() uint64                                       { panic(beyondALU) }
func (*simState) SetPC(uint64)                                     { panic(beyondALU) }
func (*simState) SetEXEC(uint64)                                   { panic(beyondALU) }
func (*simState) ReadOperandBytes(*insts.Operand, int, int) []byte { panic(beyondALU) }
func (*simState) WriteOperandBytes(*insts.Operand, int, []byte)    { panic(beyondALU) }

const beyondALU = "MGPUSim asked for more than the operands"
