package device

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

// A Family is a line of drivers that take the same binaries.
type Family string

// The families that clgap tells apart.
const (
	ROCm      Family = "ROCm"
	LegacyAMD Family = "AMD's legacy driver"
	Mesa      Family = "Mesa"
	NVIDIA    Family = "NVIDIA"
	PoCL      Family = "PoCL"
	Oclgrind  Family = "Oclgrind"
	Emulator  Family = "emulator" // clgap's own, which loads what ROCm loads
	Other     Family = "other"
)

// The Platform of the devices that are not reached through OpenCL.
const (
	EmulatorPlatform = "clgap emulator"
	CUDAPlatform     = "CUDA driver"
	HIPPlatform      = "HIP runtime"
)

// Family tells which line of drivers the device belongs to. ROCm and the legacy
// driver share a platform name; only ROCm's version names the LLVM compiler, "LC".
func (i *Info) Family() Family {
	switch p := i.Platform; {
	case p == EmulatorPlatform:
		return Emulator
	case p == HIPPlatform:
		return ROCm
	case i.ComputeCapability > 0:
		return NVIDIA
	case strings.HasPrefix(p, "AMD Accelerated") || strings.HasPrefix(p, "ATI Stream"):
		if strings.Contains(i.DriverVersion, "LC") {
			return ROCm
		}
		return LegacyAMD
	case p == "Clover" || p == "rusticl":
		return Mesa
	case p == "Portable Computing Language":
		return PoCL
	case p == "Oclgrind":
		return Oclgrind
	}
	return Other
}

// IsAMDGPU reports whether the device is one of AMD's cards, under any driver.
func (i *Info) IsAMDGPU() bool {
	return i.Kind == spec.GPU && (i.Vendor == "AMD" || strings.HasPrefix(i.Vendor, "Advanced Micro Devices"))
}

var llvmLibrary = regexp.MustCompile(`.*/libLLVM(?:-|\.so\.)(\d+).*`)

// LLVM returns the release of the LLVM inside the driver, or 0 if it is not known.
func (i *Info) LLVM() (major int) {
	_, version, found := strings.Cut(i.PlatformVersion, "LLVM ")
	if !found && i.Family() == Oclgrind {
		version = llvmLibrary.ReplaceAllString(strings.Join(i.Libraries, " "), "$1")
	}
	_, _ = fmt.Sscanf(version, "%d", &major)
	return major
}
