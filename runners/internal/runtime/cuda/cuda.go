// Package cuda launches on NVIDIA's GPUs through the CUDA driver API.
package cuda

import (
	"cmp"
	"fmt"
	"regexp"
	goruntime "runtime"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/runners/internal/runtime"
	"github.com/clgap/clgap/runners/internal/runtime/module"
)

var _ = runtime.Register(runtime.Runtime{
	Name: "cuda", Prefix: "cuda", Languages: []*spec.Language{spec.CUDA},
	Open: open, List: list,
	Drivers: func() []device.Driver {
		return []device.Driver{{Library: "libcuda.so.1", Origin: "under its usual name", Guessed: true}}
	},
	Missing: "no CUDA device was found; install NVIDIA's driver, or build with no device: clgap build --target sm_90",
	// With either of these at its other value, a launch could wait for the gate that is opened after it.
	Environment: func(string) []string { return []string{"CUDA_LAUNCH_BLOCKING=0", "CUDA_MODULE_LOADING=EAGER"} },
})

type status = module.Status

// A driver is libcuda, once it is loaded.
type driver struct {
	module.API
	initialize func(flags uint32) status
	errorName  func(status, **byte) status
	version    func(*int32) status
	count      func(*int32) status
	get        func(device *int32, index int32) status
	name, pci  func(text *byte, room, device int32) status
	uuid       func(id *[16]byte, device int32) status
	memory     func(bytes *uint64, device int32) status
	attribute  func(value *int32, which, device int32) status
	retain     func(context *uintptr, device int32) status
	setCurrent func(context uintptr) status

	createStream func(stream *uintptr, flags uint32) status
	allocHost    func(address **uint32, size int, flags uint32) status
	mapHost      func(onDevice *uint64, onHost *uint32, flags uint32) status
	waitValue    func(stream uintptr, address uint64, value, flags uint32) status
	record       func(event, stream uintptr) status
	setAttribute func(function uintptr, which, value int32) status
	launch       func(function uintptr, gx, gy, gz, bx, by, bz, shared uint32, stream uintptr, params **byte,
		extra uintptr) status

	stream uintptr
	// gate is a counter in the host's memory, which the device reads at gateAddress.
	gate        *uint32
	gateAddress uint64
}

// functions returns each function's place by its name, without the prefix.
func (d *driver) functions() map[string]any {
	return map[string]any{
		"Init": &d.initialize, "GetErrorName": &d.errorName, "DriverGetVersion": &d.version,
		"DeviceGetCount": &d.count, "DeviceGet": &d.get, "DeviceGetName": &d.name, "DeviceGetPCIBusId": &d.pci,
		"DeviceGetUuid_v2": &d.uuid, "DeviceTotalMem_v2": &d.memory, "DeviceGetAttribute": &d.attribute,
		"DevicePrimaryCtxRetain": &d.retain, "CtxSetCurrent": &d.setCurrent, "CtxSynchronize": &d.Synchronize,
		"MemAlloc_v2": &d.Alloc, "MemFree_v2": &d.Free,
		"MemcpyHtoD_v2": &d.ToDevice, "MemcpyDtoH_v2": &d.ToHost, "MemcpyDtoD_v2": &d.Copy,
		"ModuleLoadData": &d.Load, "ModuleUnload": &d.Unload,
		"ModuleGetFunction": &d.Function, "ModuleGetGlobal_v2": &d.Global,
		"EventCreate": &d.CreateEvent, "EventRecord": &d.record, "EventElapsedTime": &d.Elapsed,
		"StreamCreate": &d.createStream, "StreamWaitValue32_v2": &d.waitValue,
		"MemHostAlloc": &d.allocHost, "MemHostGetDevicePointer_v2": &d.mapHost,
		"FuncSetAttribute": &d.setAttribute, "LaunchKernel": &d.launch,
	}
}

