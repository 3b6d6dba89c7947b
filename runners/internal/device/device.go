// Package device is the contract between the harness, which checks and times,
// and whatever executes a binary inside a worker.
package device

import (
	"fmt"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/spec"
)

// Info is what a device reports about itself.
type Info struct {
	Driver Driver
	Index  int // among the driver's devices, or among its offline ones if Kind is spec.None

	Name, Vendor    string
	Kind            spec.DeviceKind
	Version         string // CL_DEVICE_VERSION
	DriverVersion   string
	Platform        string
	PlatformVersion string
	Extensions      []string
	IL              string // CL_DEVICE_IL_VERSION
	// ComputeCapability is NVIDIA's, as in 90 for sm_90, or 0.
	ComputeCapability int
	// UUID and PCI, an address such as 0000:03:00.0, are empty where the driver gives none.
	// PCI lacks its first part, the domain, where that cannot be told.
	UUID, PCI string
	// Board and ComputeUnits tell apart GPUs that share a Name, as all of ROCm's cards of one
	// target do. Only AMD's drivers name a board, and both are zero for a device that is no GPU.
	Board        string
	ComputeUnits int

	Memory          uint64 // bytes of global memory
	MaxAlloc        uint64 // bytes in one buffer
	CacheSize       uint64
	TimerResolution time.Duration

	// GeneratesCodeAtLaunch says that a kernel's first launch runs a compiler.
	GeneratesCodeAtLaunch bool

	// Libraries are the shared objects that loading the driver brought in.
	Libraries []string
}

// Has reports whether the device lists an OpenCL extension.
func (i *Info) Has(extension string) bool { return slices.Contains(i.Extensions, extension) }

// amdBuilders bounds the workers that build for an AMD GPU. Linux schedules about 8 processes and
// 24 queues on such a card at once, and beyond that gives time slices to idle ones too. These
// workers ask for no queue, but the bound holds even if the driver makes one for its own use.
const amdBuilders = 6

// Contexts returns about how many workers the device has room for. A GPU's context
// can take half a gigabyte, and all of them together get a quarter of its memory.
func (i *Info) Contexts() int {
	n := max(2, int(min(i.Memory>>31, 64)))
	if i.IsAMDGPU() {
		return min(n, amdBuilders)
	}
	return n
}

// A Driver is the shared library through which a runtime reaches a device.
type Driver struct {
	Runtime string // its name in the registry of runtimes
	Library string // a path, or a name for the dynamic loader; empty if the device needs none
	Origin  string // how it was found, in words
	// Guessed says that no ICD file names the driver, so it is no problem if it is absent.
	Guessed bool
}

// A Binary is a program ready to load.
type Binary struct {
	Bytes   []byte
	IL      bool     // for clCreateProgramWithIL, not clCreateProgramWithBinary
	Options []string // for the clBuildProgram that follows
}

// A Handle is an open device: it holds memory and runs programs. Its methods return
// when the work is done. They return a *Fault for any failure that a variant can cause.
type Handle interface {
	Info() *Info
	// Alloc returns size bytes with a guard zone of at least guard bytes on each side.
	Alloc(size, guard int) (Buffer, error)
	// Load returns the program and the driver's log.
	Load(Binary) (Program, string, error)
}

// An Imager is a Handle that has images.
type Imager interface {
	// AllocImage returns an image as a buffer of its pixels. It has no guard
	// zones, since no access leaves an image, and is read and written whole.
	AllocImage(image *spec.Image, readOnly bool) (Buffer, error)
}

// A Queuer is a Handle that launches through a command queue, which it makes at
// its first use. A worker that only builds therefore holds none.
type Queuer interface {
	// OpenQueue makes the queue now, unless it exists. Its error is never a *Fault.
	OpenQueue() error
}

// An OnlineCompiler is a Handle whose driver builds from source. It links
// several sources, and returns the binary and the build log.
type OnlineCompiler interface {
	Compile(sources []string, options []string) ([]byte, string, error)
}

// A Buffer is device memory between two guard zones. Offsets count from the
// first byte that kernels are given, so the leading guard's are negative.
type Buffer interface {
	Write(offset int, data []byte) error
	Read(offset int, data []byte) error
	// CopyFrom copies another buffer of the same device and size, without guards.
	CopyFrom(Buffer) error
	Free()
}

// A Program is a loaded binary.
type Program interface {
	// Launch runs one step to its end. buffers is indexed by spec.Arg.Buffer.
	Launch(step *spec.Step, buffers []Buffer) (Stamps, error)
	Free()
}

// Stamps are the device's clock at the start and end of a launch, in nanoseconds.
type Stamps struct{ Start, End uint64 }

// ChooseGroup returns a work-group of at most so many items. Each dimension in turn gets the largest divisor that fits.
func ChooseGroup(global []int, items int) (local []int) {
	for _, size := range global {
		n := items
		for size%n != 0 {
			n--
		}
		local, items = append(local, n), items/n
	}
	return local
}

// FormatUUID returns the usual text of a device's UUID, or "" if it is all zeros.
func FormatUUID(b [16]byte) string {
	if b == [16]byte{} {
		return ""
	}
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
