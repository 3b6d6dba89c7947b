package opencl

import (
	"errors"
	"maps"
	"slices"
	"unsafe"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

const (
	memReadWrite = 1 << 0
	bufferRegion = 0x1220
	blocking     = 1
)

// A buffer is a sub-buffer in the middle of a larger one. The host reads and writes
// the whole buffer, with its guard zones. Kernels see only the sub-buffer.
type buffer struct {
	d           *Context
	whole       uintptr
	parts       map[int]uintptr // by their offset from the first
	guard, size int
}

// Alloc implements device.Handle.
func (d *Context) Alloc(size, guard int) (device.Buffer, error) {
	if d.olderThan(1, 1) {
		return nil, device.Faultf(result.Unsupported,
			"guard zones need the sub-buffers of OpenCL 1.1, and the driver has 1.0; install a newer one")
	}
	alignment := d.alignment()
	b := &buffer{d: d, size: size, guard: (guard + alignment - 1) / alignment * alignment, parts: map[int]uintptr{}}
	total := size + 2*b.guard
	if uint64(total) > d.info.MaxAlloc {
		return nil, device.Faultf(result.Unsupported,
			"a buffer of %d bytes with its guard zones is more than the device's largest, %d; use a smaller count",
			total, d.info.MaxAlloc)
	}
	err := d.OpenQueue() // for the buffer's transfers
	if err != nil {
		return nil, err
	}
	if b.whole, err = d.create(createBuffer, d.context, memReadWrite, uintptr(total), 0); err != nil {
		return nil, memoryFault("clCreateBuffer", err)
	}
	if _, err = b.from(0); err != nil {
		b.Free()
		return nil, err
	}
	return b, nil
}

// alignment returns the bytes of which a sub-buffer's start must be a multiple.
func (d *Context) alignment() int { return max(1, int(deviceInfo[uint32](d, deviceBaseAlignment))/8) }

// from returns the sub-buffer that starts at an offset, and ends at the trailing guard zone.
func (b *buffer) from(offset int) (_ uintptr, err error) {
	if b.parts[offset] != 0 {
		return b.parts[offset], nil
	}
	if alignment := b.d.alignment(); offset%alignment != 0 {
		return 0, device.Faultf(result.Unsupported,
			"an alias has the offset %d, and this device takes only multiples of %d bytes", offset, alignment)
	}
	region := [2]uintptr{uintptr(b.guard + offset), uintptr(b.size - offset)}
	b.parts[offset], err = b.d.create(
		createSubBuffer, b.whole, memReadWrite, bufferRegion, uintptr(unsafe.Pointer(&region)))
	return b.parts[offset], memoryFault("clCreateSubBuffer", err)
}

func (b *buffer) Write(offset int, data []byte) error {
	return memoryFault("clEnqueueWriteBuffer", b.transfer(enqueueWriteBuffer, offset, data))
}

func (b *buffer) Read(offset int, data []byte) error {
	return memoryFault("clEnqueueReadBuffer", b.transfer(enqueueReadBuffer, offset, data))
}

func (b *buffer) transfer(f function, offset int, data []byte) error {
	err := b.d.status(f, b.d.queue, b.whole, blocking, uintptr(b.guard+offset), uintptr(len(data)),
		uintptr(unsafe.Pointer(&data[0])), 0, 0, 0)
	if err != nil {
		return err
	}
	// A blocking write promises only that data may be reused.
	return b.d.status(finish, b.d.queue)
}

func (b *buffer) CopyFrom(other device.Buffer) error {
	from := other.(*buffer)
	err := b.d.status(enqueueCopyBuffer, b.d.queue, from.whole, b.whole,
		uintptr(from.guard), uintptr(b.guard), uintptr(b.size), 0, 0, 0)
	if err == nil {
		err = b.d.status(finish, b.d.queue)
	}
	return memoryFault("clEnqueueCopyBuffer", err)
}

func (b *buffer) Free() { b.d.release(append(slices.Collect(maps.Values(b.parts)), b.whole)...) }

func (d *Context) release(objects ...uintptr) {
	for _, object := range objects {
		if object != 0 {
			_ = d.status(releaseMemObject, object)
		}
	}
}

const memoryFull = "the device's memory is full; use smaller buffers, or stop other programs on it"

func memoryFault(function string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, allocationFailure):
		return device.Faultf(result.LaunchFailed, "%s: %v: %s", function, err, memoryFull)
	case errors.Is(err, outOfHostMemory):
		return device.Faultf(result.LaunchFailed,
			"%s: %v: the machine's memory is full; use smaller buffers", function, err)
	default:
		return device.Faultf(result.LaunchFailed, "%s: %v", function, err)
	}
}
