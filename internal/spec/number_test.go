package spec

import (
	"bytes"
	"encoding/json"
	"math"
	"math/big"
	"strings"
	"testing"
)

func integer(text string) Number {
	i, _ := new(big.Int).SetString(text, 10)
	return IntNumber(i)
}

func TestBitsAndFormat(t *testing.T) {
	for _, test := range []struct {
		scalar Scalar
		number Number
		bits   uint64
		text   string
	}{
		{Char, integer("-1"), 0xff, "-1"},
		{Short, Number{Float: -2}, 0xfffe, "-2"},
		{Long, integer("-9223372036854775808"), 1 << 63, "-9223372036854775808"},
		{Long, integer("9007199254740993"), 1<<53 + 1, "9007199254740993"},
		{ULong, integer("18446744073709551615"), math.MaxUint64, "18446744073709551615"},
		{Half, Number{Float: 65504}, 0x7bff, "65504"},
		{Float, Number{Float: 0.1}, 0x3dcccccd, "0.1"},
		{Float, integer("1"), 0x3f800000, "1"},
		{Float, Number{Float: math.Inf(-1)}, 0xff800000, "-Inf"},
		{Double, Number{Float: 0.1}, 0x3fb999999999999a, "0.1"},
	} {
		bits, err := test.scalar.Bits(test.number)
		if text := test.scalar.Format(bits); err != nil || bits != test.bits || text != test.text {
			t.Errorf("%v as %s = %#x, %q, %v; want %#x, %q",
				test.number, test.scalar, bits, text, err, test.bits, test.text)
		}
	}
}

func TestBitsRefusesWhatDoesNotFit(t *testing.T) {
	for _, test := range []struct {
		scalar Scalar
		number Number
		want   string
	}{
		{Char, integer("128"), "does not fit char (-128 to 127)"},
		{UInt, integer("-1"), "does not fit uint (0 to 4294967295)"},
		{ULong, Number{Float: 1 << 64}, "does not fit ulong"},
		{Int, Number{Float: 1.5}, "not a whole number"},
		{Int, Number{Float: math.NaN()}, "not a whole number"},
		{Int, Number{Float: math.Inf(1)}, "not a whole number"},
		{Half, Number{Float: 1e5}, "too large for half"},
		{Float, Number{Float: -1e39}, "too large for float"},
	} {
		if _, err := test.scalar.Bits(test.number); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%v as %s: got error %v, want %q", test.number, test.scalar, err, test.want)
		}
	}
}

func TestIntegerTypesHoldExactlyTheirRange(t *testing.T) {
	for _, s := range Scalars {
		if s.IsFloat() {
			continue
		}
		low, high := s.Range()
		if span := new(big.Int).Sub(high, low); span.BitLen() != 8*s.Size() || (low.Sign() < 0) != s.IsSigned() {
			t.Errorf("%s ranges from %v to %v", s, low, high)
		}
		for outward, edge := range map[int64]*big.Int{-1: low, 1: high} {
			if bits, err := s.Bits(IntNumber(edge)); err != nil || s.Format(bits) != edge.String() {
				t.Errorf("%v as %s = %s, %v", edge, s, s.Format(bits), err)
			}
			beyond := new(big.Int).Add(edge, big.NewInt(outward))
			if _, err := s.Bits(IntNumber(beyond)); err == nil {
				t.Errorf("%s holds %v", s, beyond)
			}
		}
	}
}

func TestStoreAndLoadAreLittleEndian(t *testing.T) {
	const bits = uint64(0x0807060504030201)
	for _, s := range Scalars {
		got, want := make([]byte, 9), make([]byte, 9)
		copy(want, "\x01\x02\x03\x04\x05\x06\x07\x08"[:s.Size()])
		s.Store(got, bits)
		if !bytes.Equal(got, want) || s.Load(got) != bits&(math.MaxUint64>>(64-8*s.Size())) {
			t.Errorf("%s stores %x and loads %#x", s, got, s.Load(got))
		}
	}
}

func TestEveryNumberHasJSON(t *testing.T) {
	got, err := json.Marshal([]Number{{Float: math.NaN()}, {Float: math.Inf(1)}, integer("18446744073709551615")})
	if want := `["NaN","+Inf","18446744073709551615"]`; err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
