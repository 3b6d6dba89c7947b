// Package emulator executes AMDGPU code objects without a card. It loads and
// launches them as ROCm's runtime does, and gives results but no timings.
package emulator

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime"
	"github.com/clgap/clgap/runners/internal/runtime/emulator/isa"
)

// version is recorded as the emulated device's driver version. Raise it when a result may change.
const version = "1"

const (
	maxAlloc       = 1 << 30
	maxLocalMemory = 64 << 10
	maxGroupSize   = 1024
)

const (
	runtimeName = "emulator"
	prefix      = "emu"
)

var _ = runtime.Register(runtime.Runtime{
	Name:      runtimeName,
	Open:      func(info device.Info) (device.Handle, error) { return Open(info.Name) },
	Languages: []*spec.Language{spec.OpenCLC, spec.HIP},
	Prefix:    prefix,
	Selectors: selectors,
	Describe: func(selector string) (*device.Info, error) {
		if i := slices.Index(selectors(), selector); i >= 0 {
			return new(describe(Processors()[i])), nil
		}
		return nil, fmt.Errorf(
			"--device %s: the emulator has %s; other processors can be built for, with `clgap build --target`",
			selector, strings.Join(selectors(), " and "))
	},
})

func selectors() (all []string) {
	for _, processor := range Processors() {
		all = append(all, prefix+":"+processor)
	}
	return all
}

// Processors lists the processors that can be emulated.
func Processors() []string { return []string{string(isa.GFX803), string(isa.GFX942)} }

// describe returns the properties of the emulated device.
func describe(processor string) device.Info {
	return device.Info{
		Driver:          device.Driver{Runtime: runtimeName},
		Name:            processor,
		Vendor:          "clgap",
		Kind:            spec.Emulator,
		Version:         codeobject.TargetID{Processor: processor}.OpenCLVersion(),
		DriverVersion:   version,
		Platform:        device.EmulatorPlatform,
		PlatformVersion: "OpenCL 1.2 " + device.EmulatorPlatform + " " + version,
		Extensions: []string{
			"cl_khr_fp64", "cl_khr_fp16", "cl_khr_byte_addressable_store",
			"cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
			"cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics",
			"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics",
		},
		MaxAlloc: maxAlloc,
	}
}

// emulated implements device.Handle. Only one goroutine at a time may use it.
type emulated struct {
	info      device.Info
	processor isa.Processor
	memory    memory
	waves     []*isa.Wave // kept between launches, since each is large
}

// Open returns a device with empty memory.
func Open(processor string) (device.Handle, error) {
	if !slices.Contains(Processors(), processor) {
		return nil, fmt.Errorf("%q cannot be emulated; choose %s", processor, strings.Join(Processors(), " or "))
	}
	return &emulated{info: describe(processor), processor: isa.Processor(processor)}, nil
}

func (d *emulated) Info() *device.Info { return &d.info }
