package opencl

import (
	"unsafe"

	"github.com/clgap/clgap/internal/runners/device"
)

// BuildDirectly builds source as an ordinary program does, without fetching its binary.
func (d *Device) BuildDirectly(source string, options []string) (device.Program, error) {
	text := cString(source)
	handle, err := d.create(createProgramWithSource, d.context, 1, uintptr(unsafe.Pointer(&text)), 0)
	if err != nil {
		return nil, err
	}
	p := &program{d: d, handle: handle, kernels: map[string]uintptr{}}
	_, err = p.build(options)
	return p, err
}
