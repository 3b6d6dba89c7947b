// Package hip launches on AMD's GPUs through the HIP runtime. It follows
// the source of ROCm/clr, and has not run on AMD's hardware.
package hip

import (
	"cmp"
	"fmt"
	"math/bits"
	goruntime "runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/runners/internal/runtime"
	"github.com/clgap/clgap/runners/internal/runtime/module"
)

var _ = runtime.Register(runtime.Runtime{
	Name: "hip", Prefix: "hip", Languages: []*spec.Language{spec.HIP},
	Open: open, List: list, Drivers: drivers,
	Missing: "no HIP device was found; install ROCm, check outputs with --device emu:gfx942, " +
		"or build with no device: clgap build --target gfx942",
})

// drivers returns one library, since each would list the same devices.
func drivers() []device.Driver {
	const name = "libamdhip64.so.[0-9]"
	found := slices.Concat(host.ROCm("lib/"+name), host.Toolchains("lib/"+name),
		host.Under("/usr", "lib64/"+name), host.Under("/usr/lib", "*-linux-gnu/"+name))
	return []device.Driver{{Library: cmp.Or(append(found, "libamdhip64.so")...), Origin: "in its usual place",
		Guessed: true}}
}

type status = module.Status

const noDevice status = 100

// properties is the first form of hipDeviceProp_t, which hipGetDeviceProperties has kept.
type properties struct {
	Name         [256]byte
	Memory       uint64
	_            [72]byte
	ComputeUnits int32
	CacheBytes   int32
	_            [52]byte
	TargetID     [256]byte
	_            [140]byte
}

// A library is libamdhip64, once it is loaded.
type library struct {
	module.API
	version    func(*int32) status
	count      func(*int32) status
	properties func(_ *properties, device int32) status
	pci        func(text *byte, room, device int32) status
	setDevice  func(int32) status
	// launch counts threads, where the other launch functions count blocks.
	launch func(function uintptr, gx, gy, gz, bx, by, bz uint32, shared int, stream uintptr,
		params **byte, extra, start, end uintptr, flags uint32) status
}

func load(path string) (*library, error) {
	h := new(library)
	h.Enqueue = h.enqueue
	return h, host.Bind(path, "hip", map[string]any{
		"GetErrorName": &h.Name, "RuntimeGetVersion": &h.version, "GetDeviceCount": &h.count,
		"GetDeviceProperties": &h.properties, "DeviceGetPCIBusId": &h.pci,
		"SetDevice": &h.setDevice, "DeviceSynchronize": &h.Synchronize,
		"Malloc": &h.Alloc, "Free": &h.Free, "MemcpyHtoD": &h.ToDevice, "MemcpyDtoH": &h.ToHost, "MemcpyDtoD": &h.Copy,
		"ModuleLoadData": &h.Load, "ModuleUnload": &h.Unload,
		"ModuleGetFunction": &h.Function, "ModuleGetGlobal": &h.Global,
		"EventCreateWithFlags": &h.CreateEvent, "EventElapsedTime": &h.Elapsed, "ExtModuleLaunchKernel": &h.launch,
	})
}

func list(driver device.Driver, _ bool) (devices []device.Info, _ error) {
	h, err := load(driver.Library)
	if err != nil {
		return nil, err
	}
	var count, version int32
	s := cmp.Or(h.count(&count), h.version(&version))
	if s == noDevice {
		return nil, nil
	}
	release := fmt.Sprint(version/10_000_000, ".", version/100_000%100, ".", version%100_000)
	for index := range count {
		var p properties
		var pci [64]byte
		s = cmp.Or(s, h.properties(&p, index), h.pci(&pci[0], 63, index))
		devices = append(devices, device.Info{
			Driver: driver, Index: int(index), Vendor: "AMD", Kind: spec.GPU,
			Name: unix.ByteSliceToString(p.TargetID[:]), Board: unix.ByteSliceToString(p.Name[:]),
			Platform: device.HIPPlatform, PlatformVersion: "HIP " + release, Version: "HIP " + release,
			DriverVersion: release,
			PCI:           strings.ToLower(unix.ByteSliceToString(pci[:])), ComputeUnits: int(p.ComputeUnits),
			Memory: p.Memory, MaxAlloc: p.Memory, CacheSize: uint64(p.CacheBytes),
			TimerResolution: time.Microsecond, Libraries: host.LoadedLibraries(),
		})
	}
	return devices, h.Check("asking for the devices", s)
}

func open(info device.Info) (device.Handle, error) {
	goruntime.LockOSThread() // a device is current in one thread
	h, err := load(info.Driver.Library)
	if err == nil {
		err = h.Check("hipSetDevice", h.setDevice(int32(info.Index)))
	}
	if err != nil {
		return nil, err
	}
	return module.New(&h.API, info)
}

// enqueue gives the events to the launch itself, so that no work of the host lies between them.
func (h *library) enqueue(l *module.Launch, start, end uintptr) status {
	const invalidValue = 1
	var threads [3]uint32
	for i := range threads {
		high, low := bits.Mul32(l.Grid[i], l.Block[i])
		if threads[i] = low; high != 0 {
			return invalidValue
		}
	}
	return h.launch(l.Function, threads[0], threads[1], threads[2], l.Block[0], l.Block[1], l.Block[2],
		int(l.Shared), 0,
		&l.Params[0], 0, start, end, 0)
}
