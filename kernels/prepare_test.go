package kernels

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math/big"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/spec"
)

func typeNamed(name string) spec.Type {
	t, ok := spec.ParseType(name)
	if !ok {
		panic("no type is named " + name)
	}
	return t
}

// number parses text as a suite file would; empty text is no number.
func number(text string) *spec.Number {
	if text == "" {
		return nil
	}
	if i, ok := new(big.Int).SetString(text, 10); ok {
		return new(spec.IntNumber(i))
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(err)
	}
	return &spec.Number{Float: f}
}

func between(low, high string) spec.Fill {
	return spec.Fill{Kind: spec.Random, Min: number(low), Max: number(high)}
}

func in(name, typeName string, count int, fill spec.Fill) spec.Buffer {
	return spec.Buffer{Name: name, Type: typeNamed(typeName), Count: count, Access: spec.In, Fill: fill}
}

func prepare(t *testing.T, seed uint64, buffers ...spec.Buffer) []spec.Data {
	t.Helper()
	data, err := Prepare(&spec.Case{Kernel: &spec.Kernel{Name: "k"}, Buffers: buffers}, seed)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestRandomDataDependOnSeedAndNameAlone(t *testing.T) {
	x, y := in("x", "float", 200_000, between("-1", "2")), in("y", "float", 200_000, between("-1", "2"))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := prepare(t, 1, x)[0].Initial
	// Saved runs stay comparable only while a seed stands for the same data.
	if got := fmt.Sprintf("%.8x", sha256.Sum256(want)); got != "a24a2c4f0a3356d9" {
		t.Errorf("the data of seed 1 changed: their digest is %s", got)
	}
	runtime.GOMAXPROCS(3)
	both := prepare(t, 1, y, x)
	if !bytes.Equal(both[1].Initial, want) {
		t.Error("the data depend on the core count or on other buffers")
	}
	if bytes.Equal(both[0].Initial, want) || bytes.Equal(prepare(t, 2, x)[0].Initial, want) {
		t.Error("the data ignore the name or the seed")
	}
	if bytes.Contains(want[4:], want[:16]) {
		t.Error("the data repeat")
	}
}

func TestRandomValuesReachTheirBoundsAndNoFurther(t *testing.T) {
	for _, test := range []struct{ scalar, min, max, least, greatest string }{
		{"int", "", "", "0", "100"},
		{"char", "-128", "127", "-128", "127"},
		{"int", "-2.0", "3.0", "-2", "3"},
		{"int", "-5", "", "-5", "100"},
		{"int", "1000", "", "1000", "1100"},
		{"char", "120", "", "120", "127"},
		{"char", "", "-100", "-128", "-100"},
		{"uint", "7", "7", "7", "7"},
		{"long", "-9223372036854775808", "-9223372036854775807", "-9223372036854775808", "-9223372036854775807"},
		{"ulong", "18446744073709551613", "", "18446744073709551613", "18446744073709551615"},
		{"half", "0.5", "", "0.5", "0.9995117"},
		{"half", "4", "", "4", "7.9960938"},
		{"half", "", "-4", "-8", "-4.0039062"},
		{"half", "65000", "", "65024", "65472"},
		{"float", "16777217", "16777222", "1.6777218e+07", "1.677722e+07"},
		{"float", "0.1", "0.1", "0.1", "0.1"},
	} {
		s := spec.Scalar(test.scalar)
		content := prepare(t, 1, in("x", test.scalar, 20_000, between(test.min, test.max)))[0].Initial
		seen := map[string]*big.Rat{}
		for b := range slices.Chunk(content, s.Size()) {
			if text := s.Format(s.Load(b)); seen[text] == nil {
				seen[text], _ = new(big.Rat).SetString(text)
			}
		}
		least, greatest := seen[test.least], seen[test.greatest]
		if least == nil || greatest == nil {
			t.Errorf("%+v: a bound is never reached", test)
			continue
		}
		for text, x := range seen {
			if x.Cmp(least) < 0 || x.Cmp(greatest) > 0 {
				t.Errorf("%+v: got %s", test, text)
			}
		}
	}
}

func TestWideRangesAreSplitEvenly(t *testing.T) {
	for _, test := range []struct{ scalar, min, max string }{
		{"ulong", "0", "18446744073709551615"},
		{"long", "-9223372036854775808", "9223372036854775807"},
		{"double", "-1.7e308", "1.7e308"},
	} {
		topBits := 0
		initial := prepare(t, 1, in("x", test.scalar, 1000, between(test.min, test.max)))[0].Initial
		for b := range slices.Chunk(initial, 8) {
			topBits += int(b[7] >> 7)
		}
		if topBits < 430 || topBits > 570 {
			t.Errorf("%+v: %d of 1000 values have their top bit set", test, topBits)
		}
	}
}

func TestFillsLeavePaddingZero(t *testing.T) {
	for want, fill := range map[string]spec.Fill{
		"\x00\x01\x02\x00\x03\x04\x05\x00": {Kind: spec.Iota},
		"\xff\xff\xff\x00\xff\xff\xff\x00": {Kind: spec.Constant, Value: *number("-1")},
		"\x07\x07\x07\x00\x07\x07\x07\x00": between("7", "7"),
		"abc\x00efg\x00":                   {Kind: spec.Given, Data: []byte("abcdefgh")},
	} {
		if got := prepare(t, 1, in("x", "char3", 2, fill))[0].Initial; string(got) != want {
			t.Errorf("%s: got %q, want %q", fill.Kind, got, want)
		}
	}
}

func TestAccessDecidesWhatIsMade(t *testing.T) {
	x := in("x", "uchar", 2, spec.Fill{Kind: spec.Iota})
	y, z := x, x
	y.Access, y.Expect = spec.InOut, []byte{5, 6}
	z.Access = spec.Out
	var got []string
	for _, d := range prepare(t, 1, x, y, z) {
		got = append(got, fmt.Sprintf("%d %d", d.Initial, d.Want))
	}
	if want := []string{"[0 1] []", "[0 1] [5 6]", "[] []"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPrepareNamesTheBadBuffer(t *testing.T) {
	for want, b := range map[string]spec.Buffer{
		"min (5) is above max (4)":        in("x", "int", 1, between("5", "4")),
		"min (0.5) is above max (0.25)":   in("x", "float", 1, between("0.5", "0.25")),
		"max: 256 does not fit uchar":     in("x", "uchar", 1, between("", "256")),
		"min: 0.5 is not a whole number":  in("x", "int", 1, between("0.5", "")),
		"max: +Inf cannot bound":          in("x", "float", 1, between("", "inf")),
		"fill: -1 does not fit uint":      in("x", "uint", 1, spec.Fill{Kind: spec.Constant, Value: *number("-1")}),
		"the content given holds 1 bytes": in("x", "int", 1, spec.Fill{Kind: spec.Given, Data: []byte{1}}),
		"expect holds 1 bytes": {Name: "x", Type: typeNamed("int"), Count: 1, Access: spec.Out,
			Expect: []byte{1}},
	} {
		_, err := Prepare(&spec.Case{Kernel: &spec.Kernel{Name: "k"}, Buffers: []spec.Buffer{b}}, 1)
		if err == nil || !strings.HasPrefix(err.Error(), `kernel "k", buffer "x": `+want) {
			t.Errorf("got error %v, want %q", err, want)
		}
	}
}
