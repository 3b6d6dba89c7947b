package amdgpu

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject/elffile"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

// resources returns the figures of a kernel in a code object, or nil if its
// metadata has no such kernel. disassembly is what `llvm-objdump -d` prints
// for the object; without it the instructions are not counted.
func resources(object []byte, disassembly, entry string) *result.Resources {
	file, err := elffile.Read(object)
	if err != nil {
		return nil
	}
	o, err := codeobject.Read(file)
	if err != nil {
		return nil
	}
	i := slices.IndexFunc(o.Kernels, func(k codeobject.Kernel) bool { return k.Name == entry })
	if i < 0 {
		return nil
	}
	k := &o.Kernels[i]
	r := &result.Resources{
		Registers: &k.VGPRs, ScalarRegisters: &k.SGPRs,
		Spills: new(k.VGPRSpills + k.SGPRSpills), ScalarSpills: &k.SGPRSpills,
		ScratchBytes: &k.ScratchBytes, DynamicStack: k.DynamicStack, LocalBytes: &k.LocalBytes,
	}
	if k.WaveSize > 0 {
		r.WaveSize = &k.WaveSize
	}
	unit, known := computeUnitOf(o.Target.Processor)
	if unit.accumulators {
		r.AccumulationRegisters = &k.AGPRs
	}
	// Before linking, calls have no targets; version 2 has a header inside the code.
	if !known || !o.Linked || o.Version < 3 {
		return r
	}
	im, err := readImage(object)
	if err != nil {
		return r
	}
	if settings, ok := im.settings(entry); ok {
		r.Occupancy = unit.occupancy(k, settings)
	}
	if functions := im.reachable(entry, unit.generation); functions != nil {
		r.CodeBytes = new(0)
		for _, f := range functions {
			*r.CodeBytes += int(f.size)
		}
		r.Instructions = mixOf(disassembly, functions, k.ScratchBytes > 0 || k.DynamicStack)
	}
	return r
}

// listed matches an instruction's text, address and encoding in a disassembly.
var listed = regexp.MustCompile(`^\s+(\S.*?)\s*// ([0-9A-F]+):((?: [0-9A-F]{8})+)`)

// mixOf counts the functions' instructions. It returns nil unless the disassembly decodes every byte of them.
func mixOf(disassembly string, functions []function, hasScratch bool) *result.Instructions {
	mix, missing := target.NewMix(), uint64(0)
	for _, f := range functions {
		missing += f.size
	}
	for line := range strings.Lines(disassembly) {
		m := listed.FindStringSubmatch(line)
		if m == nil || hasPrefix(m[1], ".", "<") {
			continue
		}
		address, _ := strconv.ParseUint(m[2], 16, 64) // one too large lies in no function
		if !slices.ContainsFunc(functions, func(f function) bool { return address-f.start < f.size }) {
			continue
		}
		missing -= 4 * uint64(strings.Count(m[3], " "))
		for half := range strings.SplitSeq(m[1], " :: ") { // of a dual instruction
			mnemonic, operands, _ := strings.Cut(half, " ")
			mnemonic = strings.TrimSuffix(strings.TrimSuffix(mnemonic, "_e32"), "_e64")
			// LLVM uses buffer instructions for scratch memory, and before gfx8 with addr64 for global memory.
			isBufferAccess := hasPrefix(mnemonic, "buffer_load", "buffer_store")
			if hasScratch && isBufferAccess && !strings.Contains(operands, "addr64") {
				target.Count(mix, mnemonic, result.ScratchMemory)
			} else {
				target.Count(mix, mnemonic, classOf(mnemonic))
			}
		}
	}
	if missing != 0 {
		return nil
	}
	return mix
}

func classOf(mnemonic string) result.InstructionClass {
	switch is := func(prefixes ...string) bool { return hasPrefix(mnemonic, prefixes...) }; {
	case is("s_wait", "s_barrier", "s_nop", "v_nop", "s_sleep", "s_delay_alu", "s_clause", "s_setprio", "s_sendmsg",
		"s_inst_prefetch", "s_set_inst_prefetch", "s_code_end", "s_dcache_", "s_icache_", "s_gl1_inv",
		"buffer_wb", "buffer_inv", "buffer_gl", "global_wb", "global_inv"):
		return result.Waiting
	case is("s_branch", "s_cbranch", "s_setpc", "s_swappc", "s_call", "s_endpgm", "s_trap"):
		return result.ControlFlow
	case is("s_load", "s_buffer_", "s_store", "s_atomic", "s_prefetch"):
		return result.ConstantMemory
	case is("s_"):
		return result.ScalarALU
	case is("ds_", "lds_"):
		return result.LocalMemory
	case is("scratch_"):
		return result.ScratchMemory
	case is("global_", "flat_", "buffer_", "tbuffer_", "image_"):
		return result.GlobalMemory
	}
	return result.VectorALU
}

func hasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}
