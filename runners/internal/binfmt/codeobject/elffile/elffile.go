// Package elffile reads little-endian ELF files that may be damaged. Unlike
// debug/elf, it checks all offsets and sizes up front, decompresses no section and
// copies no name, so its work is bounded by the size of the file.
package elffile

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
)

// maxName is the length at which names are cut off, since many symbols may point into one long string.
const maxName = 1024

var le = binary.LittleEndian

// A File is an ELF file whose sections and segments all lie within it.
type File struct {
	Class      elf.Class
	OSABI      elf.OSABI
	ABIVersion int
	Type       elf.Type
	Machine    elf.Machine
	Flags      uint32
	Sections   []Section

	noteSegments [][]byte
}

// A Section refers to the bytes given to Read.
type Section struct {
	Name, Data []byte
	Type       elf.SectionType
	Addr       uint64
	link       uint32
}

// Machine returns the processor that an ELF file names. It fails if data
// is not ELF, is big-endian, or is too short.
func Machine(data []byte) (elf.Machine, bool) {
	if len(data) < 20 || !bytes.HasPrefix(data, []byte(elf.ELFMAG)) || elf.Data(data[elf.EI_DATA]) != elf.ELFDATA2LSB {
		return 0, false
	}
	return elf.Machine(le.Uint16(data[18:])), true
}

// fields reads a record from its start. The caller has checked its length.
type fields struct {
	rest []byte
	wide bool
}

func (r *fields) next(size int) uint64 {
	var value [8]byte
	r.rest = r.rest[copy(value[:size], r.rest):]
	return le.Uint64(value[:])
}

func (r *fields) word() uint64 {
	if r.wide {
		return r.next(8)
	}
	return r.next(4)
}

func extent(data []byte, what string, offset, size uint64) ([]byte, error) {
	if size == 0 {
		return nil, nil
	}
	if offset > uint64(len(data)) || size > uint64(len(data))-offset {
		return nil, fmt.Errorf("%s of %d bytes at offset %d lies beyond its end at %d", what, size, offset, len(data))
	}
	return data[offset : offset+size], nil
}

// Read returns the structure of an ELF file.
func Read(data []byte) (*File, error) {
	machine, ok := Machine(data)
	if !ok {
		return nil, errors.New("it has no little-endian ELF header")
	}
	f := &File{Class: elf.Class(data[elf.EI_CLASS]), OSABI: elf.OSABI(data[elf.EI_OSABI]),
		ABIVersion: int(data[elf.EI_ABIVERSION]), Type: elf.Type(le.Uint16(data[16:])), Machine: machine}
	var header, segment, section uint64
	switch f.Class {
	case elf.ELFCLASS32:
		header, segment, section = 52, 32, 40
	case elf.ELFCLASS64:
		header, segment, section = 64, 56, 64
	default:
		return nil, fmt.Errorf("its ELF class is %d", f.Class)
	}
	if _, err := extent(data, "the ELF header", 0, header); err != nil {
		return nil, err
	}
	r := f.fields(data[24:])
	_, segmentsAt, sectionsAt := r.word(), r.word(), r.word()
	f.Flags, _ = uint32(r.next(4)), r.next(2)
	segmentSize, segments, sectionSize, sections, names := r.next(2), r.next(2), r.next(2), r.next(2), r.next(2)
	if segments > 0 && segmentSize != segment || sections > 0 && sectionSize != section {
		return nil, errors.New("its ELF header gives a wrong size for the entries of its tables")
	}
	table, err := extent(data, "the section table", sectionsAt, sections*section)
	if err != nil {
		return nil, err
	}
	if err := f.readSections(data, table, int(section), int(names)); err != nil {
		return nil, err
	}
	if table, err = extent(data, "the segment table", segmentsAt, segments*segment); err != nil {
		return nil, err
	}
	if err := f.readSegments(data, table, int(segment)); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) fields(record []byte) fields { return fields{record, f.Class == elf.ELFCLASS64} }

func (f *File) readSections(data, table []byte, size, names int) (err error) {
	f.Sections = make([]Section, len(table)/size)
	total := 0
	for i := range f.Sections {
		r, s := f.fields(table[i*size+4:]), &f.Sections[i]
		s.Type, _, s.Addr = elf.SectionType(r.next(4)), r.word(), r.word()
		offset, length := r.word(), r.word()
		if s.link = uint32(r.next(4)); s.Type == elf.SHT_NOBITS || s.Type == elf.SHT_NULL {
			continue
		}
		if s.Data, err = extent(data, "a section", offset, length); err != nil {
			return err
		}
		if total += len(s.Data); total > len(data) {
			return errors.New("its sections overlap")
		}
	}
	for i := range f.Sections {
		f.Sections[i].Name = f.name(names, le.Uint32(table[i*size:]))
	}
	return nil
}

