package codeobject

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// A Kernel is one entry of a code object's metadata. The yaml keys are those under version 2's CodeProps.
type Kernel struct {
	Name         string `msgpack:".name" yaml:"-"`
	VGPRs        int    `msgpack:".vgpr_count" yaml:"NumVGPRs"`
	SGPRs        int    `msgpack:".sgpr_count" yaml:"NumSGPRs"`
	VGPRSpills   int    `msgpack:".vgpr_spill_count" yaml:"NumSpilledVGPRs"`
	SGPRSpills   int    `msgpack:".sgpr_spill_count" yaml:"NumSpilledSGPRs"`
	ScratchBytes int    `msgpack:".private_segment_fixed_size" yaml:"PrivateSegmentFixedSize"`
	LocalBytes   int    `msgpack:".group_segment_fixed_size" yaml:"GroupSegmentFixedSize"`
	DynamicStack bool   `msgpack:".uses_dynamic_stack" yaml:"IsDynamicCallStack"`
	KernargBytes int    `msgpack:".kernarg_segment_size" yaml:"KernargSegmentSize"`
	MaxGroupSize int    `msgpack:".max_flat_workgroup_size" yaml:"MaxFlatWorkGroupSize"`
	RequiredSize []int  `msgpack:".reqd_workgroup_size" yaml:"-"`
	WaveSize     int    `msgpack:".wavefront_size" yaml:"WavefrontSize"`
	AGPRs        int    `msgpack:".agpr_count" yaml:"-"`
	Args         []Arg  `msgpack:".args" yaml:"-"`
}

// An Arg is one field of a kernel's argument block.
type Arg struct {
	Name         string `msgpack:".name" yaml:"Name"`
	TypeName     string `msgpack:".type_name" yaml:"TypeName"`
	Kind         string `msgpack:".value_kind" yaml:"ValueKind"` // such as "global_buffer" or "by_value"
	AddressSpace string `msgpack:".address_space" yaml:"AddrSpaceQual"`
	Offset       int    `msgpack:".offset" yaml:"-"`
	Size         int    `msgpack:".size" yaml:"Size"`
	PointeeAlign int    `msgpack:".pointee_align" yaml:"PointeeAlign"`
}

// Hidden reports whether the runtime supplies the argument, as it does one of the kind "hidden_global_offset_x".
func (a Arg) Hidden() bool { return strings.HasPrefix(a.Kind, "hidden_") }

// Bounds on metadata, far beyond what a compiler writes.
const (
	maxMetadata = 16 << 20
	maxDepth    = 16
)

// packedKernels reads the MessagePack metadata of version 3 and later.
func packedKernels(note []byte) ([]Kernel, error) {
	rest := bytes.NewReader(note)
	// Names take most of the bytes, so real metadata has far fewer values than this.
	v := validator{rest: rest, decoder: msgpack.NewDecoder(rest), values: len(note)/4 + 64}
	if err := v.value(0); err != nil {
		return nil, err
	}
	var metadata struct {
		Kernels []Kernel `msgpack:"amdhsa.kernels"`
	}
	err := msgpack.Unmarshal(note, &metadata)
	return metadata.Kernels, err
}

// A validator walks a document before it is decoded, since the decoder allocates
// whatever length the document claims, and recurses without a limit.
type validator struct {
	rest    *bytes.Reader
	decoder *msgpack.Decoder // reads from rest, with no buffer
	values  int              // how many more there may be
}

func (v *validator) value(depth int) error {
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
