package opencl

import (
	"errors"
	"runtime"
	"unsafe"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

const (
	deviceImageSupport = 0x1016
	memReadOnly        = 1 << 2
)

type image struct {
	d      *Context
	handle uintptr
	store  uintptr // the buffer that holds the pixels of a 1d_buffer image
	region [3]int
}

// imageDescription is cl_image_desc.
type imageDescription struct {
	shape                        uint32
	width, height, depth, layers int
	_                            [2]int    // pitches
	_                            [2]uint32 // mip levels and samples
	store                        uintptr
}

// AllocImage implements device.Imager.
func (d *Context) AllocImage(want *spec.Image, readOnly bool) (device.Buffer, error) {
	if d.olderThan(1, 2) || deviceInfo[uint32](d, deviceImageSupport) == 0 {
		return nil, device.Faultf(result.Unsupported, "the device lacks the images of OpenCL 1.2; use another")
	}
	err := d.OpenQueue()
	if err != nil {
		return nil, err
	}
	m := &image{d: d, region: [3]int{1, 1, 1}}
	copy(m.region[:], want.Size)
	flags := uintptr(memReadWrite)
	if readOnly {
		flags = memReadOnly
	}
	desc := imageDescription{shape: spec.ImageShapes[want.Shape], width: m.region[0]}
	switch want.Shape {
	case "2d":
		desc.height = m.region[1]
	case "3d":
		desc.height, desc.depth = m.region[1], m.region[2]
	case "1d_array":
		desc.layers = m.region[1]
	case "2d_array":
		desc.height, desc.layers = m.region[1], m.region[2]
	case "1d_buffer":
		size := uintptr(desc.width * want.Pixel().Size)
		if m.store, err = d.create(createBuffer, d.context, flags, size, 0); err != nil {
			return nil, memoryFault("clCreateBuffer", err)
		}
		desc.store = m.store
	}
	format := [2]uint32{spec.ChannelOrders[want.Order], spec.ChannelTypes[want.Channel]}
	m.handle, err = d.create(createImage, d.context, flags,
		uintptr(unsafe.Pointer(&format)), uintptr(unsafe.Pointer(&desc)), 0)
	if err == nil {
		return m, nil
	}
	if m.Free(); errors.Is(err, allocationFailure) || errors.Is(err, outOfHostMemory) {
		return nil, memoryFault("clCreateImage", err)
	}
	return nil, device.Faultf(result.Unsupported, "the device has no %s image of the format %s and the size %v "+
		"(clCreateImage: %v); use another format, or a smaller size", want.Shape, want.Format(), want.Size, err)
}

func (m *image) Write(_ int, data []byte) error {
	return memoryFault("clEnqueueWriteImage", m.transfer(enqueueWriteImage, data))
}

func (m *image) Read(_ int, data []byte) error {
	return memoryFault("clEnqueueReadImage", m.transfer(enqueueReadImage, data))
}

func (m *image) transfer(f function, data []byte) error {
	var origin [3]int
	err := m.d.status(f, m.d.queue, m.handle, blocking, uintptr(unsafe.Pointer(&origin)),
		uintptr(unsafe.Pointer(&m.region)), 0, 0, uintptr(unsafe.Pointer(&data[0])), 0, 0, 0)
	if err == nil {
		err = m.d.status(finish, m.d.queue)
	}
	runtime.KeepAlive(data)
	return err
}

func (m *image) CopyFrom(other device.Buffer) error {
	var origin [3]int
	err := m.d.status(enqueueCopyImage, m.d.queue, other.(*image).handle, m.handle, uintptr(unsafe.Pointer(&origin)),
		uintptr(unsafe.Pointer(&origin)), uintptr(unsafe.Pointer(&m.region)), 0, 0, 0)
	if err == nil {
		err = m.d.status(finish, m.d.queue)
	}
	return memoryFault("clEnqueueCopyImage", err)
}

func (m *image) Free() { m.d.release(m.handle, m.store) }

// sampler returns a sampler, which lives as long as the context.
func (d *Context) sampler(want spec.Sampler) (_ uintptr, err error) {
	if d.samplers[want] != 0 {
		return d.samplers[want], nil
	}
	var normalized uintptr
	if want.Normalized {
		normalized = 1
	}
	d.samplers[want], err = d.create(createSampler, d.context, normalized,
		uintptr(spec.AddressingModes[want.Addressing]), uintptr(spec.FilterModes[want.Filter]))
	if err != nil {
		return 0, device.Faultf(result.Unsupported, "the device has no such sampler (clCreateSampler: %v)", err)
	}
	return d.samplers[want], nil
}
