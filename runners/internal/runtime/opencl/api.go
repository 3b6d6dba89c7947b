// Package opencl calls an OpenCL driver without cgo. It loads one driver by
// itself and uses the driver's own dispatch table (cl_khr_icd), so it needs no
// ICD loader, and no second driver's LLVM ever shares the process.
//
// Only workers may call what loads a driver: List and Open.
package opencl

import (
	"bytes"
	"errors"
	"fmt"
	"unsafe"

	"github.com/ebitengine/purego"
)

// A function is a slot of the dispatch table, whose order never changes.
type function int

const (
	getPlatformInfo         function = 1
	getDeviceIDs            function = 2
	getDeviceInfo           function = 3
	createContext           function = 4
	createContextFromType   function = 5
	getContextInfo          function = 8
	createCommandQueue      function = 9
	createBuffer            function = 14
	releaseMemObject        function = 18
	createSampler           function = 22
	createProgramWithSource function = 26
	createProgramWithBinary function = 27
	releaseProgram          function = 29
	buildProgram            function = 30
	getProgramInfo          function = 32
	getProgramBuildInfo     function = 33
	createKernel            function = 34
	releaseKernel           function = 37
	setKernelArg            function = 38
	getKernelInfo           function = 39
	getKernelWorkGroupInfo  function = 40
	waitForEvents           function = 41
	getEventInfo            function = 42
	releaseEvent            function = 44
	getEventProfilingInfo   function = 45
	finish                  function = 47
	enqueueReadBuffer       function = 48
	enqueueWriteBuffer      function = 49
	enqueueCopyBuffer       function = 50
	enqueueReadImage        function = 51
	enqueueWriteImage       function = 52
	enqueueCopyImage        function = 53
	enqueueNDRangeKernel    function = 59
	createSubBuffer         function = 82
	createImage             function = 96
	compileProgram          function = 98
	linkProgram             function = 99
	getExtensionFunction    function = 107
	createProgramWithIL     function = 138
)

// A platform is a cl_platform_id. Like every object of an installable driver,
// it starts with a pointer to the dispatch table, which may end with the last
// function of the platform's version and may have empty slots.
type platform struct {
	dispatch *[createProgramWithIL + 1]uintptr
}

func (p *platform) id() uintptr { return uintptr(unsafe.Pointer(p)) }

// olderThan reports whether the platform's OpenCL version is below major.minor.
func (p *platform) olderThan(major, minor int) bool {
	var has [2]int
	_, err := fmt.Sscanf(p.text(getPlatformInfo, p.id(), platformVersion), "OpenCL %d.%d", &has[0], &has[1])
	return err == nil && (has[0] < major || has[0] == major && has[1] < minor)
}

var errNoFunction = errors.New("the driver lacks this function")

// status calls a function that returns an error code.
//
//go:uintptrescapes
func (p *platform) status(f function, args ...uintptr) error {
	if p.dispatch[f] == 0 {
		return errNoFunction
	}
	return code(call(p.dispatch[f], args)).err()
}

// create calls a function that returns an object and takes a place for the
// error code as its last argument.
//
//go:uintptrescapes
func (p *platform) create(f function, args ...uintptr) (uintptr, error) {
	return createAt(p.dispatch[f], args...)
}

// createAt is create for a function that is known by its address.
//
//go:uintptrescapes
func createAt(address uintptr, args ...uintptr) (uintptr, error) {
	if address == 0 {
		return 0, errNoFunction
	}
	var c code
	object := call(address, args, uintptr(unsafe.Pointer(&c)))
	if c == 0 && object == 0 {
		return 0, errors.New("the driver returned no object and no error")
	}
	return object, c.err()
}

//go:uintptrescapes
func call(address uintptr, args []uintptr, last ...uintptr) uintptr {
	r, _, _ := purego.SyscallN(address, append(args, last...)...)
	return r
}

// query calls a clGet*Info function with the leading arguments in what. It fills value and returns the answer's size.
func (p *platform) query(f function, what []uintptr, value []byte) (int, error) {
	if p.dispatch[f] == 0 {
		return 0, errNoFunction
	}
	var size uintptr
	r := call(p.dispatch[f], what,
		uintptr(len(value)), uintptr(unsafe.Pointer(unsafe.SliceData(value))), uintptr(unsafe.Pointer(&size)))
	return int(size), code(r).err()
}

// text returns a string property, or "" where the driver has none.
func (p *platform) text(f function, what ...uintptr) string {
	size, err := p.query(f, what, nil)
	if err != nil || size == 0 {
		return ""
	}
	value := make([]byte, size)
	if _, err := p.query(f, what, value); err != nil {
		return ""
	}
	value, _, _ = bytes.Cut(value, []byte{0})
	return string(bytes.TrimSpace(value))
}

// property returns a property of the fixed-size type T, or zero if the driver has none.
func property[T any](p *platform, f function, what ...uintptr) (zero T) {
	var value T
	if _, err := p.query(f, what, unsafe.Slice((*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value))); err != nil {
		return zero
	}
	return value
}

func cString(s string) *byte { return &append([]byte(s), 0)[0] }

// platforms loads a driver and returns its platforms.
func platforms(library string) ([]*platform, error) {
	handle, err := purego.Dlopen(library, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	if err != nil {
		return nil, err
	}
	lookup, err := purego.Dlsym(handle, "clGetExtensionFunctionAddress")
	if err != nil {
		return nil, fmt.Errorf("not an OpenCL driver: %w", err)
	}
	list := call(lookup, nil, uintptr(unsafe.Pointer(cString("clIcdGetPlatformIDsKHR"))))
	if list == 0 {
		return nil, errors.New("not an installable OpenCL driver: it has no clIcdGetPlatformIDsKHR")
	}
	var count uint32
	c := code(call(list, nil, 0, 0, uintptr(unsafe.Pointer(&count))))
	if c == platformNotFound || c == 0 && count == 0 {
		return nil, nil
	} else if c != 0 {
		return nil, c
	}
	found := make([]*platform, count)
	return found, code(call(list, nil, uintptr(count), uintptr(unsafe.Pointer(&found[0])), 0)).err()
}
