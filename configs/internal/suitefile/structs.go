package suitefile

import (
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/spec"
)

// Only a compiler knows how a struct is laid out. So a kernel with one is read
// twice: first with stand-ins, and again once the layouts are known.

// structName returns the name in a type such as "struct Particle".
func structName(v document.Value) (string, bool) {
	text, _ := v.Scalar().(string)
	words := strings.Fields(text)
	if len(words) != 2 || words[0] != "struct" || !identifier.MatchString(words[1]) {
		return "", false
	}
	return words[1], true
}

// layout returns a struct's type if it is known, and else one that stands in for it.
func (r *reader) layout(name string) (_ spec.Type, known bool) {
	if !slices.Contains(r.structs, name) {
		r.structs = append(r.structs, name)
	}
	t, known := r.layouts[name]
	if !known {
		t, _ = spec.ParseType(string(spec.UChar))
	}
	t.Name = "struct " + name
	return t, known
}

// standIn completes an argument without reading what depends on its layout.
func standIn(a *spec.ArgTemplate, table document.Value) {
	one := constant(table, int64(1))
	a.Length, a.Values = one, []*spec.Expression{one}
	if a.Kind == spec.BufferArg {
		a.Data = &spec.BufferTemplate{Buffer: spec.Buffer{
			Type: a.Type, Access: readAccess(table), Fill: spec.Fill{Kind: spec.Iota},
		}}
	}
}

// LayOut reads a kernel's table again, with a layout for each of its structs.
func LayOut(k *spec.Kernel, layouts map[string]spec.Type) (*spec.Template, error) {
	root, err := document.Parse(k.Pos.File, k.Origin.Text)
	if err != nil {
		return nil, err
	}
	r := &reader{dir: k.Origin.Dir, layouts: layouts, arrays: map[arrayKey][]byte{}}
	again, err := r.kernel(root.Get("kernel").Get(k.Name), k.Timeout)
	if err != nil {
		return nil, err
	}
	return again.Template, nil
}
