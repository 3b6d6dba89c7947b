package opencl

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unsafe"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
)

// The properties of platforms and devices that clgap asks for.
const (
	platformVersion    = 0x0901
	platformName       = 0x0902
	platformExtensions = 0x0904

	deviceType            = 0x1000
	deviceComputeUnits    = 0x1002
	deviceMaxAlloc        = 0x1010
	deviceBaseAlignment   = 0x1019
	deviceCacheSize       = 0x101E
	deviceMemory          = 0x101F
	deviceTimerResolution = 0x1025
	deviceLittleEndian    = 0x1026
	deviceName            = 0x102B
	deviceVendor          = 0x102C
	driverVersion         = 0x102D
	deviceVersion         = 0x102F
	deviceExtensions      = 0x1030
	deviceILVersion       = 0x105B
	deviceCapabilityMajor = 0x4000 // cl_nv_device_attribute_query
	deviceCapabilityMinor = 0x4001

	typeCPU         = 1 << 1
	typeAll         = 0xFFFFFFFF
	contextPlatform = 0x1084
	queueProfiling  = 1 << 1
)

// A Context is an OpenCL device with the context that Open makes for it, and a queue from its first use on.
type Context struct {
	*platform
	info                   device.Info
	handle, context, queue uintptr
	samplers               map[spec.Sampler]uintptr
}

// Info implements device.Handle.
func (d *Context) Info() *device.Info { return &d.info }

// List loads a driver and describes its devices, or its offline ones.
func List(driver device.Driver, offline bool) ([]device.Info, error) {
	found, err := devices(driver, offline)
	infos := make([]device.Info, len(found))
	for i, d := range found {
		infos[i] = d.info
	}
	return infos, err
}

// Open loads the driver of a device that List described, and makes it ready for work.
func Open(want device.Info) (*Context, error) {
	found, err := devices(want.Driver, want.Kind == spec.None)
	if err != nil {
		return nil, err
	}
	if want.Index >= len(found) || found[want.Index].info.Name != want.Name {
		return nil, errors.New("its driver no longer lists it")
	}
	d := found[want.Index]
	if want.Kind != spec.None && d.isBigEndian() {
		return nil, errors.New("it is big-endian, and clgap lays all data out as little-endian; " +
			"choose another with --device")
	}
	properties := []uintptr{contextPlatform, d.id(), 0}
	d.context, err = d.create(createContext,
		uintptr(unsafe.Pointer(&properties[0])), 1, uintptr(unsafe.Pointer(&d.handle)), 0, 0)
	if errors.Is(err, deviceNotAvailable) {
		return nil, fmt.Errorf("clCreateContext: %w; if the card is set to take one process at a time, "+
			"let it take several", err)
	} else if err != nil {
		return nil, fmt.Errorf("clCreateContext: %w", err)
	}
	return d, nil
}

// OpenQueue implements device.Queuer.
func (d *Context) OpenQueue() error {
	if d.queue != 0 {
		return nil
	}
	queue, err := d.create(createCommandQueue, d.context, d.handle, queueProfiling)
	if err != nil {
		return fmt.Errorf("clCreateCommandQueue: %w", err)
	}
	d.queue = queue
	return nil
}

func (d *Context) isBigEndian() bool {
	var little [4]byte
	_, err := d.query(getDeviceInfo, []uintptr{d.handle, deviceLittleEndian}, little[:])
	return err == nil && little == [4]byte{}
}

func devices(driver device.Driver, offline bool) ([]*Context, error) {
	all, err := platforms(driver.Library)
	if err != nil {
		return nil, err
	}
	var found []*Context
	for _, p := range all {
		var handles []uintptr
		if offline {
			handles, err = p.offlineDevices()
		} else {
			handles, err = p.installedDevices()
		}
		if err != nil {
			return nil, err
		}
		for _, handle := range handles {
			d := &Context{platform: p, handle: handle, samplers: map[spec.Sampler]uintptr{}}
			if d.describe(driver, len(found)); offline {
				d.info.Kind = spec.None
			}
			found = append(found, d)
		}
	}
	return found, nil
}

func (p *platform) installedDevices() ([]uintptr, error) {
	var count uint32
	err := p.status(getDeviceIDs, p.id(), typeAll, 0, 0, uintptr(unsafe.Pointer(&count)))
	if errors.Is(err, deviceNotFound) || err == nil && count == 0 {
		return nil, nil
	}
	handles := make([]uintptr, max(count, 1))
	if err == nil {
		err = p.status(getDeviceIDs, p.id(), typeAll, uintptr(count),
			uintptr(unsafe.Pointer(&handles[0])), uintptr(unsafe.Pointer(&count)))
	}
	if err != nil {
		return nil, fmt.Errorf("clGetDeviceIDs: %w", err)
	}
	return handles[:min(int(count), len(handles))], nil // a card may have gone between the calls
}

// deviceInfo returns a property of the device, or zero if the driver has none.
func deviceInfo[T any](d *Context, name uintptr) T {
	return property[T](d.platform, getDeviceInfo, d.handle, name)
}

func (d *Context) describe(driver device.Driver, index int) {
	text := func(name uintptr) string { return d.text(getDeviceInfo, d.handle, name) }
	d.info = device.Info{
		Driver:          driver,
		Index:           index,
		Name:            text(deviceName),
		Vendor:          text(deviceVendor),
		Kind:            spec.GPU,
		Version:         text(deviceVersion),
		DriverVersion:   text(driverVersion),
		Platform:        d.text(getPlatformInfo, d.id(), platformName),
		PlatformVersion: d.text(getPlatformInfo, d.id(), platformVersion),
		Extensions:      strings.Fields(text(deviceExtensions)),
		IL:              text(deviceILVersion),
		Memory:          deviceInfo[uint64](d, deviceMemory),
		MaxAlloc:        deviceInfo[uint64](d, deviceMaxAlloc),
		CacheSize:       deviceInfo[uint64](d, deviceCacheSize),
		TimerResolution: time.Duration(deviceInfo[uint64](d, deviceTimerResolution)),
		Libraries:       host.LoadedLibraries(),
	}
	switch {
	case d.info.Family() == device.Oclgrind: // it reports every device type at once
		d.info.Kind, d.info.Driver.Runtime = spec.Emulator, string(device.Oclgrind)
	case deviceInfo[uint64](d, deviceType)&typeCPU != 0:
		d.info.Kind = spec.CPU
	}
	d.info.GeneratesCodeAtLaunch = d.info.Family() == device.PoCL
	d.identify()
	if d.info.Has("cl_nv_device_attribute_query") {
		major, minor := deviceInfo[uint32](d, deviceCapabilityMajor), deviceInfo[uint32](d, deviceCapabilityMinor)
		d.info.ComputeCapability = 10*int(major) + int(minor)
	}
}
