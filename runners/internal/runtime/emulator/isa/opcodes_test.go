package isa

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/need"
)

var update = flag.Bool("update", false, "rewrite opcodes.txt from llvm-mc")

// probe returns an instruction with an opcode and operands that any opcode of its format accepts.
func probe(f format, number int) []byte {
	operands := map[string]uint64{
		"sop2": 0x04080c, "sopk": 0x040001, "sopc": 0x0408, "vop1": firstVGPR, "vop3p": 3<<59 | 1<<14,
	}
	word := uint64(f.prefix) | uint64(number)<<f.low | operands[f.name]
	if f.words == 1 {
		word |= 0xbf800000 << 32 // s_nop, or a literal
	}
	return binary.LittleEndian.AppendUint64(nil, word)
}

// llvmNames returns LLVM's mnemonic for each opcode of a format, or "-".
func llvmNames(t *testing.T, p Processor, f format) []string {
	const separator = "s_setprio 7"
	var input bytes.Buffer
	for number := range 1 << f.width {
		// Brackets keep a refused instruction's second word from being read as another.
		fmt.Fprintf(&input, "[% #x]\n[0x07 0x00 0x8f 0xbf]\n", probe(f, number))
	}
	command := exec.Command(need.Program(t, "llvm-mc-22"), "-triple=amdgcn", "-mcpu="+string(p), "--disassemble")
	command.Stdin = &input
	output, _ := command.Output() // it fails for each opcode that does not exist
	chunks := strings.Split(string(output), separator)
	if len(chunks) != 1<<f.width+1 {
		t.Fatalf("llvm-mc answered for %d of the %d opcodes of %s", len(chunks)-1, 1<<f.width, f.name)
	}
	names := make([]string, 1<<f.width)
	for i := range names {
		names[i] = "-"
		if words := strings.Fields(strings.Replace(chunks[i], ".text", "", 1)); len(words) > 0 {
			names[i] = strings.TrimSuffix(strings.TrimSuffix(words[0], "_e32"), "_e64")
		}
	}
	return names
}

func formatOf(word uint32) string {
	for _, f := range formats {
		if word&f.mask == f.prefix {
			return f.name
		}
	}
	return ""
}

func TestOpcodeTableIsLLVMs(t *testing.T) {
	var table strings.Builder
	for _, f := range formats {
		if f.decode == nil {
			continue
		}
		old, recent := llvmNames(t, GFX803, f), llvmNames(t, GFX942, f)
		for number := range old {
			own := formatOf(binary.LittleEndian.Uint32(probe(f, number))) == f.name &&
				(f.name != "vop3" || number >= onlyVOP3)
			if own && old[number]+recent[number] != "--" {
				fmt.Fprintln(&table, f.name, number, old[number], recent[number])
			}
		}
	}
	if *update {
		if err := os.WriteFile("opcodes.txt", []byte(table.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if table.String() != opcodeTable {
		t.Error("opcodes.txt differs from llvm-mc's opcodes; see how with go test -update and git diff")
	}
}
