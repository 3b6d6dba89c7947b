package intercept

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
)

var rawByte, _ = spec.ParseType(string(spec.UChar))

// Case describes a surveyed launch as a suite would, with its content before the launch as the input, and that after
// it as the right answer. Names and types come from the program's signatures. Without those, all data are bytes.
func (l *Launch) Case(program *signature.Program, before, after Content) *spec.Case {
	params := make([]signature.Param, len(l.args))
	if k := program.Kernel(l.Kernel.Entry); !program.Broken && k != nil && len(k.Params) == len(params) {
		params = k.Params
	}
	g := l.Geometry
	step := spec.Step{Entry: g.Entry, Global: g.Global, Local: g.Local, Offset: g.Offset}
	c := new(spec.Case)
	var writable []bool
	places := map[*Block]int{}
	for i, a := range l.args {
		p := &params[i]
		arg := a.describe(p)
		arg.Name = cmp.Or(p.Name, fmt.Sprint("arg", i+1))
		if b := a.block; b != nil {
			if _, placed := places[b]; !placed {
				places[b] = len(c.Buffers)
				c.Buffers, writable = append(c.Buffers, spec.Buffer{}), append(writable, false)
			}
			arg.Buffer, arg.Offset = places[b], int(a.start-b.start)
			if j := slices.Index(l.Blocks, b); arg.Offset == 0 && c.Buffers[arg.Buffer].Name == "" {
				c.Buffers[arg.Buffer] = describeBuffer(arg, b.Image, before[j], after[j])
			}
			writable[arg.Buffer] = writable[arg.Buffer] || !p.Const && p.Space != signature.Constant
			if p.Image != "" && !p.Const {
				makeOutput(&c.Buffers[arg.Buffer])
			}
		}
		step.Args = append(step.Args, arg)
	}
	if !slices.ContainsFunc(c.Buffers, func(b spec.Buffer) bool { return b.Access.IsOutput() }) {
		for i := range c.Buffers { // nothing has changed, and that is all there is to check
			if writable[i] {
				makeOutput(&c.Buffers[i])
			}
		}
	}
	c.Steps = []spec.Step{step}
	return c
}

// describe returns all of an argument but its name and its buffer.
func (a *argument) describe(p *signature.Param) spec.Arg {
	element := p.Type
	if len(element.Components) == 0 {
		element = rawByte
	}
	switch {
	case a.kind == sampler:
		return spec.Arg{Kind: spec.SamplerArg, Sampler: a.sampler}
	case a.block != nil && a.block.Image != nil:
		return spec.Arg{Kind: spec.ImageArg, Type: a.block.Image.Pixel(), Image: a.block.Image.Shape}
	case a.block != nil, p.Space == signature.Global, p.Space == signature.Constant:
		return spec.Arg{Kind: spec.BufferArg, Type: element, Null: a.block == nil}
	case a.kind == nothing:
		return spec.Arg{Kind: spec.LocalArg, Type: element, Count: (int(a.size) + element.Size - 1) / element.Size}
	case len(p.Type.Components) == 0 || p.Type.Size != len(a.value):
		element = spec.Type{Name: spec.RawBytes, Size: len(a.value)}
	}
	return spec.Arg{Kind: spec.ScalarArg, Type: element, Value: a.value}
}

// describeBuffer returns an input, or an output if the launch has changed it.
func describeBuffer(arg spec.Arg, image *spec.Image, before, after []byte) spec.Buffer {
	count := (len(before) + arg.Type.Size - 1) / arg.Type.Size
	b := spec.Buffer{Name: arg.Name, Type: arg.Type, Count: count, Access: spec.In, Image: image,
		Check: spec.Tolerance{Default: true}}
	if image != nil && image.IsNormalized() {
		b.Check.Steps = 1
	}
	b.Fill = spec.Fill{Kind: spec.Given, Data: padded(before, b.Size())}
	if !bytes.Equal(before, after) {
		b.Access, b.Expect = spec.InOut, padded(after, b.Size())
		b.Check.Default = !holdsIntegers(b.Type, b.Expect)
	}
	return b
}

// holdsIntegers reports whether most of a buffer's floats, zeros aside, are subnormal. They are then
// integers that a kernel stores through a cast, and any difference in them would be within the tolerance.
func holdsIntegers(t spec.Type, content []byte) bool {
	const most = 1 << 16 // that are looked at
	count, balance := len(content)/t.Size*len(t.Components), 0
	for i := 0; i < count; i += count/most | 1 {
		scalar, offset := t.At(i)
		switch magnitude := scalar.Load(content[offset:]) & math.MaxInt32; {
		case scalar != spec.Float || magnitude == 0:
		case magnitude < 1<<23:
			balance++
		default:
			balance--
		}
	}
	return balance > 0
}

// padded returns content with zeros up to size. A buffer's last element may be incomplete.
func padded(content []byte, size int) []byte {
	return append(slices.Clip(content), make([]byte, size-len(content))...)
}

func makeOutput(b *spec.Buffer) {
	if b.Access == spec.In {
		b.Access, b.Expect = spec.InOut, b.Fill.Data
	}
}
