// Package module is what the CUDA driver and the HIP runtime have in common:
// both load a module, and launch its functions on plain pointers.
package module

import (
	"cmp"
	"fmt"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// A Status is what every function of both returns. 0 is success, and they agree on the numbers that are used here.
type Status int32

const outOfMemory Status = 2

// An API holds the functions that differ between the two only in their names.
type API struct {
	Alloc       func(address *uint64, size int) Status
	Free        func(address uint64) Status
	ToDevice    func(to uint64, from *byte, size int) Status
	ToHost      func(to *byte, from uint64, size int) Status
	Copy        func(to, from uint64, size int) Status
	Synchronize func() Status

	Load     func(module *uintptr, image *byte) Status
	Unload   func(module uintptr) Status
	Function func(function *uintptr, module uintptr, name string) Status
	Global   func(address *uint64, size *int, module uintptr, name string) Status

	CreateEvent func(event *uintptr, flags uint32) Status
	Elapsed     func(milliseconds *float32, start, end uintptr) Status

	// Name and Enqueue are each runtime's own. Enqueue starts a launch, and has the two events mark its start
	// and its end.
	Name    func(Status) string
	Enqueue func(l *Launch, start, end uintptr) Status
}

// Check returns an error that names a status, or nil for success.
func (a *API) Check(doing string, s Status) error {
	if s == 0 {
		return nil
	}
	return fmt.Errorf("%s failed with %s (%d)", doing, a.Name(s), s)
}

// A Device implements device.Handle. Only the thread that opened it may use it.
type Device struct {
	api        *API
	info       device.Info
	start, end uintptr
}

// New returns the device that is current in this thread.
func New(api *API, info device.Info) (*Device, error) {
	d := &Device{api: api, info: info}
	return d, api.Check("making an event", cmp.Or(api.CreateEvent(&d.start, 0), api.CreateEvent(&d.end, 0)))
}

// Info implements device.Handle.
func (d *Device) Info() *device.Info { return &d.info }

// finish waits for a transfer, which may otherwise still run when a timed launch starts.
func (d *Device) finish(doing string, s Status) error {
	switch err := d.api.Check(doing, cmp.Or(s, d.api.Synchronize())); {
	case err == nil:
		return nil
	case s == outOfMemory:
		return device.Faultf(result.LaunchFailed,
			"%v: the device's memory is full; use smaller buffers, or stop other programs on it", err)
	default:
		return device.Faultf(result.LaunchFailed, "%v", err)
	}
}

// alignment is that of the address of every buffer, as it is for the runtimes' own.
const alignment = 256

type buffer struct {
	d            *Device
	whole, first uint64 // with and without the leading guard zone
	size         int
}

// Alloc implements device.Handle.
func (d *Device) Alloc(size, guard int) (device.Buffer, error) {
	guard = (guard + alignment - 1) / alignment * alignment
	b := &buffer{d: d, size: size}
	if err := d.finish("allocating a buffer", d.api.Alloc(&b.whole, size+2*guard)); err != nil {
		return nil, err
	}
	b.first = b.whole + uint64(guard)
	return b, nil
}

func (b *buffer) Write(offset int, data []byte) error {
	return b.d.finish("writing a buffer", b.d.api.ToDevice(b.first+uint64(offset), &data[0], len(data)))
}

func (b *buffer) Read(offset int, data []byte) error {
	return b.d.finish("reading a buffer", b.d.api.ToHost(&data[0], b.first+uint64(offset), len(data)))
}

func (b *buffer) CopyFrom(other device.Buffer) error {
	return b.d.finish("copying a buffer", b.d.api.Copy(b.first, other.(*buffer).first, b.size))
}

func (b *buffer) Free() { b.d.api.Free(b.whole) }
