package binfmt

import (
	"bytes"
	"debug/elf"
	"fmt"
	"strconv"
	"strings"

	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject/elffile"
)

// legacyNames are the device names behind the legacy driver's machine codes.
// One name may have several codes, of which a card accepts one.
var legacyNames = map[elf.Machine]string{
	0x3ed: "ATI RV770", 0x3ee: "ATI RV770", 0x3ef: "ATI RV770",
	0x3fd: "Tahiti", 0x3fe: "Pitcairn", 0x3ff: "Capeverde", 0x402: "Oland", 0x403: "Bonaire",
	0x404: "Spectre", 0x405: "Spooky", 0x406: "Kalindi", 0x407: "Hainan", 0x408: "Hawaii",
	0x409: "Iceland", 0x40a: "Tonga", 0x40b: "Mullins", 0x40c: "Fiji", 0x40d: "Carrizo",
	0x40e: "Ellesmere", 0x40f: "Baffin", 0x411: "Stoney", 0x412: "gfx804",
}

// legacyKind names the container that a machine code belongs to, or returns "".
func legacyKind(m elf.Machine) string {
	switch {
	case m >= 1001 && m < 1100:
		return "the OpenCL 1.2 container, for a GPU"
	case m >= 2001 && m <= 2016:
		return "the OpenCL 1.2 container, for a CPU"
	case m == 0xaf5a, m == 0xaf5b:
		return "the OpenCL 2.0 container (amdcl2)"
	case m == 0x4154, m == 0x4155:
		return "the AMDIL container"
	}
	return ""
}

func readELF(d *Description, data []byte) error {
	machine, ok := elffile.Machine(data)
	switch {
	case len(data) < 20:
		return fmt.Errorf("its ELF header ends after %d bytes", len(data))
	case !ok:
		return fmt.Errorf("%w (an ELF file that is not little-endian)", ErrUnknown)
	case machine == elf.EM_AMDGPU:
		d.Format = CodeObject
	case machine == elf.EM_CUDA:
		d.Format = Cubin
	case legacyKind(machine) != "":
		d.Format = LegacyAMD
	default:
		return fmt.Errorf("%w (an ELF file for %v)", ErrUnknown, machine)
	}
	f, err := elffile.Read(data)
	if err != nil {
		return err
	}
	switch d.Format {
	case LegacyAMD:
		return readLegacy(d, f)
	case Cubin:
		return readCubin(d, f)
	}
	o, err := codeobject.Read(f)
	if err != nil {
		return err
	}
	if !o.Linked {
		d.Format = Unlinked
	}
	d.setAMD(o)
	d.Kernels, d.HasResources = o.Kernels, true
	for _, name := range o.Undefined {
		d.Undefined = append(d.Undefined, printable([]byte(name)))
	}
	for line := range bytes.SplitSeq(f.Section(".comment"), []byte{0}) {
		if bytes.Contains(line, []byte("clang")) {
			d.noteProducer(printable(line))
		}
	}
	return nil
}

func (d *Description) setAMD(o *codeobject.Object) {
	d.amd, d.Target = o, o.Target.String()
	if o.Version > 0 {
		d.Version = strconv.Itoa(o.Version)
	}
	if o.OS != codeobject.HSA {
		d.Detail = "for the OS " + o.OS + ", not " + codeobject.HSA
	}
}

func readLegacy(d *Description, f *elffile.File) error {
	d.Target, d.Detail = fmt.Sprintf("machine code %#x", uint16(f.Machine)), legacyKind(f.Machine)
	if name := legacyNames[f.Machine]; name != "" {
		d.Target += " (" + name + ")"
	}
	if f.Machine == 0xaf5a || f.Machine == 0xaf5b {
		d.Target += fmt.Sprintf(", device code %d", f.Flags) // its meaning depends on the driver's version
	}
	d.unbuilt = f.Type != elf.ET_EXEC && f.Section(".llvmir") != nil
	budget := len(d.data)
	for s := range f.Symbols() {
		// Each kernel has __OpenCL_NAME_metadata, or in amdcl2 __OpenCL_&__OpenCL_NAME_kernel_metadata.
		name, isOurs := bytes.CutPrefix(s.Name, []byte("__OpenCL_"))
		name, isMetadata := bytes.CutSuffix(name, []byte("_metadata"))
		if inner, ok := bytes.CutPrefix(name, []byte("&__OpenCL_")); ok {
			name = bytes.TrimSuffix(inner, []byte("_kernel"))
		}
		if !isOurs || !isMetadata {
			continue
		}
		if budget -= len(name); budget < 0 {
			break
		}
		if err := d.addKernel(name); err != nil {
			return err
		}
	}
	return nil
}

// noteProducer keeps the newest compiler that a file names. Linked libraries name their compilers too,
// but those cannot be newer than the compiler that linked them.
func (d *Description) noteProducer(name string) {
	if d.Producer == "" || llvmMajor(name) > llvmMajor(d.Producer) {
		d.Producer = name
	}
}

// Variables returns the symbols of the variables that an ELF file defines.
func Variables(data []byte) (symbols []string) {
	f, err := elffile.Read(data)
	if err != nil {
		return nil
	}
	for s := range f.Symbols() {
		if elf.ST_TYPE(s.Info) == elf.STT_OBJECT && s.Section != elf.SHN_UNDEF && !IsOwnData(string(s.Name)) {
			symbols = append(symbols, string(s.Name))
		}
	}
	return symbols
}

// IsOwnData reports whether a symbol of data is one that a compiler adds, such as a kernel's descriptor.
func IsOwnData(name string) bool {
	return strings.ContainsAny(name, ".$") || strings.HasPrefix(name, "__hip_cuid")
}
