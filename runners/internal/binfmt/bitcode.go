package binfmt

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
)

const (
	bitcodeMagic   = "BC\xc0\xde"
	bitcodeWrapper = "\xde\xc0\x17\x0b"
)

// The blocks of LLVM bitcode, and their records.
const (
	moduleBlock         = 8
	identificationBlock = 13
	stringTableBlock    = 23

	producerRecord = 1
	versionRecord  = 1
	tripleRecord   = 2
	functionRecord = 8
)

// kernelConventions names the calling conventions of kernels. NVPTX may mark its kernels elsewhere.
var kernelConventions = map[uint64]string{71: "ptx_kernel", 76: "spir_kernel", 91: "amdgpu_kernel"}

// A module collects the facts from the records of a bitcode file.
type module struct {
	d                *Description
	version          uint64 // from 2 on, names are in a string table that ends the file
	kernels, imports []span
	strings          []byte
}

// A span is the place of a name in the string table.
type span struct{ offset, size uint64 }

func readBitcode(d *Description, data []byte) error {
	d.Format = Bitcode
	c := &cursor{rest: data}
	if string(c.bytes(4)) == bitcodeWrapper {
		_, offset, size := c.number(4), c.number(4), c.number(4)
		if c = subrange(data, offset, size); string(c.bytes(4)) != bitcodeMagic {
			return errors.New("its wrapper does not point to bitcode")
		}
	}
	m := module{d: d}
	for stream, seen := (&bitstream{data: c.rest}), false; ; {
		if stream.fixed(2) != enterBlock && stream.err == nil {
			return errors.New("it has a record outside any block")
		}
		id, block := stream.block()
		if stream.err != nil {
			return stream.err
		}
		if id == moduleBlock || id == identificationBlock || id == stringTableBlock {
			if err := block.eachRecord(func(r *record) { m.addRecord(id, r) }); err != nil {
				return err
			}
		}
		if seen = seen || id == moduleBlock; seen && (m.version < 2 || id == stringTableBlock) {
			return m.readNames()
		}
	}
}

func (m *module) addRecord(block uint64, r *record) {
	switch o := r.operands; {
	case block == identificationBlock && r.code == producerRecord:
		m.d.Producer = r.text()
	case block == stringTableBlock:
		m.strings = r.blob
	case block != moduleBlock:
	case r.code == versionRecord && len(o) > 0:
		m.version = o[0]
	case r.code == tripleRecord:
		m.d.Target = r.text()
	case r.code == functionRecord && m.version >= 2 && len(o) > 4:
		switch convention, isDeclaration := o[3], o[4] != 0; {
		case isDeclaration && len(m.imports) < maxKernels:
			m.imports = append(m.imports, span{o[0], o[1]})
		case !isDeclaration && kernelConventions[convention] != "" && len(m.kernels) <= maxKernels:
			m.kernels, m.d.Convention = append(m.kernels, span{o[0], o[1]}), kernelConventions[convention]
		}
	}
}

func (m *module) readNames() error {
	budget := len(m.strings)
	for i, at := range slices.Concat(m.kernels, m.imports) {
		c := subrange(m.strings, at.offset, at.size)
		name := c.rest
		if budget -= len(name); c.err != nil || budget < 0 {
			return errors.New("a function's name is not in its string table")
		}
		if i >= len(m.kernels) {
			m.d.addImport(name)
		} else if err := m.d.addKernel(name); err != nil {
			return err
		}
	}
	return nil
}

var llvmRelease = regexp.MustCompile(`(?:LLVM ?|clang version )(\d{1,3})\.`)

// llvmMajor returns the LLVM release that a producer or a driver names, or 0.
func llvmMajor(text string) (major int) {
	if m := llvmRelease.FindStringSubmatch(text); m != nil {
		major, _ = strconv.Atoi(m[1]) // it matched \d+
	}
	return major
}
