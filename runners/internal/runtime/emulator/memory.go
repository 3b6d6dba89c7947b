package emulator

import (
	"fmt"
	"slices"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// Each region has a slot of the address space to itself, too wide for a 32-bit
// index of 8-byte elements to reach the next. The lowest slots hold no region.
const (
	slotBits  = 36
	firstSlot = 16
	slots     = 1<<(47-slotBits) - firstSlot

	// serviceAddress stands for what only a real runtime can provide, such as printf's buffer.
	serviceAddress = 2 << slotBits
	// scratchAddress is where buffer descriptors find the scratch memory of a group.
	scratchAddress = 4 << slotBits
)

// memory is the global address space.
type memory struct{ regions []*region }

type region struct {
	address  uint64
	bytes    []byte
	readOnly int // the number of leading bytes that kernels cannot write
}

func (m *memory) add(bytes []byte, readOnly int) (*region, error) {
	slot := slices.Index(m.regions, nil)
	if slot < 0 {
		if slot = len(m.regions); slot == slots {
			return nil, device.Faultf(result.Unsupported,
				"the emulator holds at most %d buffers and programs; use fewer", slots)
		}
		m.regions = append(m.regions, nil)
	}
	m.regions[slot] = &region{address: uint64(firstSlot+slot) << slotBits, bytes: bytes, readOnly: readOnly}
	return m.regions[slot], nil
}

func (m *memory) remove(r *region) {
	if slot := slices.Index(m.regions, r); slot >= 0 {
		m.regions[slot] = nil
	}
}

// Bytes implements isa.Memory.
func (m *memory) Bytes(address uint64, size int, write bool) ([]byte, *device.Fault) {
	where := "outside every buffer"
	if slot := address>>slotBits - firstSlot; slot < uint64(len(m.regions)) && m.regions[slot] != nil {
		r := m.regions[slot]
		if offset := int(address - r.address); offset+size <= len(r.bytes) {
			if !write || offset >= r.readOnly {
				return r.bytes[offset : offset+size], nil
			}
			where = "in constant memory"
		}
	}
	if address>>slotBits == serviceAddress>>slotBits {
		return nil, device.Faultf(result.Unsupported, "uses a service of the runtime, such as printf, "+
			"which is not emulated; remove the call, or check this variant on a card")
	}
	verb := "reads"
	if write {
		verb = "writes"
	}
	return nil, device.Faultf(result.Crashed, "%s %d bytes at address %#x, %s", verb, size, address, where)
}

// poison is what registers and memory hold before they are written. As a float
// or a double it is huge, and as an address or an index it is outside all memory.
const poison = 0x7adbad5b

func fillWithPoison(bytes []byte) {
	n := copy(bytes, []byte{poison & 0xff, poison >> 8 & 0xff, poison >> 16 & 0xff, poison >> 24})
	for n < len(bytes) {
		n += copy(bytes[n:], bytes[:n])
	}
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// bufferAlignment is ROCm's CL_DEVICE_MEM_BASE_ADDR_ALIGN, in bytes.
const bufferAlignment = 256

type buffer struct {
	*region
	memory      *memory
	guard, size int
}

func (d *emulated) Alloc(size, guard int) (device.Buffer, error) {
	guard = roundUp(guard, bufferAlignment)
	total := roundUp(size, bufferAlignment) + 2*guard
	if size < 0 || guard < 0 || size > maxAlloc || total > maxAlloc {
		return nil, device.Faultf(result.Unsupported,
			"a buffer of %d bytes with its guard zones is more than the device's largest, %d; use a smaller count",
			total, maxAlloc)
	}
	r, err := d.memory.add(make([]byte, total), 0)
	if err != nil {
		return nil, err
	}
	fillWithPoison(r.bytes)
	return &buffer{region: r, memory: &d.memory, guard: guard, size: size}, nil
}

func (b *buffer) span(offset, size int) ([]byte, error) {
	if offset < -b.guard || offset+size > b.size+b.guard {
		return nil, fmt.Errorf("%d bytes at offset %d are outside a buffer of %d bytes and its guard zones",
			size, offset, b.size)
	}
	return b.bytes[b.guard+offset:][:size], nil
}

func (b *buffer) Write(offset int, data []byte) error {
	span, err := b.span(offset, len(data))
	copy(span, data)
	return err
}

func (b *buffer) Read(offset int, data []byte) error {
	span, err := b.span(offset, len(data))
	copy(data, span)
	return err
}

func (b *buffer) CopyFrom(other device.Buffer) error {
	from := other.(*buffer)
	return b.Write(0, from.bytes[from.guard:][:from.size])
}

func (b *buffer) Free() { b.memory.remove(b.region) }
