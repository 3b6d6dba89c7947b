package isa

import (
	"math"

	"github.com/x448/float16"
)

// A kind is the type of an operand. Operations see every value in a uint64:
// floats as their bits, and signed integers with the sign extended.
type kind uint8

const (
	none kind = iota
	u16
	i16
	u32
	i32
	u64
	i64
	b32 // bits that are only moved: they take a float's modifiers, and are never flushed
	f16
	f32
	f64
)

var kinds = [...]struct {
	name            string
	width, mantissa int
}{
	u16: {"u16", 16, 0}, i16: {"i16", 16, 0}, u32: {"u32", 32, 0}, i32: {"i32", 32, 0},
	u64: {"u64", 64, 0}, i64: {"i64", 64, 0},
	b32: {"b32", 32, 0}, f16: {"f16", 16, 10}, f32: {"f32", 32, 23}, f64: {"f64", 64, 52},
}

func (k kind) String() string { return kinds[k].name }
func (k kind) width() int     { return kinds[k].width }
func (k kind) float() bool    { return k >= f16 }
func (k kind) signed() bool   { return k == i16 || k == i32 || k == i64 }
func (k kind) sign() uint64   { return 1 << (k.width() - 1) }

// exponentMask covers a float's exponent field.
func (k kind) exponentMask() uint64 { return (k.sign() - 1) &^ ones(kinds[k].mantissa) }

// exponent returns a float's biased exponent.
func (k kind) exponent(v uint64) int { return int(v & k.exponentMask() >> kinds[k].mantissa) }

// narrow drops the bits of v that the kind lacks, and extends its sign if it has one.
func (k kind) narrow(v uint64) uint64 {
	if k.signed() {
		return extend(v, k.width())
	}
	return v & ones(k.width())
}

// limits returns the range of an integer kind of at most 32 bits.
func (k kind) limits() (low, high int64) {
	if k.signed() {
		return -int64(k.sign()), int64(k.sign() - 1)
	}
	return 0, int64(ones(k.width()))
}

// value returns the number that v stands for.
func (k kind) value(v uint64) float64 {
	switch k {
	case f32:
		return float64(math.Float32frombits(uint32(v)))
	case f64:
		return math.Float64frombits(v)
	case f16:
		return float64(float16.Frombits(uint16(v)).Float32())
	}
	return float64(int64(v))
}

// round returns the nearest float, or the nearest integer towards zero, which is 0 for NaN.
func (k kind) round(x float64) uint64 {
	switch k {
	case f32:
		return uint64(math.Float32bits(float32(x)))
	case f64:
		return math.Float64bits(x)
	case f16:
		// An inexact float32 is made odd, so that rounding it again is as good as rounding once.
		near := float32(x)
		v := math.Float32bits(near)
		if float64(near) != x && !math.IsNaN(x) {
			v = (v - uint32(bit(math.Abs(float64(near)) > math.Abs(x)))) | 1
		}
		return uint64(float16.Fromfloat32(math.Float32frombits(v)).Bits())
	}
	if math.IsNaN(x) {
		return 0
	}
	low, high := k.limits()
	return uint64(int64(min(max(x, float64(low)), float64(high))))
}

// flush turns a denormal float into a zero of the same sign.
func (k kind) flush(v uint64) uint64 {
	if v&k.exponentMask() == 0 {
		return v & k.sign()
	}
	return v
}

// denormals reports whether a MODE register lets denormal floats into and out of an operation.
func (k kind) denormals(mode uint32) (in, out bool) {
	field := mode >> 6
	if k == f32 {
		field = mode >> 4
	}
	return field&1 != 0, field&2 != 0
}
