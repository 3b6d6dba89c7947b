package spec

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/x448/float16"
)

// A Number is a value from a suite file. Unlike a float64, it holds every
// 64-bit integer exactly.
type Number struct {
	Int   *big.Int // nil if the number was not written as an integer
	Float float64  // always set, rounded if need be
}

// IntNumber returns i as a Number.
func IntNumber(i *big.Int) Number {
	f, _ := i.Float64()
	return Number{Int: i, Float: f}
}

func (n Number) String() string {
	if n.Int != nil {
		return n.Int.String()
	}
	return strconv.FormatFloat(n.Float, 'g', -1, 64)
}

// MarshalText lets a Number be part of a digest even if it is NaN or infinite.
func (n Number) MarshalText() ([]byte, error) { return []byte(n.String()), nil }

// Bits returns n in the representation of s. It fails if an integer type
// cannot hold n exactly, or if a finite n overflows a floating-point type.
func (s Scalar) Bits(n Number) (uint64, error) {
	if s.IsFloat() {
		bits := s.FloatBits(n.Float)
		if math.IsInf(s.Float(bits), 0) && !math.IsInf(n.Float, 0) {
			return 0, fmt.Errorf("%v is too large for %s", n, s)
		}
		return bits, nil
	}
	i := n.Int
	if i == nil {
		if n.Float != math.Trunc(n.Float) || math.IsInf(n.Float, 0) {
			return 0, fmt.Errorf("%v is not a whole number, as %s needs", n, s)
		}
		i, _ = big.NewFloat(n.Float).Int(nil)
	}
	low, high := s.Range()
	if i.Cmp(low) < 0 || i.Cmp(high) > 0 {
		return 0, fmt.Errorf("%v does not fit %s (%v to %v)", n, s, low, high)
	}
	if i.Sign() < 0 {
		return uint64(i.Int64()) & (math.MaxUint64 >> (64 - 8*s.Size())), nil
	}
	return i.Uint64(), nil
}

// Range returns the least and the greatest value of an integer type.
func (s Scalar) Range() (low, high *big.Int) {
	unused := 64 - 8*s.Size()
	if s.IsSigned() {
		return big.NewInt(math.MinInt64 >> unused), big.NewInt(math.MaxInt64 >> unused)
	}
	return new(big.Int), new(big.Int).SetUint64(math.MaxUint64 >> unused)
}

// FloatBits rounds f to the floating-point type s.
func (s Scalar) FloatBits(f float64) uint64 {
	switch s {
	case Half:
		return uint64(float16.Fromfloat32(float32(f)).Bits())
	case BFloat: // the upper half of a float, rounded to the nearest and then to even
		bits := math.Float32bits(float32(f))
		if math.IsNaN(f) {
			return uint64(bits>>16 | 0x40)
		}
		return uint64((bits + 0x7fff + bits>>16&1) >> 16)
	case Float:
		return uint64(math.Float32bits(float32(f)))
	default:
		return math.Float64bits(f)
	}
}

// Float returns the value that bits stand for in the floating-point type s.
func (s Scalar) Float(bits uint64) float64 {
	switch s {
	case Half:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case BFloat:
		return float64(math.Float32frombits(uint32(bits) << 16))
	case Float:
		return float64(math.Float32frombits(uint32(bits)))
	default:
		return math.Float64frombits(bits)
	}
}

// Format writes the value that bits stand for in s, with all its digits.
func (s Scalar) Format(bits uint64) string {
	switch {
	case s.IsFloat():
		return strconv.FormatFloat(s.Float(bits), 'g', -1, max(32, 8*s.Size()))
	case s.IsSigned():
		unused := 64 - 8*s.Size()
		return strconv.FormatInt(int64(bits<<unused)>>unused, 10)
	default:
		return strconv.FormatUint(bits, 10)
	}
}

// Load reads one little-endian s from the start of b.
func (s Scalar) Load(b []byte) uint64 {
	switch s.Size() {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(binary.LittleEndian.Uint16(b))
	case 4:
		return uint64(binary.LittleEndian.Uint32(b))
	default:
		return binary.LittleEndian.Uint64(b)
	}
}

// Store writes one little-endian s at the start of b.
func (s Scalar) Store(b []byte, bits uint64) {
	switch s.Size() {
	case 1:
		b[0] = byte(bits)
	case 2:
		binary.LittleEndian.PutUint16(b, uint16(bits))
	case 4:
		binary.LittleEndian.PutUint32(b, uint32(bits))
	default:
		binary.LittleEndian.PutUint64(b, bits)
	}
}
