package amdgpu

import (
	"fmt"

	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/device"
)

// Builds of ROCm's OpenCL runtime, with which its CL_DRIVER_VERSION begins.
const (
	rocm50 = 3406
	rocm55 = 3558
	rocm60 = 3602
	rocm64 = 3649
	// unreleased is the build number that ROCm's main branch has kept, so a runtime of any age may report it.
	unreleased = 3581
)

func loaderRules(dev *device.Info, l *binfmt.Loader) {
	switch l.Family {
	case device.ROCm:
		l.KnownVersion, l.NewestVersion = rocmVersions(dev.DriverVersion)
	case device.Emulator:
		l.KnownVersion, l.NewestVersion = codeobject.NewestVersion, codeobject.NewestVersion
	case device.LegacyAMD:
		l.Formats = append(l.Formats, binfmt.LegacyAMD)
		return
	default:
		return
	}
	l.Formats = append(l.Formats, binfmt.CodeObject)
	l.AMD, _ = codeobject.ParseTargetID(dev.Name) // without one, the check before a load can only warn
}

// rocmVersions returns the newest code object version that a runtime is known to load, and the
// newest that it might. It rules out only versions that were defined after the runtime's release.
func rocmVersions(driverVersion string) (known, newest int) {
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
