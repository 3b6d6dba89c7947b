package isa

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

// sample returns a value of a kind: as often as not, one at an edge.
func sample(r *rand.Rand, k kind) uint64 {
	if k == none {
		return 0
	}
	edges := []uint64{0, 1, 2, 31, 32, 33, 63, 64, 0xffff, 1 << 23, 1 << 24, 1 << 31, 1<<32 - 1, k.sign(), k.sign() - 1, k.sign() + 1, 1<<64 - 1, 1<<64 - 2}
	if k.float() {
		for _, x := range []float64{0.5, 1, 1.5, 2.5, 1 << 31, 1 << 32, math.Inf(1), math.NaN()} {
			edges = append(edges, k.round(x), k.round(-x))
		}
	}
	switch r.IntN(4) {
	case 0:
		return k.narrow(r.Uint64())
	case 1:
		return k.narrow(r.Uint64() >> r.IntN(64))
	}
	return k.narrow(edges[r.IntN(len(edges))])
}

// disagreement returns an input on which run is not the operation.
func disagreement(op operation, run func(*alu), scalar bool, rounds int) error {
	r := rand.New(rand.NewPCG(1, 2))
	for range rounds {
		want := alu{exec: r.Uint64() | r.Uint64(), maskIn: r.Uint64(), scc: r.IntN(2) == 0}
		if scalar {
			want.exec = 1
		}
		for lane := range active(want.exec) {
			want.dst[lane] = r.Uint64()
			for i, k := range op.src {
				want.src[i][lane] = sample(r, k)
			}
		}
		got := want
		op.run(&want)
		run(&got)
		if got.scc != want.scc || op.has(writesMask) && got.maskOut&want.exec != want.maskOut {
			return fmt.Errorf("SCC and mask are %v and %#x, not %v and %#x", got.scc, got.maskOut, want.scc, want.maskOut)
		}
		for i := range active(want.exec) {
			if a, b := op.dst.narrow(got.dst[i]), op.dst.narrow(want.dst[i]); a != b && (!op.dst.nan(a) || !op.dst.nan(b)) {
				return fmt.Errorf("%#x, %#x, %#x give %#x, not %#x", want.src[0][i], want.src[1][i], want.src[2][i], a, b)
			}
		}
	}
	return nil
}

func TestBorrowedOperationsFollowTheManual(t *testing.T) {
	manual := manualOperations()
	for _, name := range borrowed {
		scalar, rounds := name[0] == 's', 100
		if scalar {
			rounds = 2000
		}
		if manual[name].has(saturates) {
			t.Errorf("%s can be clamped, which needs more of the result than MGPUSim gives", name)
		}
		if err := disagreement(manual[name], operations()[name].run, scalar, rounds); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
