// Package emulator executes AMDGPU code objects without a card. It gives
// results, never times.
package emulator

import (
	"errors"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
)

// Processors lists the processors that can be emulated.
func Processors() []string { return []string{"gfx803", "gfx942"} }

// Describe returns what the emulated device says of itself.
func Describe(processor string) device.Info {
	return device.Info{Name: processor, Kind: spec.Emulator, Platform: device.EmulatorPlatform, DriverVersion: "v4.2.0", MaxAlloc: 1 << 30}
}

// Open returns a device with empty memory.
func Open(processor string) (device.Device, error) {
	return nil, errors.New("the emulator cannot execute " + processor + " yet")
}
