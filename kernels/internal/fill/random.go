package fill

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"

	"github.com/clgap/clgap/internal/spec"
)

// defaultIntegerMax is small, so that sums and products seldom overflow.
const defaultIntegerMax = 100

// randomIntegers draws from [minimum, maximum], by default [0, 100]. A lone bound
// that lies beyond the other's default takes that range along with it.
func randomIntegers(s spec.Scalar, minimum, maximum *spec.Number) (generator, error) {
	width := big.NewInt(defaultIntegerMax)
	low, err := integerBound(s, minimum, new(big.Int))
	if err != nil {
		return nil, fmt.Errorf("min: %w", err)
	}
	high, err := integerBound(s, maximum, width)
	if err != nil {
		return nil, fmt.Errorf("max: %w", err)
	}
	if low.Cmp(high) > 0 {
		least, greatest := s.Range()
		switch {
		case maximum == nil:
			if high = new(big.Int).Add(low, width); high.Cmp(greatest) > 0 {
				high = greatest
			}
		case minimum == nil:
			if low = new(big.Int).Sub(high, width); low.Cmp(least) < 0 {
				low = least
			}
		default:
			return nil, fmt.Errorf("min (%v) is above max (%v)", low, high)
		}
	}
	first, err := s.Bits(spec.IntNumber(low))
	if err != nil {
		return nil, err
	}
	span := new(big.Int).Sub(high, low).Uint64()
	if span == math.MaxUint64 {
		return func(_ int, r *rand.Rand) uint64 { return r.Uint64() }, nil
	}
	return func(_ int, r *rand.Rand) uint64 { return first + r.Uint64N(span+1) }, nil
}

func integerBound(s spec.Scalar, n *spec.Number, byDefault *big.Int) (*big.Int, error) {
	if n == nil {
		return byDefault, nil
	}
	if _, err := s.Bits(*n); err != nil {
		return nil, err
	}
	if n.Int != nil {
		return n.Int, nil
	}
	i, _ := big.NewFloat(n.Float).Int(nil)
	return i, nil
}

// randomFloats draws from [minimum, maximum), by default [0, 1). If s has no
// value in that range, it gives the one nearest to minimum.
func randomFloats(s spec.Scalar, minimum, maximum *spec.Number) (generator, error) {
	low, high, err := floatBounds(s, minimum, maximum)
	if err != nil {
		return nil, err
	}
	// Rounding to s must not carry a value out of the range.
	least, greatest := s.Float(s.FloatBits(low)), s.Float(s.FloatBits(high))
	if least < low {
		least = nextUp(s, least)
	}
	if greatest >= high {
		greatest = -nextUp(s, -greatest)
	}
	if least > greatest {
		bits := s.FloatBits(low)
		return func(int, *rand.Rand) uint64 { return bits }, nil
	}
	return func(_ int, r *rand.Rand) uint64 {
		u := r.Float64()
		// The conversions forbid a fused multiply-add, which only some machines have.
		x := float64(low*(1-u)) + float64(high*u)
		return s.FloatBits(min(max(x, least), greatest))
	}, nil
}

// floatBounds applies the defaults. A lone bound that reaches the other's
// default gets a range as wide as its own magnitude, and at least 1.
func floatBounds(s spec.Scalar, minimum, maximum *spec.Number) (low, high float64, err error) {
	if low, err = floatBound(s, minimum, 0); err != nil {
		return 0, 0, fmt.Errorf("min: %w", err)
	}
	if high, err = floatBound(s, maximum, 1); err != nil {
		return 0, 0, fmt.Errorf("max: %w", err)
	}
	largest := s.Float(s.FloatBits(math.Inf(1)) - 1)
	switch {
	case low >= high && maximum == nil:
		high = min(2*low, largest)
	case low >= high && minimum == nil:
		low = max(high-max(1, -high), -largest)
	case low > high:
		return 0, 0, fmt.Errorf("min (%v) is above max (%v)", low, high)
	}
	return low, high, nil
}

func floatBound(s spec.Scalar, n *spec.Number, byDefault float64) (float64, error) {
	if n == nil {
		return byDefault, nil
	}
	if math.IsNaN(n.Float) || math.IsInf(n.Float, 0) {
		return 0, fmt.Errorf("%v cannot bound random values; give a finite number", n)
	}
	_, err := s.Bits(*n)
	return n.Float, err
}

// nextUp returns the least value of s above x, which must be one of its values.
func nextUp(s spec.Scalar, x float64) float64 {
	switch {
	case x == 0:
		return s.Float(1)
	case x > 0:
		return s.Float(s.FloatBits(x) + 1)
	default:
		return s.Float(s.FloatBits(x) - 1)
	}
}
