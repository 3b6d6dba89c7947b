package opencl

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

const (
	programBinarySizes = 0x1165
	programBinaries    = 0x1166
	programKernelNames = 0x1168
	programBuildLog    = 0x1183
)

type program struct {
	d       *Context
	handle  uintptr
	kernels map[string]uintptr
}

func (d *Context) fromSource(source string) (*program, error) {
	text := cString(source)
	handle, err := d.create(createProgramWithSource, d.context, 1, uintptr(unsafe.Pointer(&text)), 0)
	return &program{d: d, handle: handle, kernels: map[string]uintptr{}}, err
}

// Compile implements device.OnlineCompiler.
func (d *Context) Compile(sources, options []string) ([]byte, string, error) {
	var units []*program
	for _, source := range sources {
		p, err := d.fromSource(source)
		if err != nil {
			return nil, "", device.Faultf(result.BuildFailed, "clCreateProgramWithSource: %v", err)
		}
		defer p.Free()
		units = append(units, p)
	}
	p, function, log, err := units[0], "clBuildProgram", "", error(nil)
	if len(units) == 1 {
		log, err = p.build(options)
	} else {
		function = "clCompileProgram or clLinkProgram"
		log, err = p.compileAndLink(units[1:], options)
	}
	if err != nil {
		f := device.Faultf(result.BuildFailed, "%s: %v", function, err)
		if errors.Is(err, outOfHostMemory) || errors.Is(err, outOfResources) {
			f.Cause = device.Machine
		}
		return nil, log, f
	}
	binary, err := p.binary()
	if err != nil {
		return nil, log, device.Faultf(result.BuildFailed, "the driver built the program but gives no binary: %v", err)
	}
	return binary, log, nil
}

// Load implements device.Handle.
func (d *Context) Load(b device.Binary) (device.Program, string, error) {
	if len(b.Bytes) == 0 {
		return nil, "", device.Faultf(result.LoadFailed, "the binary is empty")
	}
	// NVIDIA reads PTX as a C string, whatever length it is given.
	start, size := cString(string(b.Bytes)), uintptr(len(b.Bytes))
	p := &program{d: d, kernels: map[string]uintptr{}}
	var err error
	if b.IL {
		address := d.ilFunction()
		if address == 0 {
			return nil, "", device.Faultf(result.Unsupported, "the driver takes no SPIR-V, "+
				"which needs OpenCL 2.1 or cl_khr_il_program; give it source, or a binary of its own")
		}
		p.handle, err = createAt(address, d.context, uintptr(unsafe.Pointer(start)), size)
	} else {
		p.handle, err = d.create(createProgramWithBinary, d.context, 1, uintptr(unsafe.Pointer(&d.handle)),
			uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(&start)), 0)
	}
	log := ""
	if err == nil {
		if log, err = p.build(b.Options); err != nil {
			p.Free()
		}
	}
	switch {
	case err != nil && deviceInfo[uint32](d, deviceAddressBits) == 32:
		return nil, log, device.Faultf(result.LoadFailed, "the driver could not load the binary: %v; "+
			"the device has 32-bit addresses, and clgap's LLVM builds have 64", err)
	case errors.Is(err, invalidBinary):
		return nil, log, device.Faultf(result.LoadFailed, "the driver refused the binary with %v", err)
	case err != nil:
		return nil, log, device.Faultf(result.LoadFailed, "the driver could not load the binary: %v", err)
	}
	return p, log, nil
}

// ilFunction returns the address of clCreateProgramWithIL, or 0. Before OpenCL
// 2.1 it is an extension's function, and has no slot.
func (p *platform) ilFunction() uintptr {
	switch {
	case !p.olderThan(2, 1):
		return p.dispatch[createProgramWithIL]
	case p.olderThan(1, 2) || p.dispatch[getExtensionFunction] == 0:
		return 0
	}
	return call(p.dispatch[getExtensionFunction], nil, p.id(),
		uintptr(unsafe.Pointer(cString("clCreateProgramWithILKHR"))))
}

// build makes the program an executable, and returns the log.
func (p *program) build(options []string) (log string, err error) {
	d := p.d
	if d.info.Family() == device.PoCL && p.isObject() {
		err = p.link(options)
	} else {
		err = d.status(buildProgram, p.handle, 1, uintptr(unsafe.Pointer(&d.handle)),
			uintptr(unsafe.Pointer(cString(strings.Join(options, " ")))), 0, 0)
	}
	return p.log(), err
}

func (p *program) log() string {
	return p.d.text(getProgramBuildInfo, p.handle, p.d.handle, programBuildLog)
}

func (p *program) binary() ([]byte, error) {
	size := property[uint64](p.d.platform, getProgramInfo, p.handle, programBinarySizes)
	if size == 0 {
		return nil, errors.New("CL_PROGRAM_BINARY_SIZES is 0")
	}
	binary := make([]byte, size)
	start := &binary[0]
	err := p.d.status(getProgramInfo, p.handle, programBinaries,
		unsafe.Sizeof(start), uintptr(unsafe.Pointer(&start)), 0)
	runtime.KeepAlive(binary)
	return binary, err
}

// kernel returns the kernel of that name, which lives as long as the program.
func (p *program) kernel(name string) (uintptr, error) {
	if k, ok := p.kernels[name]; ok {
		return k, nil
	}
	k, err := p.d.create(createKernel, p.handle, uintptr(unsafe.Pointer(cString(name))))
	switch {
	case errors.Is(err, invalidKernelName):
		names := p.d.text(getProgramInfo, p.handle, programKernelNames)
		has := strings.FieldsFunc(names, func(r rune) bool { return r == ';' })
		if slices.Contains(has, name) { // Oclgrind does this
			return 0, device.Faultf(result.Unsupported,
				"the driver lists the kernel %q, and cannot execute something in it", name)
		}
		return 0, device.NoSuchKernel(name, has)
	case errors.Is(err, outOfHostMemory) && p.d.info.Family() == device.ROCm:
		// ROCm loads the code only now, and returns this error code for every failure.
		return 0, device.Faultf(result.LoadFailed, "%s", strings.TrimSpace(fmt.Sprintf(
			"clCreateKernel(%q): %v, which is also how ROCm says that its loader refused the code object; "+
				"look for undefined symbols in it\n%s", name, err, p.log())))
	case err != nil:
		return 0, device.Faultf(result.LoadFailed, "clCreateKernel(%q): %v", name, err)
	}
	p.kernels[name] = k
	return k, nil
}

func (p *program) Free() {
	for _, k := range p.kernels {
		_ = p.d.status(releaseKernel, k)
	}
	_ = p.d.status(releaseProgram, p.handle)
}
