package corpus

import (
	"slices"
	"testing"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/spec"
)

func TestCollatzKnowsTheRecords(t *testing.T) {
	for _, want := range []struct {
		start, steps uint32
		peak         uint64
	}{{1, 0, 1}, {16, 4, 16}, {27, 111, 9232}, {670_617_279, 986, 966_616_035_460}} {
		r := newTrial("collatz").out("lengths", "uint", 1).out("peaks", "ulong", 1).scalar("first", "uint", want.start)
		steps, peak := answer[uint32](t, r, "lengths")[0], answer[uint64](t, r, "peaks")[0]
		if steps != want.steps || peak != want.peak {
			t.Errorf("got %d steps and the peak %d, want %+v", steps, peak, want)
		}
	}
}

func TestCollatzTableCountsItsSteps(t *testing.T) {
	suite, err := configs.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	all := suite.Spec.Kernels
	k := all[slices.IndexFunc(all, func(k *spec.Kernel) bool { return k.Name == "collatz" })]
	for _, device := range []spec.DeviceKind{spec.CPU, spec.GPU, spec.Emulator} {
		c, err := configs.Case(k, device, nil)
		if err != nil {
			t.Fatal(err)
		}
		r, table := &trial{c: *c}, &view{c: c}
		r.out("lengths", "uint", table.size("n")).out("peaks", "ulong", table.size("n"))
		total := 0
		for _, steps := range answer[uint32](t, r, "lengths") {
			total += int(steps)
		}
		if total != table.size("total") {
			t.Errorf("%s: the starts take %d steps, but the table's total is %d", device, total, table.size("total"))
		}
	}
}
