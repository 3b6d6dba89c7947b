package target_test

import (
	"testing"

	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

func TestBytesOfALoad(t *testing.T) {
	for mnemonic, want := range map[string]int{
		"ld.const.b8": 1, "ld.global.nc.v2.f64": 16, "global_load_ubyte": 1, "flat_load_ushort": 2,
		"global_load_dwordx3": 12, "global_load_b128": 16,
		"ds_read2st64_b32": 8, "ds_load_2addr_b64": 16, "ds_read_u16": 2,
	} {
		if _, got := target.Classify(mnemonic); got != want {
			t.Errorf("%s: got %d, want %d", mnemonic, got, want)
		}
	}
}

func TestHeavier(t *testing.T) {
	ascending := []*result.Resources{nil, {}, {Instructions: &result.Instructions{Total: 90}},
		{Registers: new(9)}, {Spills: new(1)}}
	for i, a := range ascending {
		for j, b := range ascending {
			if target.Heavier(a, b) != (i > j) {
				t.Errorf("Heavier(%+v, %+v) is %v", a, b, i <= j)
			}
		}
	}
}
