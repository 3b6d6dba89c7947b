package amdgpu

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"
)

var le = binary.LittleEndian

// An image is a linked code object, by address.
type image struct {
	object    []byte
	segments  []*elf.Prog
	symbols   map[string]elf.Symbol
	functions map[uint64]function // by start
	// pointers maps each slot that the loader fills to the address that it gets.
	pointers map[uint64]uint64
}

type function struct {
	name        string
	start, size uint64
}

func readImage(object []byte) (*image, error) {
	f, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		return nil, err
	}
	im := &image{object: object, segments: f.Progs,
		symbols: map[string]elf.Symbol{}, functions: map[uint64]function{}, pointers: map[uint64]uint64{}}
	dynamic, err := f.DynamicSymbols()
	if err != nil {
		return nil, err
	}
	static, _ := f.Symbols() // a stripped object has none
	for _, s := range slices.Concat(static, dynamic) {
		if im.symbols[s.Name] = s; elf.ST_TYPE(s.Info) == elf.STT_FUNC {
			im.functions[s.Value] = function{s.Name, s.Value, s.Size}
		}
	}
	if section := f.Section(".rela.dyn"); section != nil {
		const entrySize = 24
		for rest := im.at(section.Addr, section.Size); len(rest) >= entrySize; rest = rest[entrySize:] {
			address := le.Uint64(rest[16:])
			if symbol := int(le.Uint32(rest[12:])); symbol > 0 && symbol <= len(dynamic) {
				address += dynamic[symbol-1].Value
			}
			im.pointers[le.Uint64(rest)] = address
		}
	}
	return im, nil
}

// segment returns the loaded segment whose bytes in the file hold an address, or nil.
func (im *image) segment(address uint64) *elf.Prog {
	for _, p := range im.segments {
		if p.Type == elf.PT_LOAD && address-p.Vaddr < p.Filesz {
			return p
		}
	}
	return nil
}

// at returns the bytes at an address, or nil if the file does not have them all.
func (im *image) at(address, size uint64) []byte {
	p := im.segment(address)
	if p == nil || size > p.Filesz-(address-p.Vaddr) {
		return nil
	}
	return im.object[p.Off+address-p.Vaddr:][:size] // elffile has checked the segments' extents
}

// settings returns COMPUTE_PGM_RSRC1 from a kernel's descriptor.
func (im *image) settings(entry string) (uint32, bool) {
	symbol, ok := im.symbols[entry+".kd"]
	descriptor := im.at(symbol.Value, 64)
	if !ok || descriptor == nil {
		return 0, false
	}
	return le.Uint32(descriptor[48:]), true
}

// reachable returns a kernel and every function whose address it takes, directly
// or not. It returns nil if the symbols do not give the extent of each.
func (im *image) reachable(entry string, generation int) []function {
	kernel, ok := im.symbols[entry]
	if !ok {
		return nil
	}
	found, seen := []function{{entry, kernel.Value, kernel.Size}}, map[uint64]bool{kernel.Value: true}
	room := len(im.object) // functions do not overlap
	for i := 0; i < len(found); i++ {
		code := im.at(found[i].start, found[i].size)
		if room -= len(code); len(code) == 0 || room < 0 {
			return nil
		}
		for _, address := range addressesTaken(code, found[i].start, generation) {
			if pointer, ok := im.pointers[address]; ok {
				address = pointer
			}
			callee, isFunction := im.functions[address]
			switch p := im.segment(address); {
			case address-found[i].start < found[i].size || seen[address]: // a long branch, or known
			case isFunction:
				found, seen[address] = append(found, callee), true
			case p != nil && p.Flags&elf.PF_X != 0: // code without a symbol
				return nil
			}
		}
	}
	return found
}

// addressesTaken finds each s_getpc_b64 and the s_add_u32 of a literal that
// follows it, which is how LLVM forms the address of a function or a table.
func addressesTaken(code []byte, start uint64, generation int) (addresses []uint64) {
	const (
		getPCMask  = 0xff80ffff // all but the destination
		addMask    = 0xff80ff00 // nor the first source
		addLiteral = 0x8000ff00
		reach      = 16 // bytes: gfx12 extends the sign first, and may wait
	)
	getPC := uint32(0xbe801f00)
	switch {
	case generation >= 11:
		getPC = 0xbe804700
	case generation == 8 || generation == 9:
		getPC = 0xbe801c00
	}
	for next := 4; next <= len(code); next += 4 {
		if le.Uint32(code[next-4:])&getPCMask != getPC {
			continue
		}
		for at := next; at <= next+reach && at+8 <= len(code); at += 4 {
			if le.Uint32(code[at:])&addMask == addLiteral {
				addresses = append(addresses, start+uint64(next)+uint64(int32(le.Uint32(code[at+4:]))))
				break
			}
		}
	}
	return addresses
}
