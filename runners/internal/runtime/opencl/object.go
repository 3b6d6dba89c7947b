package opencl

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/clgap/clgap/runners/internal/device"
)

const (
	programBinaryType = 0x1184
	compiledObject    = 1
)

// CompileObject is a quicker Compile for PoCL, which answers the request for an
// executable's binary by generating code for any local size, and then never runs
// that code. An object has none, and Load links it to the machine code that
// clBuildProgram would give.
//
// It returns no binary where Compile must do the work: on other drivers, with
// an option that a later stage reads too, and to say why a build fails.
func (d *Context) CompileObject(source string, options []string) (binary []byte, log string) {
	if d.info.Family() != device.PoCL || slices.ContainsFunc(options, outlivesFrontEnd) {
		return nil, ""
	}
	p, err := d.fromSource(source)
	if err != nil {
		return nil, ""
	}
	defer p.Free()
	if d.status(compileProgram, p.handle, 1, uintptr(unsafe.Pointer(&d.handle)),
		uintptr(unsafe.Pointer(cString(strings.Join(options, " ")))), 0, 0, 0, 0, 0) != nil {
		return nil, ""
	}
	if binary, err = p.binary(); err != nil {
		return nil, ""
	}
	log = p.log()
	if p.link(nil) != nil {
		return nil, ""
	}
	return binary, log
}

func outlivesFrontEnd(option string) bool {
	return !slices.ContainsFunc([]string{"-D", "-U", "-I", "-cl-std=CL1."}, func(prefix string) bool { return strings.HasPrefix(option, prefix) })
}

func (p *program) isObject() bool {
	return number[uint32](p.d.platform, getProgramBuildInfo, p.handle, p.d.handle, programBinaryType) == compiledObject
}

// link replaces a compiled object with the executable that it links to.
func (p *program) link(options []string) error {
	d := p.d
	options = slices.DeleteFunc(slices.Clone(options), func(o string) bool { return !outlivesFrontEnd(o) })
	linked, err := d.create(linkProgram, d.context, 1, uintptr(unsafe.Pointer(&d.handle)),
		uintptr(unsafe.Pointer(cString(strings.Join(options, " ")))), 1, uintptr(unsafe.Pointer(&p.handle)), 0, 0)
	if linked != 0 { // a failed link may give a program too, for its log
		_ = d.status(releaseProgram, p.handle)
		p.handle = linked
	}
	return err
}
