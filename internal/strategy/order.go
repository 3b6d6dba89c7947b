package strategy

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// maxInvalid is how many invalid points in a row end a search. Where one point
// in 10,000 is valid, that happens by chance once in 10^45 times.
const maxInvalid = 1 << 20

// An order returns the points of a space in turn, valid or not, and then nil.
// A point is valid until the next call, and must not be changed.
type order func() Point

// numbered returns how many points s has, and a function that gives the i-th.
// The last dimension changes fastest.
func (s Space) numbered() (int64, func(i int64) Point) {
	if s.Points != nil {
		return int64(len(s.Points)), func(i int64) Point { return s.Points[i] }
	}
	p := make(Point, len(s.Dims))
	return s.size(), func(i int64) Point {
		for d := len(p) - 1; d >= 0; d-- {
			size := int64(s.Dims[d].Size)
			p[d], i = int(i%size), i/size
		}
		return p
	}
}

// inOrder counts through the space. In a large one with constraints, counting
// could meet billions of invalid points in a row, so a fixed shuffle is used.
func (s Space) inOrder() order {
	n, at := s.numbered()
	if s.Valid != nil && n > maxInvalid {
		return s.shuffled(rand.New(rand.NewPCG(0, 0)))
	}
	return sequence(n, at)
}

// shuffled goes through the space in random order, in constant memory. One
// that is too large to number is sampled without end.
func (s Space) shuffled(rng *rand.Rand) order {
	n, at := s.numbered()
	if n == math.MaxInt64 {
		p := make(Point, len(s.Dims))
		return func() Point {
			for d, dim := range s.Dims {
				p[d] = rng.IntN(dim.Size)
			}
			return p
		}
	}
	permute := permutation(n, rng.Uint64())
	return sequence(n, func(i int64) Point { return at(permute(i)) })
}

func sequence(n int64, at func(int64) Point) order {
	var i int64
	return func() Point {
		if i == n {
			return nil
		}
		i++
		return at(i - 1)
	}
}

// permutation returns a random bijection of [0, n): a Feistel network over the
// next power of four, applied until the result is in range.
func permutation(n int64, key uint64) func(int64) int64 {
	half := max(4, (bits.Len64(uint64(n))+1)/2)
	mask := uint64(1)<<half - 1
	var scramble rand.PCG
	return func(i int64) int64 {
		for x := uint64(i); ; {
			left, right := x>>half, x&mask
			for round := range uint64(8) {
				scramble.Seed(key+round, key^right)
				left, right = right, left^scramble.Uint64()&mask
			}
			if x = left<<half | right; x < uint64(n) {
				return int64(x)
			}
		}
	}
}
