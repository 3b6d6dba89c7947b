package spec

import (
	"slices"
	"strconv"
	"strings"
)

// A Scalar is an arithmetic type, by its name in OpenCL C, which lacks only bfloat16.
type Scalar string

// The scalar types.
const (
	Char   Scalar = "char"
	UChar  Scalar = "uchar"
	Short  Scalar = "short"
	UShort Scalar = "ushort"
	Int    Scalar = "int"
	UInt   Scalar = "uint"
	Long   Scalar = "long"
	ULong  Scalar = "ulong"
	Half   Scalar = "half"
	BFloat Scalar = "bfloat16"
	Float  Scalar = "float"
	Double Scalar = "double"
)

// Scalars lists every scalar type.
var Scalars = []Scalar{Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, BFloat, Float, Double}

// Size returns the type's width in bytes.
func (s Scalar) Size() int {
	switch s {
	case Char, UChar:
		return 1
	case Short, UShort, Half, BFloat:
		return 2
	case Int, UInt, Float:
		return 4
	default:
		return 8
	}
}

// IsFloat reports whether s is a floating-point type.
func (s Scalar) IsFloat() bool { return s == Half || s == BFloat || s == Float || s == Double }

// IsSigned reports whether s is a signed integer type.
func (s Scalar) IsSigned() bool { return s == Char || s == Short || s == Int || s == Long }

// A Type is the layout of one element: its components and where they lie.
// Bytes that belong to no component are padding, and are never compared.
type Type struct {
	Name       string
	Size       int
	Components []Component
}

// A Component is one scalar inside an element.
type Component struct {
	Name   string // how OpenCL C selects it, such as ".s2"; empty in a scalar type
	Scalar Scalar
	Offset int
}

// ParseType returns the scalar or vector type of that name, such as "float3".
func ParseType(name string) (Type, bool) {
	at := slices.IndexFunc(Scalars, func(s Scalar) bool { return strings.HasPrefix(name, string(s)) })
	if at < 0 {
		return Type{}, false
	}
	s, base := Scalars[at], string(Scalars[at])
	if base == name {
		return Type{Name: name, Size: s.Size(), Components: []Component{{Scalar: s}}}, true
	}
	lanes, ok := map[string]int{"2": 2, "3": 3, "4": 4, "8": 8, "16": 16}[name[len(base):]]
	if !ok {
		return Type{}, false
	}
	t := Type{Name: name, Size: lanes * s.Size()}
	if lanes == 3 {
		t.Size = 4 * s.Size()
	}
	for i := range lanes {
		t.Components = append(t.Components, Component{".s" + strconv.FormatInt(int64(i), 16), s, i * s.Size()})
	}
	return t, true
}

// Packed returns a vector as C++ lays it out, where one of three components has no padding.
func (t Type) Packed() Type {
	if len(t.Components) == 3 {
		t.Size = 3 * t.Components[0].Scalar.Size()
	}
	return t
}

// RawBytes is the name of the type of a value that is given byte by byte.
const RawBytes = "bytes"

// At returns the type and byte offset of the i-th component of an array of t,
// counting components flat.
func (t Type) At(i int) (Scalar, int) {
	c := t.Components[i%len(t.Components)]
	return c.Scalar, i/len(t.Components)*t.Size + c.Offset
}
