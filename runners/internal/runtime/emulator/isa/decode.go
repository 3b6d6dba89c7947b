package isa

import (
	_ "embed"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// A Processor is an instruction set, by its LLVM name.
type Processor string

// The processors that can be emulated.
const (
	GFX803 Processor = "gfx803"
	GFX942 Processor = "gfx942"
)

// A format is an instruction encoding.
type format struct {
	name         string
	mask, prefix uint32 // of the first word
	low, width   int    // the opcode's bits
	words        int    // without a literal
	decode       func(*decoder) func(*Wave)
}

// formats lists longer prefixes before the shorter ones that they extend.
var formats = []format{
	{"sop1", 0xff800000, 0xbe800000, 8, 8, 1, (*decoder).sop1},
	{"sopc", 0xff800000, 0xbf000000, 16, 7, 1, (*decoder).sopc},
	{"sopp", 0xff800000, 0xbf800000, 16, 7, 1, (*decoder).sopp},
	{"sopk", 0xf0000000, 0xb0000000, 23, 5, 1, (*decoder).sopk},
	{"sop2", 0xc0000000, 0x80000000, 23, 7, 1, (*decoder).sop2},
	{"smem", 0xfc000000, 0xc0000000, 18, 8, 2, (*decoder).smem},
	{"vop1", 0xfe000000, 0x7e000000, 9, 8, 1, (*decoder).vop1},
	{"vopc", 0xfe000000, 0x7c000000, 17, 8, 1, (*decoder).vop2},
	{"vop2", 0x80000000, 0x00000000, 25, 6, 1, (*decoder).vop2},
	{"vop3p", 0xff800000, 0xd3800000, 16, 7, 2, (*decoder).vop3p},
	{"vop3", 0xfc000000, 0xd0000000, 16, 10, 2, (*decoder).vop3},
	{"ds", 0xfc000000, 0xd8000000, 17, 8, 2, (*decoder).ds},
	{"flat", 0xfc000000, 0xdc000000, 18, 7, 2, (*decoder).flat},
	{"mubuf", 0xfc000000, 0xe0000000, 18, 7, 2, (*decoder).mubuf},
	{"mtbuf", 0xfc000000, 0xe8000000, 15, 4, 2, nil},
	{"mimg", 0xfc000000, 0xf0000000, 18, 7, 2, nil},
}

// VOP3 also encodes the opcodes of VOPC, VOP2 and VOP1, in that order. These are the numbers where each range starts.
const (
	vop2InVOP3 = 0x100
	vop1InVOP3 = 0x140
	onlyVOP3   = 0x1c0
)

// opcodeTable has a line for each opcode: format, number, and the mnemonic on gfx803 and on gfx942, or "-".
//
//go:embed opcodes.txt
var opcodeTable string

type opcode struct {
	format string
	number int
}

var mnemonics = sync.OnceValue(func() map[Processor]map[opcode]string {
	names := map[Processor]map[opcode]string{GFX803: {}, GFX942: {}}
	for line := range strings.Lines(opcodeTable) {
		fields := strings.Fields(line)
		number, _ := strconv.Atoi(fields[1])
		for i, p := range []Processor{GFX803, GFX942} {
			if name := fields[2+i]; name != "-" {
				names[p][opcode{fields[0], number}] = name
			}
		}
	}
	return names
})

func (p Processor) mnemonic(o opcode) string {
	if o.format == "vop3" {
		switch {
		case o.number < vop2InVOP3:
			o.format = "vopc"
		case o.number < vop1InVOP3:
			o = opcode{"vop2", o.number - vop2InVOP3}
		case o.number < onlyVOP3:
			o = opcode{"vop1", o.number - vop1InVOP3}
		}
	}
	if name, ok := mnemonics()[p][o]; ok {
		return name
	}
	return fmt.Sprintf("%s opcode %d", strings.ToUpper(o.format), o.number)
}

// Code is the executable part of a loaded image.
type Code struct {
	processor Processor
	base      uint64 // the image's address
	start     uint64 // text's address
	text      []byte
	decoded   []*instruction // by word
}

// NewCode returns the code in text, which lies at an offset in the image at base.
func NewCode(p Processor, base, offset uint64, text []byte) *Code {
	return &Code{processor: p, base: base, start: base + offset, text: text, decoded: make([]*instruction, len(text)/4)}
}

// at returns the instruction at an address, or nil outside the code.
func (c *Code) at(address uint64) *instruction {
	word := (address - c.start) / 4
	if word >= uint64(len(c.decoded)) || address%4 != 0 {
		return nil
	}
	if c.decoded[word] == nil {
		c.decoded[word] = decode(c.processor, c.text[4*word:])
	}
	return c.decoded[word]
}

type instruction struct {
	name string
	size int
	run  func(*Wave)
}

// A decoder holds one instruction while it is turned into a closure.
type decoder struct {
	instruction
	processor Processor
	bits      uint64 // the first two words
}

// decode never fails. An instruction that it cannot decode faults only if it is executed.
func decode(p Processor, text []byte) (in *instruction) {
	var words [8]byte
	copy(words[:], text)
	d := &decoder{processor: p, bits: binary.LittleEndian.Uint64(words[:])}
	d.name, d.size = fmt.Sprintf("the word %#08x", uint32(d.bits)), 4
	defer func() {
		if cause := recover(); cause != nil {
			in = &instruction{name: d.name, size: d.size, run: func(*Wave) { panic(cause) }}
		}
	}()
	for _, f := range formats {
		if uint32(d.bits)&f.mask == f.prefix {
			d.name, d.size = p.mnemonic(opcode{f.name, d.field(f.low, f.width)}), 4*f.words
			if f.decode != nil {
				d.run = f.decode(d)
			}
			break
		}
	}
	if d.run == nil {
		unsupported("")
	}
	return &d.instruction
}

func (d *decoder) field(low, width int) int { return int(d.bits >> low & ones(width)) }

func (d *decoder) signedField(low, width int) int64 { return int64(extend(d.bits>>low, width)) }

func (d *decoder) flag(bit int) bool { return d.bits>>bit&1 != 0 }

// literal returns the word that follows a one-word instruction.
func (d *decoder) literal() uint64 {
	d.size = 8
	return d.bits >> 32
}

// ones returns a mask of the n lowest bits.
func ones(n int) uint64 { return 1<<n - 1 }

// extend sign-extends the n lowest bits of v.
func extend(v uint64, n int) uint64 { return uint64(int64(v<<(64-n)) >> (64 - n)) }

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}