func load(library string) (*driver, error) {
	d := new(driver)
	if err := host.Bind(library, "cu", d.functions()); err != nil {
		return nil, err
	}
	d.Enqueue, d.Name = d.enqueue, func(s status) string {
		var name *byte
		d.errorName(s, &name)
		return unix.BytePtrToString(name)
	}
	return d, d.Check("cuInit", d.initialize(0))
}

// The attributes of a device.
const multiprocessors, cacheBytes, major, minor = 16, 38, 75, 76

var release = regexp.MustCompile(`libcuda\.so\.(\d+\.[\d.]+)`)

func list(library device.Driver, _ bool) (devices []device.Info, _ error) {
	d, err := load(library.Library)
	if err != nil {
		return nil, err
	}
	var count, version int32
	s := cmp.Or(d.count(&count), d.version(&version))
	for index := range count {
		var handle int32
		var name, pci [256]byte
		var uuid [16]byte
		info := device.Info{Driver: library, Index: int(index), Vendor: "NVIDIA", Kind: spec.GPU,
			Platform: device.CUDAPlatform, Version: fmt.Sprint("CUDA ", version/1000, ".", version%1000/10),
			TimerResolution: 500 * time.Nanosecond, Libraries: host.LoadedLibraries()}
		s = cmp.Or(s, d.get(&handle, index), d.name(&name[0], 255, handle), d.pci(&pci[0], 255, handle),
			d.uuid(&uuid, handle), d.memory(&info.Memory, handle))
		attribute := func(which int32) int {
			var value int32
			s = cmp.Or(s, d.attribute(&value, which, handle))
			return int(value)
		}
		info.Name, info.PCI = unix.ByteSliceToString(name[:]), strings.ToLower(unix.ByteSliceToString(pci[:]))
		info.UUID, info.MaxAlloc, info.CacheSize = device.FormatUUID(uuid), info.Memory, uint64(attribute(cacheBytes))
		info.ComputeCapability, info.ComputeUnits = 10*attribute(major)+attribute(minor), attribute(multiprocessors)
		info.PlatformVersion, info.DriverVersion = info.Version, strings.TrimPrefix(info.Version, "CUDA ")
		if m := release.FindStringSubmatch(strings.Join(info.Libraries, " ")); m != nil {
			info.DriverVersion = m[1]
		}
		devices = append(devices, info)
	}
	return devices, d.Check("asking for the devices", s)
}

func open(info device.Info) (device.Handle, error) {
	goruntime.LockOSThread() // a context is current in one thread
	d, err := load(info.Driver.Library)
	if err != nil {
		return nil, err
	}
	const mapped = 2
	var handle int32
	var context uintptr
	// After a failure, the later calls fail too, and do no harm.
	s := cmp.Or(d.get(&handle, int32(info.Index)), d.retain(&context, handle), d.setCurrent(context),
		d.createStream(&d.stream, 0), d.allocHost(&d.gate, 4, mapped), d.mapHost(&d.gateAddress, d.gate, 0))
	if err := d.Check("making a context", s); err != nil {
		return nil, err
	}
	*d.gate = 0
	return module.New(&d.API, info)
}

// enqueue holds the stream at a gate until both events and the launch are in it. Otherwise the
// first event would be recorded at once, and the time would include the host's work on the launch.
func (d *driver) enqueue(l *module.Launch, start, end uintptr) status {
	const mostDynamicShared = 8
	var s status
	if l.IsFirst && l.Shared > 0 { // beyond 48 KiB with the static part, a kernel must ask
		s = d.setAttribute(l.Function, mostDynamicShared, int32(l.Shared))
	} else if !l.IsFirst { // a first launch may allocate memory, and wait for the stream to do so
		s = d.waitValue(d.stream, d.gateAddress, *d.gate+1, 0)
		defer atomic.AddUint32(d.gate, 1)
	}
	if s != 0 {
		return s
	}
	return cmp.Or(d.record(start, d.stream),
		d.launch(l.Function, l.Grid[0], l.Grid[1], l.Grid[2], l.Block[0], l.Block[1], l.Block[2], l.Shared,
			d.stream, &l.Params[0], 0),
		d.record(end, d.stream))
}
