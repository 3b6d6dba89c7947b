package opencl

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/device"
)

const (
	programBinaryType = 0x1184
	compiledObject    = 1
)

// CompileObject is a faster Compile for PoCL. When asked for an executable's binary, PoCL
// generates code that works for any local size, and never runs it. A compiled object has no
// such code, and Load links it into the same machine code that clBuildProgram would give.
//
// It returns no binary if the caller must use Compile: on other drivers, if an option
// affects more than the front end, or if the build fails, since Compile reports why.
func (d *Context) CompileObject(source string, options []string) (binary []byte, log string) {
	if d.info.Family() != device.PoCL || slices.ContainsFunc(options, affectsBackEnd) {
		return nil, ""
	}
	p, err := d.fromSource(source)
	if err != nil {
		return nil, ""
	}
	defer p.Free()
	if p.compile(options) != nil {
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

// affectsBackEnd reports whether a stage after the front end may read the option.
func affectsBackEnd(option string) bool {
	return !hasAnyPrefix(option, "-D", "-U", "-I", "-cl-std=CL1.")
}

func (p *program) isObject() bool {
	kind := property[uint32](p.d.platform, getProgramBuildInfo, p.handle, p.d.handle, programBinaryType)
	return kind == compiledObject
}

func (p *program) compile(options []string) error {
	return p.d.status(compileProgram, p.handle, 1, uintptr(unsafe.Pointer(&p.d.handle)),
		uintptr(unsafe.Pointer(cString(strings.Join(options, " ")))), 0, 0, 0, 0, 0)
}

// compileAndLink makes p the executable of its own source and those of the others, and returns the logs.
func (p *program) compileAndLink(others []*program, options []string) (log string, _ error) {
	for _, unit := range append([]*program{p}, others...) {
		err := unit.compile(options)
		if log = wording.Join("\n", log, unit.log()); err != nil {
			return log, err
		}
	}
	err := p.link(nil, others...)
	return wording.Join("\n", log, p.log()), err
}

// link replaces a compiled object with the executable that it links to, with any others.
func (p *program) link(options []string, others ...*program) error {
	d, objects := p.d, []uintptr{p.handle}
	for _, other := range others {
		objects = append(objects, other.handle)
	}
	options = slices.DeleteFunc(slices.Clone(options), func(o string) bool { return !affectsBackEnd(o) })
	linked, err := d.create(linkProgram, d.context, 1, uintptr(unsafe.Pointer(&d.handle)),
		uintptr(unsafe.Pointer(cString(strings.Join(options, " ")))),
		uintptr(len(objects)), uintptr(unsafe.Pointer(&objects[0])), 0, 0)
	if linked != 0 { // a failed link may give a program too, for its log
		_ = d.status(releaseProgram, p.handle)
		p.handle = linked
	}
	return err
}
