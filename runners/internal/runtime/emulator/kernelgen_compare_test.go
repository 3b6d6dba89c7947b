package emulator_test

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/clgap/clgap/internal/spec"
)

// An output is an array of results, and the statement that makes them.
type output struct {
	name          string
	typ           typ
	offset, count int
	ulp           uint64
	statement     string
}

// Compare takes what two devices left in Data[resultsBuffer]. It returns an error
// with the first result, in the order of the source, on which they differ by
// more than OpenCL allows.
func (k *generatedKernel) Compare(got, want []byte) error {
	if size := k.Data[resultsBuffer].Size(); len(got) != size || len(want) != size {
		return fmt.Errorf("the results have %d and %d bytes, not %d", len(got), len(want), size)
	}
	for _, o := range k.outputs {
		for i := range o.count * o.typ.lanes {
			if a, b := o.component(got, i), o.component(want, i); !o.agree(a, b) {
				return fmt.Errorf("%s (%s), element %d, lane %d: got %s, want %s within %d ULP, in\n%s",
					o.name, o.typ, i/o.typ.lanes, i%o.typ.lanes, o.format(a), o.format(b), o.ulp, o.statement)
			}
		}
	}
	return nil
}

func (o *output) component(results []byte, i int) uint64 {
	var bits [8]byte
	copy(bits[:o.typ.Size()], results[o.offset+i*o.typ.Size():])
	return binary.LittleEndian.Uint64(bits[:])
}

var infinity = map[spec.Scalar]uint64{spec.Half: 0x7c00, spec.Float: 0x7f800000, spec.Double: 0x7ff << 52}

func (o *output) agree(a, b uint64) bool {
	if a == b || !o.typ.IsFloat() {
		return a == b
	}
	const leastNormalFloat = 1 << 23
	sign, inf := uint64(1)<<(o.typ.bits()-1), infinity[o.typ.Scalar]
	small, large := min(a&^sign, b&^sign), max(a&^sign, b&^sign)
	switch {
	case large > inf: // a NaN
		return small > inf
	case o.typ.Scalar == spec.Float && small == 0 && large > 0 && large < leastNormalFloat: // flushed
		return true
	case (a^b)&sign != 0:
		return o.ulp > 0 && small+large <= o.ulp
	}
	return large-small <= o.ulp
}

func (o *output) format(bits uint64) string {
	switch o.typ.Scalar {
	case spec.Float:
		return fmt.Sprintf("%v (%#x)", math.Float32frombits(uint32(bits)), bits)
	case spec.Double:
		return fmt.Sprintf("%v (%#x)", math.Float64frombits(bits), bits)
	}
	return fmt.Sprintf("%#x", bits)
}
