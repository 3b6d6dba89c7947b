package emulator_test

import (
	"encoding/binary"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/spec"
)

func TestASeedFixesItsKernel(t *testing.T) {
	first := generateKernel(1)
	if !reflect.DeepEqual(first, generateKernel(1)) || first.Source == generateKernel(2).Source {
		t.Error("kernels are not equal exactly where their seeds are")
	}
}

func TestCompareAllowsWhatOpenCLAllows(t *testing.T) {
	const one, negative, nan = 0x3f800000, 1 << 31, 0x7fc00000
	for _, c := range []struct {
		scalar    spec.Scalar
		ulp       uint64
		got, want uint32
		agree     bool
	}{
		{spec.UInt, 0, 1, 0, false},
		{spec.Float, 0, one + 1, one, false},
		{spec.Float, 4, one - 4, one, true},
		{spec.Float, 4, one + 5, one, false},
		{spec.Float, 4, one | negative, one, false},
		{spec.Float, 0, negative, 0, false},
		{spec.Float, 0, 0, 77, true},
		{spec.Float, 0, nan, math.MaxUint32, true},
		{spec.Float, 4, 0x7f800001, 0x7f800000, false},
	} {
		k := generatedKernel{
			Data:    []spec.Data{{Type: spec.Type{Size: 4}, Count: 1}},
			outputs: []output{{typ: typ{c.scalar, 1}, count: 1, ulp: c.ulp, statement: "the statement"}},
		}
		err := k.Compare(binary.LittleEndian.AppendUint32(nil, c.got), binary.LittleEndian.AppendUint32(nil, c.want))
		if (err == nil) != c.agree || err != nil && !strings.Contains(err.Error(), "the statement") {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
