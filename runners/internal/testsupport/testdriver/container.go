package main

import (
	"bytes"
	"debug/elf"
	"encoding/binary"

	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
)

// wrap returns a container that looks like the legacy driver's: a 32-bit
// ELF executable for a machine code, with a symbol for each kernel. Its .text is
// a whole code object, which no real driver would take.
func wrap(machine uint16, object []byte) []byte {
	kernels, err := codeobject.Kernels(object)
	check(err)
	const textName, symtabName, strtabName = 1, 7, 15
	names, symbols := []byte("\x00.text\x00.symtab\x00.strtab\x00"), []elf.Sym32{{}}
	for _, k := range kernels {
		info := elf.ST_INFO(elf.STB_LOCAL, elf.STT_OBJECT)
		symbols = append(symbols, elf.Sym32{Name: uint32(len(names)), Info: info, Shndx: 1})
		names = append(names, "__OpenCL_"+k.Name+"_metadata\x00"...)
	}
	headerSize := binary.Size(elf.Header32{})
	var body []byte
	place := func(s elf.Section32, content []byte) elf.Section32 {
		s.Off, s.Size = uint32(headerSize+len(body)), uint32(len(content))
		body = append(append(body, content...), make([]byte, -len(content)&3)...)
		return s
	}
	sections := []elf.Section32{
		{},
		place(elf.Section32{Name: textName, Type: uint32(elf.SHT_PROGBITS)}, object),
		place(elf.Section32{Name: symtabName, Type: uint32(elf.SHT_SYMTAB), Link: 3, Info: uint32(len(symbols)),
			Entsize: elf.Sym32Size}, encode(symbols)),
		place(elf.Section32{Name: strtabName, Type: uint32(elf.SHT_STRTAB)}, names),
	}
	header := elf.Header32{
		Ident: [16]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS32), byte(elf.ELFDATA2LSB), 1},
		Type:  uint16(elf.ET_EXEC), Machine: machine, Version: 1, Ehsize: uint16(headerSize),
		Shoff: uint32(headerSize + len(body)), Shentsize: uint16(binary.Size(sections[0])),
		Shnum: uint16(len(sections)), Shstrndx: 3,
	}
	return bytes.Join([][]byte{encode(header), body, encode(sections)}, nil)
}

// unwrap returns the code object in a container for that machine, or nil.
func unwrap(machine uint16, container []byte) []byte {
	f, err := elf.NewFile(bytes.NewReader(container))
	if err != nil || uint16(f.Machine) != machine || f.Section(".text") == nil {
		return nil
	}
	object, _ := f.Section(".text").Data() // nil if it is cut short
	return object
}
