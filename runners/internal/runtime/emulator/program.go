package emulator

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime/emulator/isa"
	"github.com/clgap/clgap/suite/result"
)

const (
	pageSize     = 4096
	maxImageSize = 256 << 20
)

// machines holds each processor's number in the flags of an ELF header.
var machines = map[isa.Processor]byte{isa.GFX803: 0x2a, isa.GFX942: 0x4c}

// A program is a code object in the device's memory.
type program struct {
	d       *emulated
	image   *region
	code    *isa.Code
	kernels []kernel
	// variables holds the part of the image that each symbol of data names.
	variables map[string][]byte
}

type kernel struct {
	codeobject.Kernel
	descriptor descriptor
	address    uint64 // of the descriptor
}

func (d *emulated) Load(b device.Binary) (device.Program, string, error) {
	p := &program{d: d, variables: map[string][]byte{}}
	if err := p.load(b.Bytes); err != nil {
		p.Free()
		return nil, "", device.Faultf(result.LoadFailed, "the emulated %s cannot load the binary: %v", d.processor, err)
	}
	return p, "", nil
}

func (p *program) Free() { p.d.memory.remove(p.image) }

func (p *program) load(object []byte) error {
	const flagsOffset = 48
	f, err := elf.NewFile(bytes.NewReader(object))
	switch {
	case err != nil || f.Machine != elf.EM_AMDGPU || f.Class != elf.ELFCLASS64:
		return errors.New("it is no AMDGPU code object; clgap inspect says what it is")
	case f.Type != elf.ET_DYN:
		return errors.New("it is not linked; link it with ld.lld -shared")
	case object[flagsOffset] != machines[p.d.processor]:
		return fmt.Errorf("it is for another processor; build it with -mcpu=%s", p.d.processor)
	}
	metadata, err := codeobject.Kernels(object)
	if err != nil {
		return err
	}
	if err := p.mapSegments(f); err != nil {
		return err
	}
	symbols, err := f.DynamicSymbols()
	if err != nil {
		return fmt.Errorf("its symbols cannot be read: %w", err)
	}
	if err := p.relocate(f, symbols); err != nil {
		return err
	}
	offsets := map[string]uint64{}
	for _, s := range symbols {
		offsets[s.Name] = s.Value
		if data := p.from(s.Value); elf.ST_TYPE(s.Info) == elf.STT_OBJECT && !binfmt.IsOwnData(s.Name) {
			p.variables[s.Name] = data[:min(s.Size, uint64(len(data)))]
		}
	}
	for _, m := range metadata {
		offset, ok := offsets[m.Name+".kd"]
		k := kernel{Kernel: m, address: p.image.address + offset}
		if _, err := binary.Decode(p.from(offset), binary.LittleEndian, &k.descriptor); err != nil || !ok {
			return fmt.Errorf("its kernel %q has no descriptor", m.Name)
		}
		if err := k.checkLayout(); err != nil {
			return err
		}
		p.kernels = append(p.kernels, k)
	}
	return nil
}

// from returns the image from an offset on. The result is empty if the offset is beyond the image's end.
func (p *program) from(offset uint64) []byte {
	return p.image.bytes[min(offset, uint64(len(p.image.bytes))):]
}

func (p *program) mapSegments(f *elf.File) (err error) {
	var segments []*elf.Prog
	size, readOnly := 0, maxImageSize
	for _, s := range f.Progs {
		if s.Type != elf.PT_LOAD {
			continue
		}
		if s.Vaddr > maxImageSize || s.Memsz > maxImageSize-s.Vaddr || s.Filesz > s.Memsz {
			return fmt.Errorf("a segment is damaged, or ends beyond %d bytes", maxImageSize)
		}
		segments, size = append(segments, s), max(size, int(s.Vaddr+s.Memsz))
		if s.Flags&elf.PF_W != 0 {
			readOnly = min(readOnly, int(s.Vaddr))
		}
	}
	if p.image, err = p.d.memory.add(make([]byte, roundUp(size, pageSize)), readOnly); err != nil {
		return err
	}
	for _, s := range segments {
		content := p.from(s.Vaddr)[:s.Filesz]
		if n, err := s.ReadAt(content, 0); n < len(content) {
			return fmt.Errorf("a segment is cut short: %w", err)
		}
		if s.Flags&elf.PF_X != 0 {
			if p.code != nil {
				return errors.New("it has several executable segments; link it without a linker script")
			}
			p.code = isa.NewCode(p.d.processor, p.image.address, s.Vaddr, content)
		}
	}
	if p.code == nil {
		return errors.New("it has no code")
	}
	return nil
}

// The dynamic relocations that ROCm's loader applies.
const (
	absolute32Low  = 1
	absolute32High = 2
	absolute64     = 3
	absolute32     = 6
	relative64     = 13
)

func (p *program) relocate(f *elf.File, symbols []elf.Symbol) error {
	for _, section := range f.Sections {
		if section.Type != elf.SHT_RELA || section.Flags&elf.SHF_ALLOC == 0 { //nolint:misspell // the name is ELF's
			continue
		}
		var r elf.Rela64
		entries := p.from(section.Addr)
		entries = entries[:min(section.Size, uint64(len(entries)))]
		for len(entries) > 0 {
			n, err := binary.Decode(entries, binary.LittleEndian, &r)
			if err == nil {
				err = p.apply(r, symbols)
			}
			if err != nil {
				return fmt.Errorf("a relocation cannot be applied: %w", err)
			}
			entries = entries[n:]
		}
	}
	return nil
}

func (p *program) apply(r elf.Rela64, symbols []elf.Symbol) error {
	address := p.image.address + uint64(r.Addend)
	// debug/elf leaves out symbol 0, which stands for none.
	if n := int(elf.R_SYM64(r.Info)); n > len(symbols) {
		return fmt.Errorf("there is no symbol %d", n)
	} else if n > 0 {
		if symbols[n-1].Section == elf.SHN_UNDEF {
			return fmt.Errorf("%s is undefined; link the library that has it", symbols[n-1].Name)
		}
		address += symbols[n-1].Value
	}
	var value any
	switch kind := elf.R_TYPE64(r.Info); kind {
	case absolute64, relative64:
		value = address
	case absolute32, absolute32Low:
		value = uint32(address)
	case absolute32High:
		value = uint32(address >> 32)
	default:
		return fmt.Errorf("its type, %d, is not one for a loader", kind)
	}
	_, err := binary.Encode(p.from(r.Off), binary.LittleEndian, value)
	return err
}
