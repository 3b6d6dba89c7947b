package opencl

import "github.com/clgap/clgap/runners/internal/device"

// BuildDirectly builds source as an ordinary program does, without fetching its binary.
func (d *Context) BuildDirectly(source string, options []string) (device.Program, error) {
	p, err := d.fromSource(source)
	if err == nil {
		_, err = p.build(options)
	}
	return p, err
}
