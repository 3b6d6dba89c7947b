package suitefile

import (
	"regexp"
	"slices"

	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
)

// fitRemedy is the advice appended to an error from spec.Scalar.Bits.
const fitRemedy = "change the value or the type"

// content reads what a buffer or an image holds before and after a launch.
func (r *reader) content(b *spec.BufferTemplate, table document.Value, s *scope, check spec.Tolerance) {
	t := b.Type
	b.Access, b.Check = readAccess(table), readCheck(table.Get("check"), check)
	refuseContradictions(table, b)
	switch values, file := table.Get("values"), table.Get("file"); {
	case values.Present():
		b.Fill = spec.Fill{Kind: spec.Given, Data: encodeList(values, t)}
		b.CountKey = "values"
	case file.Present():
		b.Fill = spec.Fill{Kind: spec.Given, Data: r.array(file, t)}
		b.CountKey = "file"
	case b.Access.IsInput():
		readFill(b, table, s)
	}
	b.Count = len(b.Fill.Data) / t.Size

	expect := table.Get("expect")
	if !expect.Present() {
		return
	}
	if _, isFile := expect.Scalar().(string); isFile {
		b.Expect = r.array(expect, t)
	} else {
		b.Expect = encodeList(expect, t)
	}
	if count := len(b.Expect) / t.Size; b.Count == 0 {
		b.Count, b.CountKey = count, "expect"
	} else if count != b.Count {
		expect.Failf("has %d elements, but %s has %d; give both the same length", count, b.CountKey, b.Count)
	}
}

func readAccess(table document.Value) spec.Access {
	if access := table.Get("access"); access.Present() {
		return spec.Access(access.Choice(string(spec.In), string(spec.Out), string(spec.InOut), string(spec.Scratch)))
	}
	return spec.In
}

func refuseContradictions(table document.Value, b *spec.BufferTemplate) {
	refuse := func(why string, keys ...string) {
		for _, key := range keys {
			if v := table.Get(key); v.Present() {
				v.Failf("%s", why)
			}
		}
	}
	switch b.Access {
	case spec.Out:
		refuse(`an "out" buffer has no first content; remove this key, or set access = "inout"`,
			"fill", "min", "max", "values", "file")
	case spec.In:
		refuse(`an "in" buffer is no output; remove this key, or set access = "out" or "inout"`, "expect", "check")
	case spec.Scratch:
		refuse(`a "scratch" buffer has no first content and is not checked; remove this key, or set access = "inout"`,
			"fill", "min", "max", "values", "file", "expect", "check")
	}
	if b.Image != nil && b.Image.IsNormalized() {
		if check := table.Get("check"); check.Get("rtol").Present() || check.Get("atol").Present() {
			check.Failf("this format stores integers; give the steps by which they may differ, such as { ulp = 2 }")
		}
	} else if setsBound(table.Get("check")) &&
		!slices.ContainsFunc(b.Type.Components, func(c spec.Component) bool { return c.Scalar.IsFloat() }) {
		refuse("integers are compared exactly; remove this key", "check")
	}
	if table.Get("values").Present() {
		refuse("values gives the content already; remove one of the two", "file", "fill", "min", "max")
	}
	if table.Get("file").Present() {
		refuse("file gives the content already; remove one of the two", "fill", "min", "max")
	}
	if fill := table.Get("fill"); fill.Present() && fill.Scalar() != string(spec.Random) {
		refuse(`only a random fill has bounds; remove this key, or set fill = "random"`, "min", "max")
	}
}

var usesIndex = regexp.MustCompile(`\b` + spec.IndexName + `\b`)

func readFill(b *spec.BufferTemplate, table document.Value, s *scope) {
	fill := table.Get("fill")
	switch word, _ := fill.Scalar().(string); {
	case !fill.Present() || word == string(spec.Random):
		b.Fill.Kind = spec.Random
		b.Min, b.Max = s.deviceValue(table.Get("min")), s.deviceValue(table.Get("max"))
	case word == string(spec.Iota):
		b.Fill.Kind = spec.Iota
	case fill.Scalar() == nil:
		fill.Expected(`"random", "iota" or one number; a list belongs in values`)
	case usesIndex.MatchString(word) && !slices.Contains(s.names, spec.IndexName):
		withIndex := scope{append(slices.Clone(s.names), spec.IndexName)}
		b.Fill.Kind, b.Constant = spec.Indexed, withIndex.expression(fill)
	case identifier.MatchString(word) && !slices.Contains(s.names, word):
		if near, ok := wording.Nearest(word, append([]string{string(spec.Random), string(spec.Iota)}, s.names...)); ok {
			fill.Failf("unknown value %q; did you mean %q?", word, near)
		} else {
			fill.Failf(`unknown value %q; use "random", "iota" or a number`, word)
		}
	default:
		b.Fill.Kind, b.Constant = spec.Constant, s.deviceValue(fill)
	}
}

// encodeList lays a flat list of components out as elements of t.
func encodeList(v document.Value, t spec.Type) []byte {
	items, lanes := v.Items(), len(t.Components)
	if len(items) == 0 || len(items)%lanes != 0 {
		v.Failf("holds %d numbers; give %d for each %s, and at least one element", len(items), lanes, t.Name)
		return nil
	}
	data := make([]byte, len(items)/lanes*t.Size)
	for i, item := range items {
		if v.Err() != nil {
			break
		}
		n, ok := literal(item)
		if !ok {
			item.Expected("a flat list of numbers")
		}
		scalar, offset := t.At(i)
		bits, err := scalar.Bits(n)
		if err != nil {
			item.Failf("%v; %s", err, fitRemedy)
		}
		scalar.Store(data[offset:], bits)
	}
	return data
}
