package opencl

import (
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime"
)

// Name is the runtime's name in the registry.
const Name = "opencl"

var _ = runtime.Register(runtime.Runtime{
	Name:    Name,
	Open:    func(info device.Info) (device.Handle, error) { return Open(info) },
	Drivers: Drivers,
	List:    List,
	Missing: "no OpenCL device was found; install the GPU's OpenCL driver, or PoCL for the CPU (pocl-opencl-icd)",

	Environment:      environment,
	BuildEnvironment: privateCache,
	Settings:         settings,
	Warnings:         optionWarnings,
})
