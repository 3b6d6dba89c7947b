package corpus

import (
	"cmp"
	"slices"

	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("topk", kernel{reference: topk}) }

// topk sorts each token's experts. Of two with one score, the first wins.
func topk(v *view) {
	k, scores := v.size("k"), input[float32](v, "scores")
	chosen, loads := output[int32](v, "chosen"), output[uint32](v, "loads")
	parallel.For(len(chosen)/k, func(token int) {
		own, order := scores[token*len(loads):], make([]int32, len(loads))
		for i := range order {
			order[i] = int32(i)
		}
		slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(own[b], own[a]) })
		copy(chosen[token*k:][:k], order)
	})
	for _, expert := range chosen {
		loads[expert]++
	}
}
