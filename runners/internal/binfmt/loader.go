package binfmt

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/device"
)

// A Loader is what is known of the driver that is to take a binary.
type Loader struct {
	name   string
	family device.Family
	// takes are the formats that it may load. If open is set, so may others.
	takes []Format
	open  bool

	amd codeobject.TargetID
	// It knows the code object versions up to surely, and none beyond atMost.
	surely, atMost int
	sm             smName
	llvm           int    // the release that reads its bitcode, or 0
	il             string // CL_DEVICE_IL_VERSION
}

// Builds of ROCm's OpenCL runtime, with which its CL_DRIVER_VERSION begins.
const (
	rocm50 = 3406
	rocm55 = 3558
	rocm60 = 3602
	rocm64 = 3649
	// unreleased is where the source's main line stopped counting, so a build of any age may give it.
	unreleased = 3581
)

// LoaderFor returns the loader of a device.
func LoaderFor(info *device.Info) Loader {
	l := Loader{name: info.Name, family: info.Family(), llvm: info.LLVM(), il: info.IL}
	switch l.family {
	case device.ROCm:
		l.takes = []Format{CodeObject}
		l.amd, _ = codeobject.ParseTargetID(info.Name) // without one, the verdict is a doubt
		l.surely, l.atMost = rocmVersions(info.DriverVersion)
	case device.Emulator:
		l.takes, l.surely, l.atMost = []Format{CodeObject}, codeobject.NewestVersion, codeobject.NewestVersion
		if l.amd, _ = codeobject.ParseTargetID(strings.TrimPrefix(info.Name, "emu:")); l.amd.Processor == "" {
			l.amd.Processor = codeobject.LegacyProcessor(info.Name)
		}
	case device.LegacyAMD:
		l.takes = []Format{LegacyAMD}
	case device.NVIDIA:
		l.takes, l.sm = []Format{PTX}, smName{number: info.ComputeCapability}
	case device.PoCL:
		// Its other devices may stand for another driver, and pass its binaries on.
		l.takes, l.open = []Format{PoCL}, info.Kind != spec.CPU
	case device.Oclgrind:
		l.takes = []Format{Bitcode}
	case device.Other:
		l.open = true
	}
	if info.Has("cl_khr_spir") && !slices.Contains(l.takes, Bitcode) && l.family != device.ROCm {
		l.takes = append(l.takes, Bitcode)
	}
	if strings.Contains(info.IL, "SPIR-V") {
		l.takes = append(l.takes, SPIRV)
	}
	return l
}

// rocmVersions rules out only the code object versions that are younger than the runtime.
func rocmVersions(driverVersion string) (surely, atMost int) {
	const unbounded = 1 << 16
	var build int
	switch _, err := fmt.Sscanf(driverVersion, "%d.", &build); {
	case err != nil || build < 2000:
		return 4, unbounded
	case build < rocm50:
		return 3, 4
	case build < rocm55:
		return 4, 5
	case build <= rocm60 && build != unreleased:
		return 5, 5
	case build < rocm64:
		return 5, unbounded
	}
	return 6, unbounded
}

// LoaderForTarget returns the usual loader of a target: ROCm's for an AMD
// target id, NVIDIA's for sm_90 and the like, and any that takes spir64 or spirv64.
func LoaderForTarget(id string) (Loader, error) {
	l := Loader{name: id, family: device.Other}
	sm, isSM := parseSM(id)
	switch {
	case strings.HasPrefix(id, "gfx"):
		var err error
		if l.amd, err = codeobject.ParseTargetID(id); err != nil {
			return Loader{}, err
		}
		l.family, l.takes, l.surely, l.atMost = device.ROCm, []Format{CodeObject}, 5, codeobject.NewestVersion
	case isSM:
		l.family, l.takes, l.sm = device.NVIDIA, []Format{PTX}, sm
	case id == "spir64":
		l.takes = []Format{Bitcode}
	case id == "spirv64":
		l.takes = []Format{SPIRV}
	default:
		return Loader{}, fmt.Errorf("%q is no target; write one such as gfx942, gfx90a:xnack-, sm_90, spir64 or spirv64", id)
	}
	return l, nil
}

// String names the device or the target.
func (l Loader) String() string { return l.name }

// Takes returns the formats that the loader takes, in words.
func (l Loader) Takes() string {
	var words []string
	if l.family == device.Mesa || l.open && len(l.takes) == 0 || l.open && l.family == device.Other {
		words = append(words, "its own binaries")
	}
	for _, f := range l.takes {
		words = append(words, l.takesAs(f))
	}
	return list(words)
}

func (l Loader) takesAs(f Format) string {
	switch {
	case f == CodeObject && l.amd.Processor != "":
		return "linked AMD code objects for " + l.amd.String()
	case f == CodeObject:
		return "linked AMD code objects"
	case f == LegacyAMD:
		return "the legacy driver's own ELF container, which LLVM does not write"
	case f == PTX:
		return fmt.Sprintf("PTX text for sm_%d or older", l.sm.number)
	case f == PoCL:
		return "PoCL's own binaries"
	case f == SPIRV:
		return "SPIR-V"
	case l.llvm > 0:
		return fmt.Sprintf("SPIR (bitcode of LLVM %d or older)", l.llvm)
	}
	return "SPIR (LLVM bitcode)"
}

// An smName is an NVIDIA architecture. Code for one with the suffix "a" runs
// only there, and with "f" only within its family.
type smName struct {
	number int
	suffix string
}

var smPattern = regexp.MustCompile(`^(?:sm|compute)_(\d{2,3})([af]?)$`)

func parseSM(name string) (smName, bool) {
	m := smPattern.FindStringSubmatch(name)
	if m == nil {
		return smName{}, false
	}
	number, _ := strconv.Atoi(m[1]) // it matched \d+
	return smName{number, m[2]}, true
}
