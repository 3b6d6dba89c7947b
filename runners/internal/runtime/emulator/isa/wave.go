// Package isa executes the instructions of gfx803 and gfx942, one wavefront at a time.
//
// An instruction is decoded once into a closure, which fetches its operands,
// applies their modifiers and calls an operation. The operations follow AMD's ISA manuals.
// Every instruction ends before the next begins, so a missing s_waitcnt or s_nop is not detected.
package isa

import (
	"iter"
	"math/bits"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// Lanes is the number of work-items in a wavefront.
const Lanes = 64

// The flat addresses at which a group's local memory and a work-item's scratch memory appear.
const (
	SharedBase  uint64 = 1 << 48
	PrivateBase uint64 = 2 << 48
)

// Operand codes. Those below 128 index Wave.S.
const (
	vccCode     = 106
	m0Code      = 124
	execCode    = 126
	sdwaCode    = 249
	dppCode     = 250
	literalCode = 255
	firstVGPR   = 256
	firstAGPR   = 512
)

// Memory is the global address space.
type Memory interface {
	// Bytes returns the memory at an address, or a *device.Fault whose detail
	// continues a sentence that starts with an instruction.
	Bytes(address uint64, size int, write bool) ([]byte, *device.Fault)
}

// A State says why a wavefront is not running.
type State int

// The states of a wavefront.
const (
	Ready State = iota
	AtBarrier
	Ended
)

// A Wave is a wavefront.
type Wave struct {
	S     [128]uint32
	V     [512][Lanes]uint32 // the VGPRs, then the AGPRs
	PC    uint64
	Mode  uint32 // the MODE register
	State State

	Memory Memory
	Local  []byte // shared with the rest of the group
	// Scratch is the private memory of lane 0, then that of lane 1, and so on.
	Scratch []byte
	// ScratchBase is where a buffer descriptor must point to reach Scratch.
	ScratchBase uint64

	scc bool
	alu alu
}

// Fields of the MODE register.
const (
	modeRounding  = 0xf
	modeDX10Clamp = 1 << 8
	modeIEEE      = 1 << 9
	modeIndexing  = 1 << 27
)

// SetExec sets the mask of active lanes.
func (w *Wave) SetExec(mask uint64) { w.setPair(execCode, mask) }

func (w *Wave) exec() uint64 { return w.pair(execCode) }

func (w *Wave) pair(code int) uint64 { return uint64(w.S[code]) | uint64(w.S[code+1])<<32 }

func (w *Wave) setPair(code int, v uint64) { w.S[code], w.S[code+1] = uint32(v), uint32(v>>32) }

func (w *Wave) vectorPair(register, lane int) uint64 {
	return uint64(w.V[register][lane]) | uint64(w.V[register+1][lane])<<32
}

// active yields the lanes of a mask in ascending order.
func active(mask uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for m := mask; m != 0; m &= m - 1 {
			if !yield(bits.TrailingZeros64(m) & (Lanes - 1)) {
				return
			}
		}
	}
}

// Run executes at most limit instructions, while the wavefront is Ready. Its error is a *device.Fault.
func (w *Wave) Run(code *Code, limit int) (err error) {
	var in *instruction
	var at uint64
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		fault, ok := cause.(*device.Fault)
		if !ok {
			fault = device.Faultf(result.Unsupported, "cannot be emulated: %v", cause)
		}
		err = device.Faultf(fault.Status, "%s at %#x %s", in.name, at, fault.Detail)
	}()
	for ; limit > 0 && w.State == Ready; limit-- {
		next := code.at(w.PC)
		if next == nil {
			return device.Faultf(result.Crashed,
				"control passes to address %#x, which is outside the program's code", w.PC)
		}
		in, at = next, w.PC-code.base
		w.PC += uint64(in.size)
		in.run(w)
	}
	return nil
}

// unsupported ends the decoding or execution of an instruction that cannot be emulated exactly.
func unsupported(format string, args ...any) {
	panic(device.Faultf(result.Unsupported, "is not emulated"+format+"; check this variant on a card", args...))
}

// crash ends an instruction that the program should never have reached.
func crash(format string, args ...any) { panic(device.Faultf(result.Crashed, format, args...)) }
