package corpus

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"unsafe"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels/internal/fill"
)

// A view shows a case to a reference in Go's types. Vectors appear as their
// components, flat, and a 3-vector takes four. Take what you need from a view
// before starting goroutines.
type view struct {
	c       *spec.Case
	data    []spec.Data
	seed    uint64
	answers map[string][]byte // by buffer name
}

// A disagreement is the error of a reference asking for something that the case does not have. A view
// panics with it and Complete returns it as an error, so references need no checks of their own.
type disagreement string

func disagree(format string, args ...any) disagreement {
	return disagreement(fmt.Sprintf(format, args...))
}

// number is the Go type of a component. A half or a bfloat16 appears as its bits, in a uint16.
type number interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64
}

var goKinds = map[spec.Scalar]reflect.Kind{
	spec.Char: reflect.Int8, spec.UChar: reflect.Uint8,
	spec.Short: reflect.Int16, spec.UShort: reflect.Uint16,
	spec.Int: reflect.Int32, spec.UInt: reflect.Uint32,
	spec.Long: reflect.Int64, spec.ULong: reflect.Uint64,
	spec.Half: reflect.Uint16, spec.BFloat: reflect.Uint16, spec.Float: reflect.Float32, spec.Double: reflect.Float64,
}

// size returns an integer from the table's vars.
func (v *view) size(name string) int {
	n, ok := v.c.Vars[name].(int64)
	if !ok {
		panic(disagree("there is no integer variable %q", name))
	}
	return int(n)
}

// random returns numbers that depend on the run's seed and the label alone.
func (v *view) random(label string) *rand.Rand { return fill.Stream(v.seed, label) }

// scalar returns a scalar argument as the device gets it, from the first launch that has it.
func scalar[T number](v *view, name string) T {
	for _, step := range v.c.Steps {
		for _, arg := range step.Args {
			if arg.Name == name && arg.Kind == spec.ScalarArg && len(arg.Type.Components) == 1 {
				return components[T](name, arg.Type, slices.Clone(arg.Value))[0]
			}
		}
	}
	panic(disagree("there is no scalar argument %q", name))
}

// input returns the first content of an in or inout buffer. Only a kernel's
// inputs function may write to it.
func input[T number](v *view, name string) []T {
	d := v.buffer(name)
	if !d.Access.IsInput() {
		panic(disagree("%q is not an input", name))
	}
	return components[T](name, d.Type, d.Initial)
}

// floats returns the values of a floating-point input of any type.
func (v *view) floats(name string) []float64 {
	d := v.buffer(name)
	values := make([]float64, d.Count*len(d.Type.Components))
	for i := range values {
		s, offset := d.Type.At(i)
		values[i] = s.Float(s.Load(d.Initial[offset:]))
	}
	return values
}

// output returns the place for a buffer's right answer. It starts as zeros for
// an out buffer, and as a copy of the input for an inout one.
func output[T number](v *view, name string) []T {
	d := v.buffer(name)
	if !d.Access.IsOutput() {
		panic(disagree("%q is not an output", name))
	}
	if v.answers[name] == nil {
		v.answers[name] = make([]byte, d.Size())
		copy(v.answers[name], d.Initial)
	}
	return components[T](name, d.Type, v.answers[name])
}

func (v *view) buffer(name string) *spec.Data {
	i := slices.IndexFunc(v.data, func(d spec.Data) bool { return d.Name == name })
	if i < 0 {
		panic(disagree("there is no buffer %q", name))
	}
	return &v.data[i]
}

// components shares b's memory, so the host must be little-endian, as devices are.
func components[T number](name string, t spec.Type, b []byte) []T {
	goType := reflect.TypeFor[T]()
	for _, c := range t.Components {
		if goKinds[c.Scalar] != goType.Kind() {
			panic(disagree("%q is %s, not %s", name, t.Name, goType))
		}
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(goType.Size()))
}
