package main

import (
	"cmp"
	"os"
	"strconv"
	"strings"

	"github.com/clgap/clgap/runners/internal/device"
)

const (
	memory        = 192 << 30
	maxAlloc      = 256 << 20
	localMemory   = 64 << 10
	baseAlignment = 256
)

// A card is a device.
type card struct {
	name     string
	targetID string // of the code that it executes
	machine  uint16 // of the legacy container that it takes
	offline  bool
}

// legacyCards are the legacy driver's offline devices. All of them execute
// gfx803's code, since neither LLVM nor the emulator knows an RV770.
var legacyCards = []card{
	{"Ellesmere", "gfx803", 0x40e, true},
	{"ATI RV770", "gfx803", 0x3ed, true},
	{"ATI RV770", "gfx803", 0x3ee, true},
	{"ATI RV770", "gfx803", 0x3ef, true},
}

type driver struct {
	caller
	family  device.Family
	card    card
	objects map[uint64]any

	platform, installed uint64 // handles
	emulator            device.Handle
}

// A context is its devices' handles.
type context []uint64

func newDriver(c caller, name string) *driver {
	d := &driver{caller: c, family: device.ROCm, card: card{name: name, targetID: name}, objects: map[uint64]any{}}
	switch name {
	case "Ellesmere":
		d.family, d.card = device.LegacyAMD, legacyCards[0]
	case "ATI RV770":
		d.family, d.card = device.LegacyAMD, legacyCards[2]
	case "Mesa":
		d.family = device.Mesa
		d.card = card{name: "AMD Radeon RX 580 Series (polaris10, LLVM 15.0.6, DRM 3.49)", targetID: "gfx803"}
	}
	d.card.offline = false
	d.platform, d.installed = d.add(nil), d.add(d.card)
	return d
}

// add returns a new handle for an object.
func (d *driver) add(object any) uint64 {
	handle := d.ask(orderNew, 0)
	d.objects[handle] = object
	return handle
}

func (d *driver) platformInfo(args) map[uint32]any {
	const version, name, extensions = 0x0901, 0x0902, 0x0904
	switch d.family {
	case device.Mesa:
		return map[uint32]any{name: "Clover", version: "OpenCL 1.1 Mesa 22.3.6", extensions: "cl_khr_icd"}
	case device.LegacyAMD:
		return map[uint32]any{name: "AMD Accelerated Parallel Processing", version: "OpenCL 2.1 AMD-APP (3224.4)",
			extensions: "cl_khr_icd cl_amd_event_callback cl_amd_offline_devices "}
	}
	return map[uint32]any{name: "AMD Accelerated Parallel Processing", version: "OpenCL 2.1 AMD-APP (3614.0)",
		extensions: "cl_khr_icd cl_amd_event_callback "}
}

func (d *driver) deviceInfo(a args) map[uint32]any {
	c := d.objects[a[0]].(card)
	vendor, driverVersion, version := "Advanced Micro Devices, Inc.", "3614.0 (HSA1.1,LC)", "OpenCL 2.0 "
	switch {
	case d.family == device.Mesa:
		vendor, driverVersion, version = "AMD", "22.3.6", "OpenCL 1.1 Mesa 22.3.6"
	case d.family == device.LegacyAMD:
		driverVersion, version = "3224.4", "OpenCL 1.2 AMD-APP (3224.4)"
	case strings.HasPrefix(c.targetID, "gfx8"):
		version = "OpenCL 1.2 "
	}
	board, units, topology := describeBoard()
	return map[uint32]any{
		0x1000: uint64(1 << 2), // CL_DEVICE_TYPE_GPU
		0x1002: units,
		0x1010: uint64(maxAlloc),
		0x1019: uint32(8 * baseAlignment),
		0x101E: uint64(16 << 10), // the cache
		0x101F: uint64(memory),
		0x1023: uint64(localMemory),
		0x1025: uint64(1), // the timer's resolution
		0x102B: c.name,
		0x102C: vendor,
		0x102D: driverVersion,
		0x102F: version,
		0x1030: "cl_khr_fp64 cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics " +
			"cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics " +
			"cl_khr_int64_extended_atomics cl_khr_byte_addressable_store cl_khr_fp16 cl_amd_device_attribute_query ",
		0x4037: topology,
		0x4038: board,
	}
}

// describeBoard returns what TESTDRIVER_BOARD says, with the bus inside a cl_device_topology_amd.
func describeBoard() (name string, units uint32, topology [24]byte) {
	fields := strings.Split(cmp.Or(os.Getenv("TESTDRIVER_BOARD"), "Test Board,64,fe"), ",")
	count, err := strconv.ParseUint(fields[1], 10, 32)
	check(err)
	bus, err := strconv.ParseUint(fields[2], 16, 8)
	check(err)
	return fields[0], uint32(count), [24]byte{0: 1, 21: byte(bus)}
}

func (d *driver) createContext(a args) (any, status) { return context{d.word(a[2])}, success }

func (d *driver) createContextFromType(a args) (any, status) {
	const offlineDevices = 0x403F
	for p := a[0]; p != 0 && d.word(p) != 0; p += 16 {
		if d.word(p) == offlineDevices && d.word(p+8) == 1 && d.family == device.LegacyAMD {
			var all context
			for _, c := range legacyCards {
				all = append(all, d.add(c))
			}
			return all, success
		}
	}
	return context{d.installed}, success
}

func (d *driver) contextInfo(a args) map[uint32]any {
	return map[uint32]any{0x1081: d.objects[a[0]].(context)} // CL_CONTEXT_DEVICES
}

func (d *driver) createQueue(a args) (any, status) {
	if d.objects[a[1]].(card).offline {
		return nil, invalidDevice
	}
	return nil, trace("clCreateCommandQueue", success)
}
