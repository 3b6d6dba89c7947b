// Package codeobject reads AMDGPU code objects.
package codeobject

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"
)

// A Kernel is one entry of a code object's metadata.
type Kernel struct {
	Name         string `msgpack:".name"`
	VGPRs        int    `msgpack:".vgpr_count"`
	SGPRs        int    `msgpack:".sgpr_count"`
	VGPRSpills   int    `msgpack:".vgpr_spill_count"`
	SGPRSpills   int    `msgpack:".sgpr_spill_count"`
	ScratchBytes int    `msgpack:".private_segment_fixed_size"`
	LocalBytes   int    `msgpack:".group_segment_fixed_size"`
	DynamicStack bool   `msgpack:".uses_dynamic_stack"`
	KernargBytes int    `msgpack:".kernarg_segment_size"`
	MaxGroupSize int    `msgpack:".max_flat_workgroup_size"`
	RequiredSize []int  `msgpack:".reqd_workgroup_size"`
	WaveSize     int    `msgpack:".wavefront_size"`
	AGPRs        int    `msgpack:".agpr_count"`
	Args         []Arg  `msgpack:".args"`
}

// An Arg is one field of a kernel's argument block.
type Arg struct {
	Name         string `msgpack:".name"`
	TypeName     string `msgpack:".type_name"`
	Kind         string `msgpack:".value_kind"` // such as "global_buffer", "by_value" or "hidden_global_offset_x"
	AddressSpace string `msgpack:".address_space"`
	Offset       int    `msgpack:".offset"`
	Size         int    `msgpack:".size"`
	PointeeAlign int    `msgpack:".pointee_align"`
}

const metadataNote = 32 // NT_AMDGPU_METADATA

// Kernels returns the kernels of a code object of version 3 or later.
func Kernels(object []byte) ([]Kernel, error) {
	f, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		return nil, err
	}
	section := f.Section(".note")
	if section == nil {
		return nil, errors.New("it has no .note section")
	}
	notes, err := section.Data()
	if err != nil {
		return nil, err
	}
	for len(notes) >= 12 {
		field := func(i int) int { return int(binary.LittleEndian.Uint32(notes[4*i:])) }
		start := 12 + (field(0)+3)&^3
		end := start + field(1)
		if end > len(notes) {
			break
		}
		if field(2) == metadataNote {
			var metadata struct {
				Kernels []Kernel `msgpack:"amdhsa.kernels"`
			}
			if err := msgpack.Unmarshal(notes[start:end], &metadata); err != nil {
				return nil, fmt.Errorf("its metadata is damaged: %w", err)
			}
			return metadata.Kernels, nil
		}
		notes = notes[min((end+3)&^3, len(notes)):]
	}
	return nil, errors.New("it has no metadata note")
}
