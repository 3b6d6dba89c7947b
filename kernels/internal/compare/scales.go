package compare

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	probes     = 1 << 14 // a buffer with more elements is sampled
	enoughHits = 1 << 8  // a sample with fewer useful values gives way to a full scan
	// gap is the ratio between neighbouring magnitudes at which they count as different quantities.
	gap = 256
	// A group with fewer than fewValues different values, all above mostForFew, is taken for a
	// sentinel or a mask. It says nothing of the size of any sum, so its scale is 1.
	fewValues, mostForFew = 4, 100
)

// scales are the groups that a lane's magnitudes fall into, in rising order. Each value is judged
// by the median of its own group, so that sentinels and masks cannot excuse errors in the rest.
type scales []struct{ from, median float64 }

// of returns the scale for a magnitude. Zero belongs to the lowest group.
func (s scales) of(size float64) float64 {
	for i, group := range slices.Backward(s) {
		if size >= group.from || i == 0 && size == 0 {
			return group.median
		}
	}
	return 0
}

// scalesOf groups the different magnitudes among count values. A value that is repeated counts once.
func scalesOf(count int, epsilon float64, value func(element int) float64) (groups scales) {
	sizes := magnitudes(count, value)
	// What cancellation leaves of a sum is no smaller than about one rounding of it.
	noise := epsilon / 16
	for start, end := 0, 1; end <= len(sizes); end++ {
		if end < len(sizes) {
			// A few small values below a gap are sums that have cancelled, and join the group above.
			isQuantity := end-start >= max(2, len(sizes)/16) || sizes[end-1] < noise*sizes[end]
			if sizes[end] < gap*sizes[end-1] || !isQuantity {
				continue
			}
		}
		from, median := sizes[start]*noise, sizes[(start+end-1)/2]
		if start > 0 {
			from = math.Sqrt(sizes[start-1]) * math.Sqrt(sizes[start])
		}
		if end-start < fewValues && median > mostForFew {
			median = 1
		}
		groups, start = append(groups, struct{ from, median float64 }{from, median}), end
	}
	return groups
}

// magnitudes returns the different magnitudes of the finite values other than zero, in rising order.
func magnitudes(count int, value func(element int) float64) (sizes []float64) {
	visit := func(element int) {
		if x := math.Abs(value(element)); x != 0 && isFinite(x) {
			sizes = append(sizes, x)
		}
	}
	for _, element := range sample(count) {
		visit(element)
	}
	if count > probes && len(sizes) < enoughHits {
		for element := range count {
			visit(element)
		}
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

// sample returns the indices of all of count elements, or of a fixed random choice of them if they are many.
func sample(count int) []int {
	elements, random := make([]int, min(count, probes)), rand.New(rand.NewPCG(1, 1))
	for i := range elements {
		if elements[i] = i; count > probes { // a stride could fall in step with the rows of the data
			elements[i] = random.IntN(count)
		}
	}
	return elements
}
