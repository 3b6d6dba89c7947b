// Testdriver stands in for AMD's OpenCL drivers and for the HIP runtime in tests, behind the libraries in
// cmd/clgap/testdata/driver. It builds with the real comgr, launches on the
// emulator, and has no clock. Its ROCm mode follows the source of ROCm/clr.
// Its legacy and Mesa modes imitate only those drivers' names and binary containers.
//
//	testdriver                        serve the calls that come on standard input
//	testdriver wrap MACHINE IN OUT    put a code object into the legacy container
//
// The environment sets it up:
//
//	TESTDRIVER_CARD    a target id, "Ellesmere", "ATI RV770" or "Mesa"
//	TESTDRIVER_BOARD   the board's name, its compute units and its PCI bus in hex, as in "MI300X,304,c1"
//	TESTDRIVER_COMGR   the path of comgr
//	TESTDRIVER_HEADER  an opencl-c-base.h, if comgr's precompiled header is damaged
//	TESTDRIVER_TRACE   a file that gets a line for each new queue and each call on a program, with its status
package main

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
)

func main() {
	if len(os.Args) == 5 && os.Args[1] == "wrap" {
		machine, err := strconv.ParseUint(os.Args[2], 0, 16)
		check(err)
		object, err := os.ReadFile(os.Args[3])
		check(err)
		check(os.WriteFile(os.Args[4], wrap(uint16(machine), object), 0o666))
		return
	}
	var functions map[string]func(args) uint64
	for d := (caller{os.Stdin}); ; {
		c, ok := d.next()
		if !ok {
			return
		}
		name := string(bytes.TrimRight(c.Name[:], "\x00"))
		if functions == nil && strings.HasPrefix(name, "cl") {
			functions = newDriver(d, os.Getenv("TESTDRIVER_CARD")).functions()
		} else if functions == nil {
			functions = newModules(d).functions()
		}
		d.order(orderReturn, functions[name](c.Args), 0)
	}
}

// check exits on an error. The calling process then exits too, as it does under ROCm after a GPU fault.
func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "testdriver:", err)
		os.Exit(3)
	}
}

// trace notes a call's status, and returns it.
func trace(function string, s status) status {
	if path := os.Getenv("TESTDRIVER_TRACE"); path != "" {
		f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
		check(err)
		defer f.Close()
		fmt.Fprintln(f, function, s)
	}
	return s
}

// A status is an OpenCL error code.
type status int32

const (
	success                  status = 0
	profilingNotAvailable    status = -7
	outOfResources           status = -5
	buildFailure             status = -11
	misalignedSubBuffer      status = -13
	invalidValue             status = -30
	invalidDevice            status = -33
	invalidMemObject         status = -38
	invalidBinary            status = -42
	invalidProgramExecutable status = -45
	invalidKernelName        status = -46
	invalidArgIndex          status = -49
	invalidArgValue          status = -50
	invalidArgSize           status = -51
	invalidKernelArgs        status = -52
	invalidWorkDimension     status = -53
	invalidWorkGroupSize     status = -54
	invalidOperation         status = -59
	invalidBufferSize        status = -61
	invalidGlobalWorkSize    status = -63
	invalidCompilerOptions   status = -66
)

// args are a call's arguments. The upper half of a 32-bit argument is undefined.
type args [14]uint64

func (d *driver) functions() map[string]func(args) uint64 {
	plain := func(f func(args) status) func(args) uint64 {
		return func(a args) uint64 { return uint64(f(a)) }
	}
	// creates wraps a clCreate* function. Argument number last points to where the status goes.
	creates := func(last int, f func(args) (any, status)) func(args) uint64 {
		return func(a args) uint64 {
			object, s := f(a)
			if d.put(a[last], s); s != success {
				return 0
			}
			return d.add(object)
		}
	}
	// getInfo wraps a clGet*Info function. Argument number at is the property, and the next three receive the answer.
	getInfo := func(at int, f func(args) map[uint32]any) func(args) uint64 {
		return plain(func(a args) status { return d.answer(f(a)[uint32(a[at])], a[at+1], a[at+2], a[at+3]) })
	}
	returns := func(s status) func(args) uint64 { return plain(func(args) status { return s }) }
	release := plain(func(a args) status {
		delete(d.objects, a[0])
		return success
	})
	return map[string]func(args) uint64{
		"clIcdGetPlatformIDsKHR":    plain(func(a args) status { return d.list(d.platform, a[1], a[2]) }),
		"clGetPlatformInfo":         getInfo(1, d.platformInfo),
		"clGetDeviceIDs":            plain(func(a args) status { return d.list(d.installed, a[3], a[4]) }),
		"clGetDeviceInfo":           getInfo(1, d.deviceInfo),
		"clCreateContext":           creates(5, d.createContext),
		"clCreateContextFromType":   creates(4, d.createContextFromType),
		"clGetContextInfo":          getInfo(1, d.contextInfo),
		"clCreateCommandQueue":      creates(3, d.createQueue),
		"clCreateBuffer":            creates(4, createBuffer),
		"clCreateSubBuffer":         creates(4, d.createSubBuffer),
		"clEnqueueReadBuffer":       plain(d.readBuffer),
		"clEnqueueWriteBuffer":      plain(d.writeBuffer),
		"clEnqueueCopyBuffer":       plain(d.copyBuffer),
		"clCreateProgramWithSource": creates(4, d.createWithSource),
		"clCreateProgramWithBinary": creates(6, d.createWithBinary),
		"clCreateProgramWithIL":     creates(3, func(args) (any, status) { return nil, invalidOperation }),
		"clBuildProgram":            plain(func(a args) status { return trace("clBuildProgram", d.build(a)) }),
		"clGetProgramInfo":          plain(d.programInfo),
		"clGetProgramBuildInfo":     getInfo(2, d.buildInfo),
		"clCreateKernel":            creates(2, d.createKernel),
		"clSetKernelArg":            plain(d.setArg),
		"clGetKernelInfo":           getInfo(1, d.kernelInfo),
		"clGetKernelWorkGroupInfo":  getInfo(2, d.kernelInfo),
		"clEnqueueNDRangeKernel":    plain(func(a args) status { return trace("clEnqueueNDRangeKernel", d.launch(a)) }),
		"clGetEventInfo":            getInfo(1, eventInfo),
		"clGetEventProfilingInfo":   returns(profilingNotAvailable),
		"clWaitForEvents":           returns(success),
		"clFinish":                  returns(success),
		"clReleaseMemObject":        release,
		"clReleaseProgram":          release,
		"clReleaseKernel":           release,
		"clReleaseEvent":            release,
	}
}
