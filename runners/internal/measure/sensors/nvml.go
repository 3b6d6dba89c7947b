package sensors

import (
	"strconv"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// The values of nvmlClockType_t and nvmlTemperatureSensors_t that clgap asks for.
const (
	clockSM     = 1
	clockMemory = 2
	sensorDie   = 0
)

// throttles are the reasons for a low clock that vary with the load. Idleness and a setting are not among them.
var throttles = []struct {
	bits uint64
	name string
}{{0x04, "power_cap"}, {0x20 | 0x40, "thermal"}, {0x80, "power_brake"}, {0x08, "hardware_slowdown"}}

// A process is an nvmlProcessInfo_t.
type process struct {
	pid uint32
	_   uint64
	_   [2]uint32
}

// nvml is the handle of NVIDIA's management library, or 0, whose calls all fail.
type nvml uintptr

var systemNVML = sync.OnceValue(func() nvml { return openNVML("libnvidia-ml.so.1") })

func openNVML(library string) nvml {
	handle, err := purego.Dlopen(library, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	if err != nil || !nvml(handle).call("nvmlInit_v2") {
		return 0
	}
	return nvml(handle)
}

// call reports whether the library has the function, and it succeeded.
//
//go:uintptrescapes
func (n nvml) call(name string, args ...uintptr) bool {
	if n == 0 {
		return false
	}
	function, err := purego.Dlsym(uintptr(n), name)
	if err != nil {
		return false
	}
	status, _, _ := purego.SyscallN(function, args...)
	return int32(status) == 0
}

func (n nvml) read(dev *device.Info, procfs string) Reading {
	var card uintptr
	find := func(function, name string) bool {
		text := append([]byte(name), 0)
		return n.call(function, uintptr(unsafe.Pointer(&text[0])), uintptr(unsafe.Pointer(&card)))
	}
	// A MIG instance is found only by its card's PCI address, which lists the other instances' processes too.
	whole := find("nvmlDeviceGetHandleByUUID", "GPU-"+dev.UUID)
	if !whole && !find("nvmlDeviceGetHandleByPciBusId_v2", dev.PCI) {
		return Reading{}
	}
	number := func(function string, which uintptr) int {
		var value uint32
		if !n.call(function, card, which, uintptr(unsafe.Pointer(&value))) {
			return 0
		}
		return int(value)
	}
	var c result.Conditions
	var reasons uint64
	if n.call("nvmlDeviceGetCurrentClocksEventReasons", card, uintptr(unsafe.Pointer(&reasons))) ||
		n.call("nvmlDeviceGetCurrentClocksThrottleReasons", card, uintptr(unsafe.Pointer(&reasons))) {
		for _, t := range throttles {
			if reasons&t.bits != 0 {
				c.Throttled = append(c.Throttled, t.name)
			}
		}
	}
	c.ClockMHz = number("nvmlDeviceGetClockInfo", clockSM)
	c.MemoryClockMHz = number("nvmlDeviceGetClockInfo", clockMemory)
	c.TemperatureC = number("nvmlDeviceGetTemperature", sensorDie)
	return Reading{Conditions: ifAny(c), Shared: (whole || dev.UUID == "") && n.shared(card, procfs)}
}

// shared reports whether a process other than a clgap worker computes on the card.
// In a container NVML may give the host's process ids. The worker that times must
// be in the list, so the ids are trusted only if one of them belongs to a worker.
func (n nvml) shared(card uintptr, procfs string) bool {
	list := make([]process, 256)
	count := uint32(len(list))
	if !n.call("nvmlDeviceGetComputeRunningProcesses_v3",
		card, uintptr(unsafe.Pointer(&count)), uintptr(unsafe.Pointer(&list[0]))) {
		return false
	}
	var ours, others bool
	for _, p := range list[:min(int(count), len(list))] {
		switch line(procfs, strconv.Itoa(int(p.pid)), "comm") {
		case "clgap-worker":
			ours = true
		case "": // ended, or hidden from this user
		default:
			others = true
		}
	}
	return ours && others
}
