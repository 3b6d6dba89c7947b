package emulator_test

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/clgap/clgap/internal/spec"
)

const inputBytes = 4096

// declareArguments makes the buffers and scalars, and returns the kernel's parameters.
func (g *generator) declareArguments() (parameters []string) {
	k := g.kernel
	byteType, _ := spec.ParseType("uchar")
	add := func(declaration string, arg spec.Arg) {
		parameters = append(parameters, declaration+arg.Name)
		k.Step.Args = append(k.Step.Args, arg)
	}
	buffer := func(declaration, name string, access spec.Access, content []byte) {
		add(declaration, spec.Arg{Name: name, Kind: spec.BufferArg, Type: byteType, Buffer: len(k.Data)})
		k.Data = append(k.Data,
			spec.Data{Name: name, Type: byteType, Count: len(content), Access: access, Initial: content})
	}
	buffer("global uchar *", "out", spec.InOut, nil)
	for _, input := range []struct {
		name   string
		extend func([]byte) []byte
	}{
		{"integers", g.appendIntegers},
		{"tame_float", func(b []byte) []byte { return appendFloat(b, g.tameNumber()) }},
		{"wild_float", func(b []byte) []byte { return appendFloat(b, g.wildNumber(-126, 127)) }},
		{"tame_double", func(b []byte) []byte { return appendDouble(b, g.tameNumber()) }},
		{"wild_double", func(b []byte) []byte { return appendDouble(b, g.wildNumber(-1060, 1023)) }},
	} {
		for _, view := range [][2]string{{"global const uchar *", ""}, {"constant uchar *", "uniform_"}} {
			var content []byte
			for len(content) < inputBytes {
				content = input.extend(content)
			}
			buffer(view[0], view[1]+input.name, spec.In, content)
		}
	}
	for range 5 {
		t := typ{g.integerScalar(), pick(g, 1, 1, 1, 2, 4)}
		layout, _ := spec.ParseType(t.String())
		var value []byte
		for len(value) < layout.Size {
			value = g.appendIntegers(value)
		}
		name := g.name("a")
		add(t.String()+" ", spec.Arg{Name: name, Kind: spec.ScalarArg, Type: layout, Value: value[:layout.Size]})
		g.live = append(g.live, variable{name, t, true})
	}
	add("local ulong *", spec.Arg{Name: "given", Kind: spec.LocalArg, Type: byteType, Count: 8 * g.groupSize})
	return parameters
}

// number returns the bits of an integer, often one at which arithmetic changes its ways.
func (g *generator) number(bits int) uint64 {
	top, one := uint64(1)<<(bits-1), uint64(1)<<g.IntN(bits)
	n := pick(g, g.Uint64(), g.Uint64(), g.Uint64(), g.Uint64()>>g.IntN(64), g.Uint64N(70), -g.Uint64N(20),
		pick(g, 0, 1, math.MaxUint64, top, top-1), pick(g, one, one-1, -one))
	return n << (64 - bits) >> (64 - bits)
}

// appendIntegers adds eight bytes of integers of one width.
func (g *generator) appendIntegers(b []byte) []byte {
	bits, word := pick(g, 8, 16, 32, 32, 64), uint64(0)
	for at := 0; at < 64; at += bits {
		word |= g.number(bits) << at
	}
	return binary.LittleEndian.AppendUint64(b, word)
}

// tameNumber is zero or between 2^-6 and 2^7 in size, so that a few operations
// on such numbers neither overflow nor underflow.
func (g *generator) tameNumber() float64 {
	if g.oneIn(4) {
		return float64(g.IntN(65)-32) / 2 // ties, and equal operands
	}
	return pick(g, -1.0, 1.0) * math.Ldexp(1+g.Float64(), g.IntN(13)-6)
}

// wildNumber is any number with an exponent in the range, an infinity, or a quiet NaN.
func (g *generator) wildNumber(least, most int) float64 {
	sign := pick(g, -1.0, 1.0)
	return pick(g, g.tameNumber(),
		sign*math.Ldexp(1+g.Float64(), least+g.IntN(most-least+1)),
		sign*math.Ldexp(1+g.Float64(), g.IntN(66)),
		pick(g, sign*0, sign*math.Inf(1), math.NaN(), sign*math.Ldexp(1, pick(g, 7, 8, 15, 16, 31, 32, 63, 64))))
}

func appendFloat(b []byte, x float64) []byte {
	return binary.LittleEndian.AppendUint32(b, math.Float32bits(float32(x)))
}

func appendDouble(b []byte, x float64) []byte {
	return binary.LittleEndian.AppendUint64(b, math.Float64bits(x))
}

// load reads a value from one of the inputs.
func (g *generator) load(t typ, input string) string {
	macro := "OWN"
	if g.uniform || g.oneIn(6) {
		macro = "UNIFORM"
	}
	return g.let(t, "%s(%s, %s, %d)", macro, t, input, g.IntN(inputBytes))
}

func (g *generator) tame(t typ) string { return g.load(t, fmt.Sprint("tame_", t.Scalar)) }
func (g *generator) wild(t typ) string { return g.load(t, fmt.Sprint("wild_", t.Scalar)) }
