package opencl

import "github.com/clgap/clgap/internal/runners/device"

// BuildDirectly builds source as an ordinary program does, without fetching its binary.
func (d *Device) BuildDirectly(source string, options []string) (device.Program, error) {
	p, err := d.fromSource(source)
	if err == nil {
		_, err = p.build(options)
	}
	return p, err
}
