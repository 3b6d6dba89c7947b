// Package binfmt says what a program binary is, and whether a driver will load it.
package binfmt

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
)

// A Format is a kind of file.
type Format string

// The formats that Identify knows.
const (
	CodeObject Format = "code_object"
	Unlinked   Format = "unlinked"
	Assembly   Format = "assembly"
	LegacyAMD  Format = "legacy_amd"
	Bundle     Format = "bundle"
	PTX        Format = "ptx"
	Cubin      Format = "cubin"
	SPIRV      Format = "spirv"
	Bitcode    Format = "bitcode"
	PoCL       Format = "pocl"
)

var formatNames = map[Format]string{
	CodeObject: "an AMD code object", Unlinked: "an unlinked AMDGPU object", Assembly: "AMDGPU assembly text",
	LegacyAMD: "an ELF of AMD's legacy driver", Bundle: "a clang offload bundle",
	PTX: "PTX text", Cubin: "a cubin", SPIRV: "a SPIR-V module", Bitcode: "LLVM bitcode", PoCL: "a PoCL binary",
}

// Words returns the format's name as it stands in a sentence.
func (f Format) Words() string { return formatNames[f] }

// A Description holds the facts in a file's headers. Fields that the format lacks are empty.
type Description struct {
	// Path is the file name used in suggested commands. The caller of Identify sets it.
	Path string

	Format     Format
	Size       int
	Version    string // of the format
	Target     string // a target id, an sm_ name, a triple or a legacy machine code
	Producer   string
	Convention string // by which the kernels of bitcode are called, such as ptx_kernel
	Detail     string // anything else worth telling the user
	// Kernels have arguments and resources only where HasResources is set.
	Kernels      []codeobject.Kernel
	HasResources bool
	Undefined    []string
	Members      []Member // of a bundle

	data       []byte
	amd        *codeobject.Object // of CodeObject, Unlinked and Assembly
	compressed bool               // a bundle
	shader     bool               // SPIR-V for graphics
	unbuilt    bool               // a legacy container that holds bitcode to be built
}

// A Member is one entry of an offload bundle.
type Member struct {
	ID      string
	Size    int
	Content *Description // nil if it is empty or in no known format
}

// ErrUnknown is the error of a file in none of the formats.
var ErrUnknown = errors.New("it is in no format that clgap knows")

const maxSize limit.Bytes = 256 << 20

// ReadFile returns the content of a regular file of at most 256 MiB.
func ReadFile(path string) ([]byte, error) {
	data, err := limit.ReadFile(path, maxSize)
	if err != nil {
		return nil, fmt.Errorf("%w; name the file of a program binary", err)
	}
	return data, nil
}

// A reader fills in a description, or returns ErrUnknown. It sets Format first, so that an error can name the format.
type reader func(d *Description, data []byte) error

// Identify describes a file. It returns ErrUnknown for an unknown format, and another error for a damaged file.
// The description keeps a reference to data.
func Identify(data []byte) (*Description, error) {
	if bytes.HasPrefix(data, []byte(bundleMagic)) {
		return describe(data, readBundle)
	}
	return identifyMember(data)
}

// identifyMember is Identify for the formats that a bundle may contain.
func identifyMember(data []byte) (*Description, error) {
	if len(data) == 0 {
		return nil, errors.New("it is empty")
	}
	for _, known := range []struct {
		magic string
		read  reader
	}{
		{"\x7fELF", readELF},
		{"CCOB", readCompressedBundle},
		{"\x03\x02\x23\x07", readSPIRV},
		{"\x07\x23\x02\x03", readSPIRV},
		{bitcodeMagic, readBitcode},
		{bitcodeWrapper, readBitcode},
		{"poclbin\x00", readPoCL},
	} {
		if bytes.HasPrefix(data, []byte(known.magic)) {
			return describe(data, known.read)
		}
	}
	return describe(data, readText)
}

func describe(data []byte, read reader) (*Description, error) {
	d := &Description{data: data, Size: len(data)}
	switch err := read(d, data); {
	case err == nil:
		return d, nil
	case errors.Is(err, ErrUnknown):
		return nil, err
	case d.Format == "":
		return nil, fmt.Errorf("it is damaged: %w", err)
	default:
		return nil, fmt.Errorf("it is damaged: it begins as %s, but %w", d.Format.Words(), err)
	}
}

// readText tells the formats that have no magic number apart. NVIDIA's driver ends its PTX with a NUL.
func readText(d *Description, data []byte) error {
	text := bytes.TrimRight(data, "\x00")
	if start := text[:min(len(text), 1024)]; bytes.IndexByte(start, 0) >= 0 {
		return ErrUnknown
	}
	if isPTX(text) {
		return readPTX(d, text)
	}
	return readAssembly(d, text)
}

// KernelNames returns the names of the kernels, or nil if the file does not list them.
func (d *Description) KernelNames() []string {
	var names []string
	for _, k := range d.Kernels {
		names = append(names, k.Name)
	}
	return names
}

// maxKernels limits memory use, since a file can name a kernel in a few bytes.
const maxKernels = 1 << 14

func (d *Description) addKernel(name []byte) error {
	if len(d.Kernels) == maxKernels {
		return fmt.Errorf("it lists more than %d kernels", maxKernels)
	}
	d.Kernels = append(d.Kernels, codeobject.Kernel{Name: string(name)})
	return nil
}

// maxUndefined bounds the undefined symbols that are listed.
const maxUndefined = 32

// addImport records a function that SPIR or SPIR-V declares and does not define, unless drivers supply it.
func (d *Description) addImport(name []byte) {
	if len(d.Undefined) < maxUndefined && len(name) > 0 && !builtinName.Match(name) {
		d.Undefined = append(d.Undefined, printable(name))
	}
}

// builtinName matches OpenCL's builtins, whose names are mangled except for printf, and names reserved for compilers.
var builtinName = regexp.MustCompile(`^(_Z|__|llvm[._]|spirv\.|printf$)`)

// printable shortens a name read from a file, and replaces anything but printable ASCII.
func printable(text []byte) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return '?'
		}
		return r
	}, string(text[:min(len(text), 200)]))
}
