package corpus

import (
	"encoding/binary"
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/spec"
)

// A trial is a case written out by hand, to hold a reference to known values.
type trial struct {
	c    spec.Case
	data []spec.Data
}

func newTrial(name string) *trial {
	return &trial{c: spec.Case{Kernel: &spec.Kernel{Name: name}, Vars: map[string]any{}, Steps: []spec.Step{{}}}}
}

// encode takes a number or a slice of them.
func encode(typeName string, values any) (spec.Type, []byte) {
	t, ok := spec.ParseType(typeName)
	b, err := binary.Append(nil, binary.LittleEndian, values)
	if !ok || err != nil {
		panic("cannot encode " + reflect.TypeOf(values).String() + " as " + typeName)
	}
	return t, b
}

func (r *trial) size(name string, n int64) *trial {
	r.c.Vars[name] = n
	return r
}

func (r *trial) scalar(name, typeName string, value any) *trial {
	t, b := encode(typeName, value)
	r.c.Steps[0].Args = append(r.c.Steps[0].Args, spec.Arg{Name: name, Kind: spec.ScalarArg, Type: t, Value: b})
	return r
}

func (r *trial) given(access spec.Access, name, typeName string, values any) *trial {
	t, b := encode(typeName, values)
	r.data = append(r.data, spec.Data{Name: name, Type: t, Count: len(b) / t.Size, Access: access, Initial: b})
	return r
}

func (r *trial) in(name, typeName string, values any) *trial {
	return r.given(spec.In, name, typeName, values)
}

func (r *trial) out(name, typeName string, count int) *trial {
	t, _ := spec.ParseType(typeName)
	r.data = append(r.data, spec.Data{Name: name, Type: t, Count: count, Access: spec.Out})
	return r
}

// answer runs the reference and returns one of its outputs.
func answer[T number](t *testing.T, r *trial, name string) []T {
	t.Helper()
	if err := Complete(&r.c, r.data, 1); err != nil {
		t.Fatal(err)
	}
	d := (&view{data: r.data}).buffer(name)
	return components[T](name, d.Type, d.Want)
}

func wantNear(t *testing.T, got []float32, within float64, want ...float32) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) <= within }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEveryKernelHasSourceReferenceAndTable(t *testing.T) {
	want := slices.Sorted(maps.Keys(registry))
	for pattern, folder := range map[string]fs.FS{"*.c[lu]": Sources, "*.toml": os.DirFS("../../../configs/corpus")} {
		names, err := fs.Glob(folder, pattern)
		inCUDA, _ := fs.Glob(folder, "cuda/"+pattern)
		names = append(names, inCUDA...)
		for i := range names {
			names[i] = strings.TrimSuffix(path.Base(names[i]), path.Ext(names[i]))
		}
		slices.Sort(names)
		if err != nil || !slices.Equal(names, want) {
			t.Errorf("the %s files are %v (%v), but the references are %v", pattern, names, err, want)
		}
	}
}

func TestATableThatDisagreesIsAnError(t *testing.T) {
	one := []float32{1}
	for want, r := range map[string]*trial{
		"no reference of that name": newTrial("absent"),
		`no integer variable "n"`:   newTrial("sgemm"),
		`no scalar argument "a"`:    newTrial("saxpy"),
		`no buffer "x"`:             newTrial("reduction"),
		`"x" is int, not float32`:   newTrial("reduction").in("x", "int", int32(1)),
		`"x" is not an input`:       newTrial("reduction").out("x", "float", 1),
		`"sums" is not an output`: newTrial("reduction").in("x", "float", one).in("y", "float", one).
			in("sums", "float", one),
		`does not write the output "odd"`: newTrial("reduction").in("x", "float", one).in("y", "float", one).
			out("sums", "float", 1),
	} {
		r.out("odd", "float", 1)
		if err := Complete(&r.c, r.data, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q", err, want)
		}
	}
}

func TestStructuredInputsReachDeviceAndReference(t *testing.T) {
	register("shuffled", kernel{
		inputs: func(v *view) {
			x := input[int32](v, "x")
			for i, target := range v.random("order").Perm(v.size("n")) {
				x[i] = int32(target)
			}
		},
		reference: func(v *view) { slices.Sort(output[int32](v, "x")) },
	})
	defer delete(registry, "shuffled")

	r := newTrial("shuffled").size("n", 8).given(spec.InOut, "x", "int", make([]int32, 8))
	sorted := []int32{0, 1, 2, 3, 4, 5, 6, 7}
	if got := answer[int32](t, r, "x"); !slices.Equal(got, sorted) {
		t.Errorf("the reference gave %v", got)
	}
	if got := input[int32](&view{data: r.data}, "x"); slices.IsSorted(got) {
		t.Errorf("the device would get %v", got)
	}
}
