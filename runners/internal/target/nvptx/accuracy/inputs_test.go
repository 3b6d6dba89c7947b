//go:build linux && amd64

package accuracy

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"github.com/clgap/clgap/internal/spec"
)

// inputs holds the arguments x, y and z in one type, and the ints n, as the device reads them.
type inputs struct {
	of      spec.Scalar
	count   int
	columns [4][]byte
}

func (in *inputs) bits(column []byte, i int) uint64 {
	if in.of.Size() == 4 {
		return uint64(binary.LittleEndian.Uint32(column[4*i:]))
	}
	return binary.LittleEndian.Uint64(column[8*i:])
}

func (in *inputs) n(i int) int { return int(int32(binary.LittleEndian.Uint32(in.columns[3][4*i:]))) }

// edges returns the values at which functions have special rules or change their method, with their neighbours.
func edges(s spec.Scalar) (all []uint64) {
	top := uint64(1) << (8*s.Size() - 1)
	if !s.IsFloat() {
		return []uint64{0, 1, 2, 31, 32, 33, 63, 64, top - 1, top, top + 1, 2*top - 2, 2*top - 1}
	}
	values := []float64{0, 0.25, 0.5, 1, 1.5, 2, 2.5, 3,
		math.Sqrt2, math.Pi / 4, math.Pi / 2, math.Pi, 0x1p30, math.Inf(1)}
	if s == spec.Float {
		values = append(values, 0x1p-126, 0x1p-100, 0x1p100, 0x1p126, 0x1p16, 0x1p23, 0x1p24, 125, 128, 150,
			128*math.Ln2, 126*math.Ln2, 150*math.Ln2, 129*math.Ln2, 128*math.Ln2/math.Ln10, 0x1.f37c8ap95)
	} else {
		values = append(values, 0x1p-1022, 0x1p1022, 0x1p31, 0x1p52, 0x1p53, 1024, 1075,
			1024*math.Ln2, 1022*math.Ln2, 1075*math.Ln2, 1025*math.Ln2, 1024*math.Ln2/math.Ln10, 0x1.6ac5b262ca1ffp849)
	}
	for _, v := range values {
		b := s.FloatBits(v)
		near := []uint64{b, b + 1, max(b, 1) - 1}
		if math.IsInf(v, 0) {
			near[1] = s.FloatBits(math.NaN()) &^ top // a quiet one
		}
		for _, b := range near {
			all = append(all, b, b|top)
		}
	}
	return all
}

// draw returns a number from one of several families.
func draw(s spec.Scalar, rng *rand.Rand, edges []uint64) uint64 {
	if !s.IsFloat() {
		return rng.Uint64() >> (rng.IntN(2) * rng.IntN(64))
	}
	signed := 2*rng.Float64() - 1
	switch rng.IntN(12) {
	case 0, 1:
		if b := rng.Uint64() >> (64 - 8*s.Size()); !math.IsNaN(s.Float(b)) {
			return b
		}
	case 2:
		return s.FloatBits(4 * signed)
	case 3:
		return s.FloatBits(signed * map[int]float64{4: 160, 8: 1100}[s.Size()])
	case 4, 5:
		return s.FloatBits(math.Ldexp(signed, rng.IntN(64)-30))
	case 6:
		return s.FloatBits(1 + math.Ldexp(signed, -rng.IntN(6*s.Size())))
	case 7:
		return s.FloatBits(math.Round(math.Ldexp(signed, rng.IntN(32))) * (math.Pi / 2))
	case 8:
		return s.FloatBits(math.Round(80*signed) / 2)
	case 9:
		return s.FloatBits(s.Float(edges[rng.IntN(len(edges))]) * (1 + math.Ldexp(signed, -rng.IntN(6*s.Size()))))
	case 10:
		return rng.Uint64N(1<<map[int]int{4: 24, 8: 53}[s.Size()]) >> rng.IntN(20) // mostly denormal
	}
	return s.FloatBits(signed)
}

// makeInputs starts with every pair of edges, and draws the rest.
func makeInputs(s spec.Scalar, count int) *inputs {
	in := &inputs{of: s, count: count}
	for i := range in.columns {
		in.columns[i] = make([]byte, count*s.Size())
	}
	rng, edges := rand.New(rand.NewPCG(1, 2)), edges(s)
	for i := range count {
		row := [3]uint64{draw(s, rng, edges), draw(s, rng, edges), draw(s, rng, edges)}
		if i < len(edges)*len(edges) {
			row[0], row[1] = edges[i/len(edges)], edges[i%len(edges)]
		} else if s.IsFloat() && i%8 == 0 { // a power anywhere in the range, or just beyond it
			reach := map[int]float64{4: 152, 8: 1080}[s.Size()]
			row[1] = s.FloatBits(reach * (2*rng.Float64() - 1) / math.Log2(math.Abs(s.Float(row[0]))))
		}
		for k, b := range row {
			s.Store(in.columns[k][i*s.Size():], b)
		}
		n := int32(rng.Uint32()) >> []int{0, 19, 22, 26, 29}[rng.IntN(5)]
		binary.LittleEndian.PutUint32(in.columns[3][4*i:], uint32(n))
	}
	return in
}
