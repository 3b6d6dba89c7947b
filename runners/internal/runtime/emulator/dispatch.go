package emulator

import (
	"encoding/binary"
	"slices"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime/emulator/isa"
)

// A descriptor tells the hardware how to start a kernel. LLVM's AMDGPU user guide gives its layout.
type descriptor struct {
	LocalBytes, ScratchBytes, KernargBytes uint32
	_                                      uint32
	Entry                                  int64 // from the descriptor
	_                                      [20]byte
	Resources3, Resources1, Resources2     uint32
	Properties, Preload                    uint16
	_                                      uint32
}

const (
	// timeSlice is how many instructions a wavefront runs before the next one runs.
	// Wavefronts take turns, since one may spin until another has written something.
	timeSlice = 1 << 14
	// localGranule is the unit in which a group is given local memory.
	localGranule = 512
	// preloadPrologue is the size of the code that loads arguments where the firmware cannot preload them.
	// The emulator skips that code, as firmware that can preload them does.
	preloadPrologue = 256
)

// run executes the groups one after another.
func (l *launch) run() error {
	count := roundUp(l.groupSize(), isa.Lanes) / isa.Lanes
	for len(l.d.waves) < count {
		l.d.waves = append(l.d.waves, new(isa.Wave))
	}
	waves, local := l.d.waves[:count], make([]byte, roundUp(l.localBytes, localGranule))
	for _, w := range waves {
		w.Memory, w.Local, w.Scratch = &l.d.memory, local, make([]byte, l.scratchBytes*isa.Lanes)
	}
	for z := range l.global[2] / l.local[2] {
		for y := range l.global[1] / l.local[1] {
			for x := range l.global[0] / l.local[0] {
				fillWithPoison(local)
				for i, w := range waves {
					l.start(w, [3]int{x, y, z}, i, count)
				}
				if fault := device.AsFault(l.runGroup(waves)); fault != nil {
					return device.Faultf(fault.Status, "%s, group (%d, %d, %d): %s",
						l.kernel.Name, x, y, z, fault.Detail)
				}
			}
		}
	}
	return nil
}

func (l *launch) runGroup(waves []*isa.Wave) error {
	some := func(s isa.State) bool {
		return slices.ContainsFunc(waves, func(w *isa.Wave) bool { return w.State == s })
	}
	for {
		for some(isa.Ready) {
			for _, w := range waves {
				if err := w.Run(l.code, timeSlice); err != nil {
					return err
				}
			}
		}
		// A barrier does not wait for wavefronts that have ended.
		if !some(isa.AtBarrier) {
			return nil
		}
		for _, w := range waves {
			if w.State == isa.AtBarrier {
				w.State = isa.Ready
			}
		}
	}
}

// start gives a wavefront, one of count in a group, the state that the descriptor asks for.
func (l *launch) start(w *isa.Wave, group [3]int, index, count int) {
	d := &l.kernel.descriptor
	for i := range w.S {
		w.S[i] = poison
	}
	for i := range w.V[0] {
		w.V[0][i] = poison
	}
	for n := 1; n < len(w.V); n *= 2 {
		copy(w.V[n:], w.V[:n])
	}
	fillWithPoison(w.Scratch)
	w.State, w.PC = isa.Ready, l.kernel.address+uint64(d.Entry)
	if d.Preload&0x7f != 0 {
		w.PC += preloadPrologue
	}
	// The rounding and denormal modes, DX10 clamp, and IEEE mode.
	w.Mode = d.Resources1>>12&0xff | d.Resources1>>21&1<<8 | d.Resources1>>23&1<<9
	scratchOffset := index * len(w.Scratch)
	w.ScratchBase = scratchAddress + uint64(scratchOffset)

	userCount := d.Resources2 >> 1 & 0x1f
	copy(w.S[:userCount], l.userRegisters())
	var system []uint32
	for i, v := range []int{group[0], group[1], group[2], count} {
		if i == 3 && index == 0 {
			v |= 1 << 31 // the group's first wavefront
		}
		if d.Resources2>>(7+i)&1 != 0 {
			system = append(system, uint32(v))
		}
	}
	if d.Resources2&1 != 0 && l.d.processor == isa.GFX803 {
		system = append(system, uint32(scratchOffset))
	}
	copy(w.S[userCount:], system)
	l.setWorkItems(w, index)
}

// userRegisters returns the first SGPRs, which are the same in every wavefront.
func (l *launch) userRegisters() (values []uint32) {
	d := &l.kernel.descriptor
	pair := func(v uint64) []uint32 { return []uint32{uint32(v), uint32(v >> 32)} }
	scratch := isa.ScratchDescriptor(scratchAddress)
	for i, words := range [][]uint32{
		scratch[:],
		pair(l.packet.address),
		pair(l.packet.address + queueOffset),
		pair(l.packet.address + kernargOffset),
		pair(0),                     // the dispatch's id
		{0, uint32(l.scratchBytes)}, // flat scratch: the queue's offset, and a work-item's size
		{uint32(l.scratchBytes)},
	} {
		if d.Properties>>i&1 != 0 {
			values = append(values, words...)
		}
	}
	for i := range int(d.Preload & 0x7f) {
		values = append(values, binary.LittleEndian.Uint32(l.packet.bytes[kernargOffset+4*(int(d.Preload>>7)+i):]))
	}
	return values
}

// setWorkItems sets the local ids, which gfx942 packs into one register, and the active lanes.
func (l *launch) setWorkItems(w *isa.Wave, index int) {
	items := min(isa.Lanes, l.groupSize()-index*isa.Lanes)
	w.SetExec(1<<items - 1)
	axes := min(int(l.kernel.descriptor.Resources2>>11&3)+1, 3)
	for lane := range items {
		rest := index*isa.Lanes + lane
		w.V[0][lane] = 0
		for axis := range axes {
			id := uint32(rest % l.local[axis])
			rest /= l.local[axis]
			if l.d.processor == isa.GFX942 {
				w.V[0][lane] |= id << (10 * axis)
			} else {
				w.V[axis][lane] = id
			}
		}
	}
}