func (f *File) readSegments(data, table []byte, size int) error {
	notes := 0
	for ; len(table) > 0; table = table[size:] {
		r := f.fields(table)
		kind := elf.ProgType(r.word() & 0xffffffff) // in ELF64 the upper half is p_flags
		offset, _, _, length := r.word(), r.word(), r.word(), r.word()
		content, err := extent(data, "a segment", offset, length)
		if err != nil {
			return err
		}
		if kind == elf.PT_NOTE {
			if notes += len(content); notes > len(data) {
				return errors.New("its note segments overlap")
			}
			f.noteSegments = append(f.noteSegments, content)
		}
	}
	return nil
}

func (f *File) name(table int, offset uint32) []byte {
	if table >= len(f.Sections) || uint64(offset) >= uint64(len(f.Sections[table].Data)) {
		return nil
	}
	rest := f.Sections[table].Data[offset:]
	name, _, _ := bytes.Cut(rest[:min(len(rest), maxName)], []byte{0})
	return name
}

// Section returns the content of the first section of that name, or nil.
func (f *File) Section(name string) []byte {
	for _, s := range f.Sections {
		if string(s.Name) == name {
			return s.Data
		}
	}
	return nil
}

// EachNote calls visit for each note, until it fails.
func (f *File) EachNote(visit func(owner string, kind uint32, content []byte) error) error {
	var areas [][]byte
	for _, s := range f.Sections {
		if s.Type == elf.SHT_NOTE {
			areas = append(areas, s.Data)
		}
	}
	if areas == nil {
		areas = f.noteSegments
	}
	for _, notes := range areas {
		for len(notes) >= 12 {
			nameSize := uint64(le.Uint32(notes))
			start := 12 + (nameSize+3)&^3
			end := start + uint64(le.Uint32(notes[4:]))
			if end > uint64(len(notes)) {
				return errors.New("a note runs past the end of its section")
			}
			owner := bytes.TrimRight(notes[12:12+nameSize], "\x00")
			if err := visit(string(owner), le.Uint32(notes[8:]), notes[start:end]); err != nil {
				return err
			}
			notes = notes[min((end+3)&^3, uint64(len(notes))):]
		}
	}
	return nil
}

// A Symbol is an entry of a symbol table.
type Symbol struct {
	Name    []byte
	Info    byte
	Other   byte
	Section elf.SectionIndex
	Value   uint64
}

func (f *File) symbol(table *Section, i uint64) (s Symbol, ok bool) {
	size := uint64(elf.Sym32Size)
	if f.Class == elf.ELFCLASS64 {
		size = elf.Sym64Size
	}
	if (i+1)*size > uint64(len(table.Data)) {
		return s, false
	}
	r := f.fields(table.Data[i*size:])
	s.Name = f.name(int(table.link), uint32(r.next(4)))
	if !r.wide {
		s.Value, _ = r.word(), r.word()
	}
	s.Info, s.Other, s.Section = byte(r.next(1)), byte(r.next(1)), elf.SectionIndex(r.next(2))
	if r.wide {
		s.Value = r.word()
	}
	return s, true
}

// Symbols yields the entries of the first symbol table, static or dynamic.
func (f *File) Symbols() iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		for _, table := range f.Sections {
			if table.Type != elf.SHT_SYMTAB && table.Type != elf.SHT_DYNSYM {
				continue
			}
			for i := uint64(1); ; i++ {
				if s, ok := f.symbol(&table, i); !ok || !yield(s) {
					return
				}
			}
		}
	}
}

// Relocated yields the symbol of each relocation in a 64-bit file.
func (f *File) Relocated() iter.Seq[Symbol] {
	sizes := map[elf.SectionType]int{elf.SHT_REL: 16, elf.SHT_RELA: 24} //nolint:misspell // ELF's own name
	return func(yield func(Symbol) bool) {
		for _, section := range f.Sections {
			size := sizes[section.Type]
			if size == 0 || f.Class != elf.ELFCLASS64 || uint64(section.link) >= uint64(len(f.Sections)) {
				continue
			}
			for rest := section.Data; len(rest) >= size; rest = rest[size:] {
				if s, ok := f.symbol(&f.Sections[section.link], uint64(le.Uint32(rest[12:]))); ok && !yield(s) {
					return
				}
			}
		}
	}
}
