package amdgpu

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject/elffile"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

// A module is a code object that has been read once for all of its kernels.
type module struct {
	*codeobject.Object
	image        *image        // nil if the code cannot be told apart by function
	instructions []instruction // by address
}

// An instruction is a line of a disassembly.
type instruction struct {
	address, size uint64
	text          string
}

// readModule returns nil if the object cannot be read. disassembly is what
// `llvm-objdump -d` prints for it; without that, the instructions are not counted.
func readModule(object []byte, disassembly string) *module {
	file, err := elffile.Read(object)
	if err != nil {
		return nil
	}
	m := new(module)
	if m.Object, err = codeobject.Read(file); err != nil {
		return nil
	}
	// Before linking, calls have no targets; version 2 has a header inside the code.
	if m.Linked && m.Version >= 3 {
		m.image, _ = readImage(object)
	}
	for line := range strings.Lines(disassembly) {
		text, comment, _ := strings.Cut(line, "// ")
		if e := encoding.FindStringSubmatch(comment); e != nil && !hasPrefix(strings.TrimSpace(text), ".", "<") {
			address, _ := strconv.ParseUint(e[1], 16, 64) // one too large lies in no function
			m.instructions = append(m.instructions,
				instruction{address, 4 * uint64(strings.Count(e[2], " ")), strings.TrimSpace(text)})
		}
	}
	slices.SortFunc(m.instructions, func(a, b instruction) int { return cmp.Compare(a.address, b.address) })
	return m
}

// encoding matches the comment that gives an instruction's address and words.
var encoding = regexp.MustCompile(`^([0-9A-F]+):((?: [0-9A-F]{8})+)`)

// resources returns the figures of a kernel in a code object, or nil if its metadata has no such kernel.
func resources(object []byte, disassembly, entry string) *result.Resources {
	m := readModule(object, disassembly)
	for i := 0; m != nil && i < len(m.Kernels); i++ {
		if m.Kernels[i].Name == entry {
			return m.kernel(&m.Kernels[i]).Resources
		}
	}
	return nil
}

// split returns every kernel of a code object.
func split(e target.Evidence) (kernels []target.Kernel) {
	m := readModule(e.Binary, e.Disassembly)
	for i := 0; m != nil && i < len(m.Kernels); i++ {
		kernels = append(kernels, m.kernel(&m.Kernels[i]))
	}
	return kernels
}

func (m *module) kernel(k *codeobject.Kernel) target.Kernel {
	r := &result.Resources{
		Registers: &k.VGPRs, ScalarRegisters: &k.SGPRs,
		Spills: new(k.VGPRSpills + k.SGPRSpills), ScalarSpills: &k.SGPRSpills,
		ScratchBytes: &k.ScratchBytes, DynamicStack: k.DynamicStack, LocalBytes: &k.LocalBytes,
	}
	if k.WaveSize > 0 {
		r.WaveSize = &k.WaveSize
	}
	out := target.Kernel{Name: k.Name, Resources: r}
	unit, known := computeUnitOf(m.Target.Processor)
	if unit.accumulators {
		r.AccumulationRegisters = &k.AGPRs
	}
	if !known || m.image == nil {
		return out
	}
	if settings, ok := m.image.settings(k.Name); ok {
		r.Occupancy = unit.occupancy(k, settings)
	}
	functions := m.image.reachable(k.Name, unit.generation)
	if functions == nil {
		return out
	}
	var code []instruction
	var size, decoded uint64
	for _, f := range functions {
		size, out.Listing = size+f.size, fmt.Appendf(out.Listing, "%s:\n", f.name)
		i, _ := slices.BinarySearchFunc(m.instructions, f.start,
			func(in instruction, address uint64) int { return cmp.Compare(in.address, address) })
		for ; i < len(m.instructions) && m.instructions[i].address-f.start < f.size; i++ {
			in := m.instructions[i]
			code, decoded, out.Listing = append(code, in), decoded+in.size, fmt.Appendf(out.Listing, "\t%s\n", in.text)
		}
	}
	if r.CodeBytes = new(int(size)); decoded == size {
		r.Instructions = mixOf(code, k.ScratchBytes > 0 || k.DynamicStack)
	}
	return out
}

func mixOf(code []instruction, hasScratch bool) *result.Instructions {
	mix := target.NewMix()
	for _, in := range code {
		for half := range strings.SplitSeq(in.text, " :: ") { // of a dual instruction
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
