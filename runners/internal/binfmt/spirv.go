package binfmt

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// The SPIR-V opcodes that tell what a module is and whether it is complete.
const (
	opMemoryModel  = 14
	opEntryPoint   = 15
	opFunction     = 54
	opFunctionEnd  = 56
	opFunctionCall = 57
	opVariable     = 59
	opDecorate     = 71
	opGroup        = 73
)

const (
	// linkageAttributes is the decoration of a function or variable that other modules see.
	linkageAttributes = 41
	// importLinkage is that decoration's last operand if another module must define the symbol.
	importLinkage = 1
)

// minWords is the shortest valid length of each instruction, which covers the operands that readSPIRV uses.
var minWords = map[uint32]int{
	opMemoryModel: 3, opEntryPoint: 4, opFunction: 5, opFunctionCall: 4, opVariable: 4, opDecorate: 3, opGroup: 2,
}

var spirvGenerators = map[uint32]string{6: "LLVM/SPIR-V Translator", 21: "clspv", 43: "LLVM's SPIR-V back end"}

func readSPIRV(d *Description, data []byte) error {
	d.Format = SPIRV
	if len(data) < 20 || len(data)%4 != 0 {
		return errCutShort
	}
	if data[0] == 0x07 { // big-endian
		data = slices.Clone(data)
		for word := range slices.Chunk(data, 4) {
			slices.Reverse(word)
		}
	}
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(data[4*i:]) }
	d.Version, d.Producer = fmt.Sprintf("%d.%d", data[6], data[5]), spirvGenerators[word(2)>>16]
	var defined, wanted []uint32
	begun, ended := 0, 0
	for data = data[20:]; len(data) > 0; {
		op, words := word(0)&0xffff, int(word(0)>>16)
		if words < max(1, minWords[op]) {
			return fmt.Errorf("an instruction with opcode %d has %d words", op, words)
		}
		if 4*words > len(data) {
			return errCutShort
		}
		switch op {
		case opMemoryModel:
			const openCL = 2
			d.Target, d.shader = map[uint32]string{1: "spirv32", 2: "spirv64"}[word(1)], word(2) != openCL
		case opEntryPoint:
			name, _, _ := bytes.Cut(data[12:4*words], []byte{0})
			if err := d.addKernel(name); err != nil {
				return err
			}
			wanted = append(wanted, word(2))
		case opFunction:
			begun++
			defined = append(defined, word(2))
		case opVariable:
			defined = append(defined, word(2))
		case opGroup:
			defined = append(defined, word(1))
		case opDecorate:
			if word(2) == linkageAttributes {
				wanted = append(wanted, word(1))
				if name, _, _ := bytes.Cut(data[12:4*words], []byte{0}); word(words-1) == importLinkage {
					d.addImport(name)
				}
			}
		case opFunctionCall:
			wanted = append(wanted, word(3))
		case opFunctionEnd:
			ended++
		}
		data = data[4*words:]
	}
	slices.Sort(defined)
	lacks := func(id uint32) bool { _, found := slices.BinarySearch(defined, id); return !found }
	if ended == 0 || ended != begun || slices.ContainsFunc(wanted, lacks) {
		return errors.New("it ends before its functions do")
	}
	if d.shader {
		d.Detail = "a graphics shader, not an OpenCL program"
	}
	return nil
}
