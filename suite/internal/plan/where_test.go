package plan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/spec"
)

// The params and constraints are those of a tiled matrix product, with 1,327,104 combinations.
func TestTheLimitCountsWhatWhereLeaves(t *testing.T) {
	s := load(t, kernelTable("k", `vars = { threads = "MDIMC * NDIMC" }
where = ["KWG % KWI == 0", "MWG % (MDIMC * VWM) == 0", "NWG % (NDIMC * VWN) == 0", "MWG % (MDIMA * VWM) == 0",
  "NWG % (NDIMB * VWN) == 0", "KWG % (threads / MDIMA) == 0", "KWG % (threads / NDIMB) == 0"]
[kernel.k.params]
MWG = [16, 32, 64, 128]
NWG = [16, 32, 64, 128]
KWG = [16, 32]
MDIMC = [8, 16, 32]
NDIMC = [8, 16, 32]
MDIMA = [8, 16, 32]
NDIMB = [8, 16, 32]
KWI = [2, 3]
VWM = [1, 2, 4, 8]
VWN = [1, 2, 4, 8]
STRM = [0, 1]
STRN = [0, 1]
SA = [0, 1]
SB = [0, 1]`))
	left := 0
	if err := eachCombination(s.Kernels[0], spec.CPU, func([]any) error { left++; return nil }); err != nil {
		t.Fatal(err)
	}
	if err := checkSize(s.Kernels, s.Compilers, spec.CPU, 1); err != nil || left != 120_800 {
		t.Errorf("%d combinations are left, and: %v", left, err)
	}
}

func TestSkippingGivesTheSameCasesInTheSameOrder(t *testing.T) {
	k := load(t, kernelTable("k", `params = { A = [0, 1, 2, 3], B = [1, 2, 3], C = [4], D = [0, 1, 2] }
vars = { n = "A + 1" }
sizes = { cpu = { n = "D + 1" } }
where = ["6 % A == 0", "n != B", "A * D > 0", "C > 1"]`)).Kernels[0]
	for _, kind := range []spec.DeviceKind{spec.CPU, spec.GPU} {
		var got, want string
		for values := range product(paramValues(k)) {
			if c, _ := configs.Case(k, kind, values); c != nil {
				want += fmt.Sprint(values)
			}
		}
		err := eachCombination(k, kind, func(values []any) error { got += fmt.Sprint(values); return nil })
		if err != nil || got != want || want == "" {
			t.Errorf("%s: got %s, %v; want %s", kind, got, err, want)
		}
	}
}

func TestTheEnumerationIsBounded(t *testing.T) {
	var axes []string
	for i := range 70 {
		axes = append(axes, fmt.Sprintf("P%d = [0, 1]", i))
	}
	s := load(t, kernelTable("k", "params = { "+strings.Join(axes, ", ")+" }\nwhere = ['P69 > 1']"))
	err := checkSize(s.Kernels, s.Compilers, spec.CPU, 1)
	if err == nil || !strings.Contains(err.Error(), "put the params that it tests first") {
		t.Errorf("got %v", err)
	}
}
