package suitefile

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
)

// argumentKeys lists the keys that each kind of argument takes, beyond name and its own.
var argumentKeys = map[spec.ArgKind][]string{
	spec.BufferArg: slices.Concat([]string{"count"}, contentKeys, []string{"alias", "offset", "null"}),
	spec.ScalarArg: {"value"},
	spec.LocalArg:  {"count"},
	spec.ImageArg:  slices.Concat([]string{"format", "size"}, contentKeys),
}

// contentKeys say what a buffer or an image holds before and after a launch.
var contentKeys = []string{"access", "fill", "min", "max", "values", "file", "expect", "check"}

var argumentKinds = []spec.ArgKind{spec.BufferArg, spec.ScalarArg, spec.LocalArg, spec.ImageArg, spec.SamplerArg}

const argumentExample = `{ name = "x", buffer = "float", count = "n" }`

// arguments reads a kernel's args and its variables, which share one list of buffers.
func (r *reader) arguments(t *spec.Template, kernel document.Value, s *scope) {
	check := readCheck(kernel.Get("check"), spec.Tolerance{Default: true})
	checkable, buffers := false, 0
	read := func(list document.Value, what string) (args []*spec.ArgTemplate) {
		for i, table := range arguments(list) {
			table = table.As("%s %d", what, i+firstArgument)
			a := r.argument(table, i, s, check)
			if a.Data != nil {
				a.Buffer, buffers = buffers, buffers+1
			}
			if j := slices.IndexFunc(args, func(other *spec.ArgTemplate) bool { return other.Name == a.Name }); j >= 0 {
				table.Get("name").Failf("%s %d is called %q too; rename one", what, j+firstArgument, a.Name)
			}
			checkable = checkable || a.Data != nil && a.Data.Access.IsOutput()
			args = append(args, a)
		}
		return args
	}
	t.Args = read(kernel.Get("args"), "argument")
	resolveAliases(kernel.Get("args"), t.Args)
	variables := kernel.Get("variables")
	r.onlyInModules(variables, "pass the data in a __constant argument")
	t.Variables = read(variables, "variable")
	for i, a := range t.Variables {
		switch table := variables.Items()[i].As("variable %d", i+firstArgument); {
		case !table.Get("name").Present() || !qualified.MatchString(a.Name):
			table.Get("name").Expected(`the name of a __constant__ or __device__ variable, such as "weights"`)
		case a.Kind != spec.ScalarArg && (a.Kind != spec.BufferArg || a.Data == nil):
			table.Failf("a variable is a scalar, or a buffer with content of its own; write it as one of those")
		}
	}
	if !checkable {
		kernel.Get("args").Failf(`no buffer is an output, so nothing could be checked; ` +
			`give one access = "out" or "inout"`)
	}
}

// firstArgument is the number that messages give to a kernel's first argument.
const firstArgument = 1

// argument reads the i-th entry of a list of arguments.
func (r *reader) argument(table document.Value, i int, s *scope, check spec.Tolerance) *spec.ArgTemplate {
	a := &spec.ArgTemplate{Arg: spec.Arg{
		Name: fmt.Sprint("arg", i+firstArgument), Pos: table.Pos(), Kind: readArgumentKind(table),
	}}
	if name := table.Get("name"); name.Present() {
		a.Name = name.Text("the argument's name, in quotes")
	}
	known := true
	switch name, isStruct := structName(table.Get(string(a.Kind))); {
	case table.Err() != nil:
	case a.Kind == spec.ImageArg:
		r.image(a, table, s, check)
		return a
	case a.Kind == spec.SamplerArg:
		a.Sampler = readSampler(table.Get("sampler"))
		return a
	case table.Get("scalar").Scalar() == spec.RawBytes:
		a.Value = readBytes(table.Get("value"))
		a.Type = spec.Type{Name: spec.RawBytes, Size: len(a.Value)}
		return a
	case isStruct:
		a.Type, known = r.layout(name)
	default:
		if a.Type = readType(table.Get(string(a.Kind))); r.language.IsCPlusPlus {
			a.Type = a.Type.Packed()
		}
	}
	if table.Err() != nil || readPointer(a, table, s) {
		return a
	}
	if !known {
		standIn(a, table)
		return a
	}
	if a.Kind == spec.ScalarArg {
		a.Values = s.components(table.Get("value"), a.Type)
		return a
	}
	if a.Kind == spec.BufferArg {
		a.Data = &spec.BufferTemplate{Buffer: spec.Buffer{Type: a.Type}}
		r.content(a.Data, table, s, check)
	}
	if count := table.Get("count"); count.Present() {
		a.Length = s.expression(count)
	} else if a.Data == nil || a.Data.Count == 0 {
		count.Expected(`the number of elements, such as 1024 or "n"`)
	}
	return a
}

