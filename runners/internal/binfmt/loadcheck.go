package binfmt

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/device"
)

// A Refusal says why a file is certain not to load.
type Refusal struct {
	Reason string
	// Remedy is a command that fixes the file, or advice if no command does. SUITE
	// and SOURCE.cl in it stand for what the file was built from.
	Remedy string
}

func (r *Refusal) Error() string { return r.Reason + "\nTo mend it: " + r.Remedy }

// A LoadCheck predicts from a file's headers whether it will load. If it has neither
// a Refusal nor a Doubt, the file should load.
type LoadCheck struct {
	Refusal *Refusal
	Doubt   string // why the headers cannot decide it
	Note    string // how a bundle gets loaded
}

func refuse(remedy, format string, args ...any) LoadCheck {
	return LoadCheck{Refusal: &Refusal{Reason: fmt.Sprintf(format, args...), Remedy: remedy}}
}

func doubt(format string, args ...any) LoadCheck {
	return LoadCheck{Doubt: fmt.Sprintf(format, args...)}
}

// CheckLoad predicts whether the loader will accept the bytes that For returns.
func (d *Description) CheckLoad(l Loader) LoadCheck {
	isROCm := l.Family == device.ROCm || l.Family == device.Emulator
	switch {
	case d.Format == Bundle:
		return d.checkBundle(l)
	case d.amd != nil && isROCm:
		return d.checkROCm(l)
	case !slices.Contains(l.Formats, d.Format):
		return d.checkUnlistedFormat(l)
	case d.Format == PTX:
		return d.checkPTX(l)
	case d.Format == Cubin:
		return d.checkCubin(l)
	case d.Format == Bitcode:
		return d.checkBitcode(l)
	case d.Format == SPIRV:
		return d.checkSPIRV(l)
	case d.Format == PoCL:
		return doubt("PoCL takes only what the same build of it made for the same processor")
	}
	return doubt("several machine codes share one device name, " +
		"and the driver does not say which one the card accepts")
}

// checkUnlistedFormat checks a format that is not in l.Formats.
func (d *Description) checkUnlistedFormat(l Loader) LoadCheck {
	switch {
	case l.Open:
		return doubt("clgap does not know what this driver takes")
	case l.Family == device.LegacyAMD && d.Format == CodeObject:
		return doubt("the legacy driver takes a bare code object on few cards, if any; " +
			"a compiler's wrap command puts it into the driver's container")
	case l.Family == device.ROCm && d.unbuilt:
		return doubt("it holds bitcode that is still to be built, which ROCm takes if its own compiler made it")
	case d.Format == Bitcode && (l.Family == device.PoCL || l.Family == device.LegacyAMD):
		if v := d.checkBitcode(l); v.Refusal != nil || len(d.Undefined) > 0 {
			return v
		}
		return doubt("the device does not list cl_khr_spir, so it may take only the bitcode of its own compiler")
	}
	return refuse(l.rebuild(), "it is %s, and %s takes %s", d.Format.Words(), l, l.Takes())
}

func (d *Description) checkPTX(l Loader) LoadCheck {
	// readPTX has checked the name's form. Code with the suffix "a" runs only on that architecture,
	// and code with "f" only within its family.
	_, name, _ := strings.Cut(d.Target, "_")
	sm, _ := strconv.Atoi(strings.TrimRight(name, "af"))
	switch {
	case sm > l.SM:
		return refuse(l.rebuild(), "it is PTX for %s, which is newer than sm_%d", d.Target, l.SM)
	case strings.HasSuffix(name, "a") && sm != l.SM, strings.HasSuffix(name, "f") && sm/10 != l.SM/10:
		return refuse(l.rebuild(), "it is PTX for %s, whose own instructions sm_%d lacks", d.Target, l.SM)
	case len(d.Undefined) > 0 && strings.HasPrefix(d.Producer, "NVIDIA"):
		return doubt("NVIDIA's compiler left %s for the driver to define", wording.And(d.Undefined))
	case len(d.Undefined) > 0:
		return d.refuseUndefined(l)
	}
	return LoadCheck{}
}

func (d *Description) refuseUndefined(l Loader) LoadCheck {
	return refuse(l.rebuild(),
		"it leaves %s undefined, as a build without its builtin library does", wording.And(d.Undefined))
}

// doubtImports does not refuse the file, since a vendor's extension may supply functions with unmangled names.
func (d *Description) doubtImports() LoadCheck {
	return doubt("it leaves %s undefined, which OpenCL does not supply; add the missing source",
		wording.And(d.Undefined))
}

func (d *Description) checkBitcode(l Loader) LoadCheck {
	architecture, _, _ := strings.Cut(d.Target, "-")
	producer := llvmMajor(d.Producer)
	switch {
	case l.LLVM > 0 && producer > l.LLVM+1:
		return refuse(l.rebuild(),
			"it is bitcode of LLVM %d, which is newer than the driver's LLVM %d", producer, l.LLVM)
	case !l.Open && slices.Contains([]string{"amdgcn", "r600", "nvptx", "nvptx64"}, architecture):
		return refuse(l.rebuild(), "it is bitcode for %s, not SPIR", d.Target)
	case len(d.Undefined) > 0:
		return d.doubtImports()
	case l.LLVM > 0 && producer > l.LLVM:
		return doubt("it is bitcode of LLVM %d, of which the driver's LLVM %d reads only some", producer, l.LLVM)
	case architecture != "spir64":
		return doubt("its triple is %q, not spir64", d.Target)
	case l.LLVM == 0:
		return doubt("a driver reads no bitcode that is newer than its own LLVM, whose release is not known here")
	}
	return LoadCheck{}
}

func (d *Description) checkSPIRV(l Loader) LoadCheck {
	switch {
	case d.shader && l.Open:
		return doubt("it is a graphics shader, which only a driver built on Vulkan takes")
	case d.shader:
		return refuse(l.rebuild(), "it is a graphics shader, not an OpenCL program")
	case len(d.Undefined) > 0:
		return d.doubtImports()
	case d.Target != "spirv64":
		return doubt("it does not have 64-bit addresses, as most devices do")
	case l.IL != "" && !strings.Contains(l.IL, "SPIR-V_"+d.Version):
		return doubt("it is SPIR-V %s, and the device lists %s", d.Version, strings.TrimSpace(l.IL))
	}
	return LoadCheck{}
}
