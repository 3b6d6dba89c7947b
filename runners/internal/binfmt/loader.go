package binfmt

import (
	"cmp"
	"fmt"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/device"
)

// A Loader describes what binaries a driver accepts. Package target makes them.
type Loader struct {
	Name   string // of the device or the target
	Family device.Family
	// Formats lists what the driver loads. If Open is set, the list may be incomplete.
	Formats []Format
	Open    bool

	AMD codeobject.TargetID
	// The driver loads code object versions up to KnownVersion, and none above NewestVersion. Those between may load.
	KnownVersion, NewestVersion int
	SM                          int    // NVIDIA's compute capability, as in 90 for sm_90
	LLVM                        int    // the release that reads its bitcode, or 0
	IL                          string // CL_DEVICE_IL_VERSION
}

// SPIROptions tell clBuildProgram that a binary is SPIR.
var SPIROptions = []string{"-x", "spir", "-spir-std=1.2"}

// String names the device or the target.
func (l Loader) String() string { return l.Name }

// Takes returns the formats that the loader takes, in words.
func (l Loader) Takes() string {
	var words []string
	if l.Family == device.Mesa || l.Open && len(l.Formats) == 0 || l.Open && l.Family == device.Other {
		words = append(words, "its own binaries")
	}
	for _, f := range l.Formats {
		words = append(words, l.takesAs(f))
	}
	return cmp.Or(wording.And(words), "nothing")
}

func (l Loader) takesAs(f Format) string {
	switch {
	case f == CodeObject && l.AMD.Processor != "":
		return "linked AMD code objects for " + l.AMD.String()
	case f == CodeObject:
		return "linked AMD code objects"
	case f == LegacyAMD:
		return "the legacy driver's own ELF container, which LLVM does not write"
	case f == PTX:
		return fmt.Sprintf("PTX text for sm_%d or older", l.SM)
	case f == Cubin:
		return fmt.Sprintf("cubins for sm_%d", l.SM)
	case f == PoCL:
		return "PoCL's own binaries"
	case f == SPIRV:
		return "SPIR-V"
	case l.LLVM > 0:
		return fmt.Sprintf("SPIR (bitcode of LLVM %d or older)", l.LLVM)
	}
	return "SPIR (LLVM bitcode)"
}