// readArgumentKind also checks that the table's keys suit the kind.
func readArgumentKind(table document.Value) spec.ArgKind {
	known := []string{"name"}
	var kind spec.ArgKind
	for _, k := range argumentKinds {
		known = append(known, string(k))
		for _, key := range argumentKeys[k] {
			if !slices.Contains(known, key) {
				known = append(known, key)
			}
		}
		if v := table.Get(string(k)); v.Present() {
			if kind != "" {
				v.Failf("the argument is %s already; keep one of the two keys", kind.InWords())
			}
			kind = k
		}
	}
	table.Table(argumentExample, known...)
	if kind == "" {
		table.Failf(`has no type; add buffer, scalar, local, image or sampler, such as buffer = "float"`)
	}
	keys := argumentKeys[kind]
	if kind == spec.SamplerArg {
		keys = []string{"sampler"}
	}
	for _, v := range table.Entries(argumentExample) {
		if key := v.Key(); key != "name" && key != string(kind) && !slices.Contains(keys, key) {
			v.Failf("%s has no such setting; %s",
				kind.InWords(), wording.Remedy(key, keys))
		}
	}
	return kind
}

// foreignTypes gives OpenCL C's names for those of NumPy, C and CUDA.
var foreignTypes = map[string]string{
	"float32": "float", "float64": "double",
	"int32": "int", "int64": "long", "uint32": "uint", "uint64": "ulong",
	"int8_t": "char", "int16_t": "short", "int32_t": "int", "int64_t": "long",
	"uint8_t": "uchar", "uint16_t": "ushort", "uint32_t": "uint", "uint64_t": "ulong",
	"unsigned": "uint", "unsigned char": "uchar", "unsigned short": "ushort",
	"unsigned int": "uint", "unsigned long": "ulong", "size_t": "ulong",
	"long long": "long", "unsigned long long": "ulong", "bool": "uchar", "__half": "half", "__half2": "half2",
	"__nv_bfloat16": "bfloat16", "__nv_bfloat162": "bfloat162", "__hip_bfloat16": "bfloat16",
}

func readType(v document.Value) spec.Type {
	name := v.Text(`a type in quotes, such as "float" or "uint4"`)
	t, ok := spec.ParseType(name)
	if ok {
		return t
	}
	var scalars, all []string
	for _, s := range spec.Scalars {
		scalars = append(scalars, string(s))
		for _, lanes := range []string{"", "2", "3", "4", "8", "16"} {
			all = append(all, string(s)+lanes)
		}
	}
	near, ok := foreignTypes[name]
	if !ok {
		near, ok = wording.Nearest(name, all)
	}
	if i := strings.LastIndex(name, "::"); i >= 0 { // a struct is named without its namespace
		near, ok = "struct "+name[i+2:], true
	}
	if ok {
		v.Failf("unknown type %q; did you mean %q?", name, near)
	} else {
		v.Failf("unknown type %q; use %s, a vector such as float4, or \"struct NAME\"",
			name, strings.Join(scalars, ", "))
	}
	return t
}

func (s *scope) components(v document.Value, t spec.Type) []*spec.Expression {
	var components []*spec.Expression
	for _, item := range v.Items() {
		components = append(components, s.deviceValue(item))
	}
	if !v.Present() {
		v.Expected("a number or an expression, or a list of them for a vector")
	} else if len(components) != len(t.Components) {
		v.Failf("wrong number of components (%d); give %d for %s", len(components), len(t.Components), t.Name)
	}
	return components
}

// readBytes reads a value that is written in hexadecimal, byte by byte.
func readBytes(v document.Value) []byte {
	const wanted = `two hexadecimal digits for each byte, such as "0000803f"`
	value, err := hex.DecodeString(v.Text(wanted))
	if err != nil {
		v.Expected(wanted)
	}
	return value
}
