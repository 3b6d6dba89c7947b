package codeobject

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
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

// Bounds on metadata, far beyond what a compiler writes.
const (
	maxMetadata = 16 << 20
	maxDepth    = 16
)

// packedKernels reads the MessagePack metadata of version 3 and later.
func packedKernels(note []byte) ([]Kernel, error) {
	rest := bytes.NewReader(note)
	// Names take most of the bytes, so real metadata has far fewer values than this.
	v := vetter{rest: rest, decoder: msgpack.NewDecoder(rest), values: len(note)/4 + 64}
	if err := v.value(0); err != nil {
		return nil, err
	}
	var metadata struct {
		Kernels []Kernel `msgpack:"amdhsa.kernels"`
	}
	err := msgpack.Unmarshal(note, &metadata)
	return metadata.Kernels, err
}

// A vetter walks a document before it is decoded, since the decoder allocates
// whatever a length announces and recurses without a bound.
type vetter struct {
	rest    *bytes.Reader
	decoder *msgpack.Decoder // reads from rest, with no buffer
	values  int              // how many more there may be
}

func (v *vetter) value(depth int) error {
	code, err := v.decoder.PeekCode()
	if err != nil {
		return io.ErrUnexpectedEOF
	}
	var children int
	switch {
	case depth > maxDepth:
		return errors.New("it is nested too deeply")
	case msgpcode.IsExt(code):
		return fmt.Errorf("it has the extension code %#x", code)
	case msgpcode.IsString(code), msgpcode.IsBin(code):
		length, err := v.decoder.DecodeBytesLen()
		if err != nil || length > v.rest.Len() {
			return io.ErrUnexpectedEOF
		}
		_, err = v.rest.Seek(int64(length), io.SeekCurrent)
		return err
	case msgpcode.IsFixedArray(code), code == msgpcode.Array16, code == msgpcode.Array32:
		children, err = v.decoder.DecodeArrayLen()
	case msgpcode.IsFixedMap(code), code == msgpcode.Map16, code == msgpcode.Map32:
		children, err = v.decoder.DecodeMapLen()
		children *= 2
	default:
		return v.decoder.Skip()
	}
	if v.values -= children; v.values < 0 {
		return errors.New("it announces more values than it has room for")
	}
	for ; err == nil && children > 0; children-- {
		err = v.value(depth + 1)
	}
	return err
}
