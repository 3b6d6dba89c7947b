// Package oclgrind runs kernels in the Oclgrind simulator, and reports the invalid
// accesses and data races that it finds as faults of the launch.
package oclgrind

import (
	"errors"
	"io"
	"os"
	"slices"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/runners/internal/runtime"
	"github.com/clgap/clgap/runners/internal/runtime/opencl"
)

const selector = "oclgrind"

var _ = runtime.Register(runtime.Runtime{
	Name:    string(device.Oclgrind),
	Open:    open,
	Drivers: drivers,
	List:    opencl.List,
	Missing: "no working Oclgrind was found; install the package oclgrind",
	Prefix:  selector,
	Selectors: func() []string {
		if len(drivers()) == 0 {
			return nil
		}
		return []string{selector}
	},
})

// drivers returns the installed copies of Oclgrind, which registers no driver.
func drivers() (found []device.Driver) {
	const name = "liboclgrind-rt-icd.so"
	for _, path := range host.Distinct(host.Under("/usr", "lib*/oclgrind/"+name), host.Under("/usr", "lib*/"+name),
		host.Under("/usr/local/lib", name), host.Toolchains("lib/"+name)) {
		found = append(found, device.Driver{Library: path, Origin: "installed but not registered"})
	}
	return found
}

// A simulator is Oclgrind's device with its log.
type simulator struct {
	*opencl.Context
	log *os.File
}

// open switches on the checks for races, and opens the device. Only workers may call it.
func open(info device.Info) (device.Handle, error) {
	log, err := os.CreateTemp("", "oclgrind")
	if err != nil {
		return nil, err
	}
	err = errors.Join(os.Setenv("OCLGRIND_LOG", log.Name()),
		os.Setenv("OCLGRIND_DATA_RACES", "1"), os.Setenv("OCLGRIND_MAX_ERRORS", "200"))
	if err != nil {
		return nil, err
	}
	dev, err := opencl.Open(info)
	return &simulator{dev, log}, err
}

// Load implements device.Handle.
func (d *simulator) Load(b device.Binary) (device.Program, string, error) {
	loaded, log, err := d.Context.Load(b)
	return program{loaded, d.log}, log, err
}

type program struct {
	device.Program
	log *os.File
}

func (p program) Launch(step *spec.Step, buffers []device.Buffer) (device.Stamps, error) {
	buffers = slices.Clone(buffers)
	for i, b := range buffers {
		if guarded, ok := b.(*buffer); ok {
			buffers[i] = guarded.Buffer
		}
	}
	_, launchErr := p.Program.Launch(step, buffers)
	output, err := io.ReadAll(p.log)
	if err != nil {
		return device.Stamps{}, err
	}
	if f := fault(string(output)); f != nil {
		return device.Stamps{}, f
	}
	return device.Stamps{}, launchErr
}

// A buffer keeps its guard zones on the host: on the device they would make an
// access just outside the buffer a valid one.
type buffer struct {
	device.Buffer
	size   int
	guards map[int][]byte // by offset
}

// Alloc implements device.Handle.
func (d *simulator) Alloc(size, _ int) (device.Buffer, error) {
	b, err := d.Context.Alloc(size, 0)
	if err != nil {
		return nil, err
	}
	return &buffer{b, size, map[int][]byte{}}, nil
}

func (b *buffer) Write(offset int, data []byte) error {
	if offset < 0 || offset >= b.size {
		b.guards[offset] = slices.Clone(data)
		return nil
	}
	return b.Buffer.Write(offset, data)
}

func (b *buffer) Read(offset int, data []byte) error {
	if guard, ok := b.guards[offset]; ok {
		copy(data, guard)
		return nil
	}
	return b.Buffer.Read(offset, data)
}

func (b *buffer) CopyFrom(other device.Buffer) error {
	return b.Buffer.CopyFrom(other.(*buffer).Buffer)
}
