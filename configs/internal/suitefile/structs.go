package suitefile

import (
	"slices"
	"strings"

	"github.com/clgap/clgap/configs/internal/formula"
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
func standIn(a *argument, table document.Value) {
	one := &expression{table, formula.Constant(int64(1))}
	a.count, a.value = one, []*expression{one}
	if a.Kind == spec.BufferArg {
		a.buffer = &buffer{Buffer: spec.Buffer{Type: a.Type, Access: readAccess(table), Fill: spec.Fill{Kind: spec.Iota}}}
	}
}

// resolver returns a kernel's spec.Kernel.Resolve.
func (r *reader) resolver(kernel string, timeout spec.Timeout) func(map[string]spec.Type) (*spec.Kernel, error) {
	return func(layouts map[string]spec.Type) (*spec.Kernel, error) {
		root, err := document.Parse(r.file, r.text)
		if err != nil {
			return nil, err
		}
		again := *r
		again.layouts, again.arrays, again.rehearsed = layouts, map[arrayKey][]byte{}, 0
		return again.kernel(root.Get("kernel").Get(kernel), timeout)
	}
}
