package result

// Resources are what a kernel, with the functions that it calls, takes from the
// hardware. A figure is nil where it is unknown or the target has no such thing.
type Resources struct {
	// Registers are per work-item. On AMDGPU they are the VGPRs, and cover the AGPRs.
	Registers             *int `json:"registers,omitempty"`
	AccumulationRegisters *int `json:"accumulation_registers,omitempty"` // AGPRs on AMDGPU
	ScalarRegisters       *int `json:"scalar_registers,omitempty"`       // SGPRs on AMDGPU
	// Spills counts spilled registers of every kind. NVIDIA reports bytes of
	// spill stores, which count as one register for every four.
	Spills *int `json:"spills,omitempty"`
	// ScalarSpills are those of the Spills that are SGPRs, which usually go to VGPRs and not to memory.
	ScalarSpills *int `json:"scalar_spills,omitempty"`
	ScratchBytes *int `json:"scratch_bytes,omitempty"` // private memory per work-item
	// DynamicStack says that the kernel's stack can grow beyond ScratchBytes.
	DynamicStack bool `json:"dynamic_stack,omitempty"`
	LocalBytes   *int `json:"local_bytes,omitempty"` // statically allocated local memory per group
	WaveSize     *int `json:"wave_size,omitempty"`   // work-items in a wave
	// Occupancy is the most waves that one SIMD holds at once, as LLVM computes
	// it: at the best group size that the kernel allows, without local arguments.
	Occupancy    *int          `json:"occupancy,omitempty"`
	CodeBytes    *int          `json:"code_bytes,omitempty"` // of machine code, which PTX is not
	Instructions *Instructions `json:"instructions,omitempty"`
}

// Instructions counts the instructions in the code, not those that are
// executed. Each map adds up to Total, and has no zeros.
type Instructions struct {
	Total      int                      `json:"total"`
	ByClass    map[InstructionClass]int `json:"by_class"`
	ByMnemonic map[string]int           `json:"by_mnemonic"`
}

// An InstructionClass is a kind of work, the same on every target.
type InstructionClass string

// The classes of instruction.
const (
	VectorALU      InstructionClass = "vector_alu"      // arithmetic and moves for each work-item
	ScalarALU      InstructionClass = "scalar_alu"      // the same, once for a wave
	GlobalMemory   InstructionClass = "global_memory"   // also images, and generic addresses
	ConstantMemory InstructionClass = "constant_memory" // scalar loads on AMDGPU; constants and parameters in PTX
	LocalMemory    InstructionClass = "local_memory"
	ScratchMemory  InstructionClass = "scratch_memory"
	ControlFlow    InstructionClass = "control_flow" // branches, calls and returns
	Waiting        InstructionClass = "waiting"      // waits, barriers, fences, no-ops and scheduling hints
)
