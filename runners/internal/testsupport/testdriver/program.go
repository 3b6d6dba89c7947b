package main

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject/elffile"
	"github.com/clgap/clgap/runners/internal/compiler/rocm/comgr"
	"github.com/clgap/clgap/runners/internal/device"
)

// mesaMagic begins the binaries of the imitated Mesa, which are no ELF files.
const mesaMagic = "clover\x00"

type program struct {
	context context
	source  string
	object  []byte // the code object, without any container
	log     string

	// Set by a build that succeeds.
	device  uint64
	kernels []codeobject.Kernel
	loaded  device.Program // at its first launch
}

func (d *driver) createWithSource(a args) (any, status) {
	p := &program{context: d.objects[a[0]].(context)}
	for _, address := range d.sizes(a[2], uint32(a[1])) {
		p.source += d.text(uint64(address))
	}
	return p, trace("clCreateProgramWithSource", success)
}

func (d *driver) createWithBinary(a args) (any, status) {
	c, binary := d.objects[d.word(a[2])].(card), d.bytes(d.word(a[4]), d.word(a[3]))
	p := &program{context: context{d.word(a[2])}}
	switch {
	case d.family == device.LegacyAMD:
		p.object = unwrap(c.machine, binary)
	case d.family == device.Mesa && bytes.HasPrefix(binary, []byte(mesaMagic)):
		p.object = binary[len(mesaMagic):]
	case d.family == device.ROCm && accepts(binary):
		p.object = binary
	}
	s := success
	if p.object == nil {
		s = invalidBinary
	}
	d.put(a[5], s)
	return p, trace("clCreateProgramWithBinary", s)
}

// accepts follows device::Program::setBinary, which asks for no more than an ELF file of a known type.
func accepts(binary []byte) bool {
	f, err := elf.NewFile(bytes.NewReader(binary))
	return err == nil && f.Type <= elf.ET_DYN
}

var openComgr = sync.OnceValues(func() (*comgr.Library, error) { return comgr.Open(os.Getenv("TESTDRIVER_COMGR")) })

func (d *driver) build(a args) status {
	p, handle := d.objects[a[0]].(*program), d.word(a[2])
	runtime := comgr.Runtime{TargetID: d.objects[handle].(card).targetID, CodeObject: 5,
		Header: os.Getenv("TESTDRIVER_HEADER")}
	options := strings.Fields(d.text(a[3]))
	if _, err := runtime.Build("", options, false); err != nil {
		p.log = "Invalid option: " + err.Error()
		return invalidCompilerOptions
	}
	if p.object == nil && !p.compile(runtime, options) {
		return buildFailure
	}
	kernels, refusal := readKernels(p.object, runtime.TargetID)
	if refusal != "" {
		p.log += refusal
		return buildFailure
	}
	p.device, p.kernels = handle, kernels
	return success
}

func (p *program) compile(runtime comgr.Runtime, options []string) bool {
	library, err := openComgr()
	check(err)
	check(os.Chdir(fmt.Sprintf("/proc/%d/cwd", os.Getppid()))) // where the caller's -I start
	runtime.Version = library.Version()
	job, err := runtime.Build(p.source, options, false)
	check(err)
	files, log, err := library.Run(job)
	if p.object, p.log = files[comgr.Executable], log; err != nil {
		p.log += "Error: Failed to compile source (from CL or HIP source to LLVM IR).\n"
	}
	return err == nil
}

// readKernels follows Program::linkImplLC, Program::createKernelMetadataMap and
// Isa::isCompatible. It returns the kernels, or the log of their refusal.
func readKernels(object []byte, targetID string) (kernels []codeobject.Kernel, refusal string) {
	const cannotCreate = "Error: Cannot create kernels.\n"
	f, err := elffile.Read(object)
	if err != nil || f.Type != elf.ET_EXEC && (f.Type != elf.ET_DYN || f.Machine != elf.EM_AMDGPU) {
		return nil, "Error while Codegen phase: the binary is incomplete \n"
	}
	// The runtime asks its own comgr, which knows no code object version above 5.
	o, err := codeobject.Read(f)
	if err != nil || o.Version == 0 || o.Version > 5 {
		return nil, "Error: COMGR failed to get code object ISA name.\n" + cannotCreate
	}
	agent, err := codeobject.ParseTargetID(targetID)
	check(err)
	agrees := func(code, agent codeobject.Setting) bool { return code == codeobject.Any || code == agent }
	if o.Target.Processor != agent.Processor ||
		!agrees(o.Target.SRAMECC, agent.SRAMECC) || !agrees(o.Target.XNACK, agent.XNACK) {
		return nil, fmt.Sprintf("Error: The program ISA amdgcn-amd-amdhsa--%s is not compatible "+
			"with the device ISA amdgcn-amd-amdhsa--%s\n%s", o.Target, agent, cannotCreate)
	}
	if !o.HasMetadata {
		return nil, cannotCreate
	}
	return o.Kernels, ""
}

func (d *driver) buildInfo(a args) map[uint32]any {
	return map[uint32]any{0x1183: d.objects[a[0]].(*program).log}
}

// programInfo gives a size and a binary for each of the program's devices, of which one is built.
func (d *driver) programInfo(a args) status {
	const numDevices, devices, binarySizes, binaries, kernelNames = 0x1162, 0x1163, 0x1165, 0x1166, 0x1168
	p := d.objects[a[0]].(*program)
	sizes, built := make([]uint64, len(p.context)), make([][]byte, len(p.context))
	for i, handle := range p.context {
		if handle == p.device {
			built[i] = d.binaryFor(d.objects[handle].(card), p.object)
			sizes[i] = uint64(len(built[i]))
		}
	}
	if uint32(a[1]) == binaries {
		if a[2] < uint64(8*len(built)) {
			return invalidValue
		}
		for i, address := range d.sizes(a[3], uint32(len(built))) {
			d.put(uint64(address), built[i])
		}
		return success
	}
	var names []string
	for _, k := range p.kernels {
		names = append(names, k.Name)
	}
	values := map[uint32]any{numDevices: uint32(len(p.context)), devices: p.context,
		binarySizes: sizes, kernelNames: strings.Join(names, ";")}
	return d.answer(values[uint32(a[1])], a[2], a[3], a[4])
}

func (d *driver) binaryFor(c card, object []byte) []byte {
	switch d.family {
	case device.LegacyAMD:
		return wrap(c.machine, object)
	case device.Mesa:
		return append([]byte(mesaMagic), object...)
	}
	return object
}
