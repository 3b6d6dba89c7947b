package suitefile

import (
	"slices"

	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
)

// readPointer reads a buffer argument that has no memory of its own, and reports whether a is one.
// It is either null, or an alias that points into another argument's buffer.
func readPointer(a *spec.ArgTemplate, table document.Value, s *scope) bool {
	alias, offset := table.Get("alias"), table.Get("offset")
	a.Null = readSwitch(table.Get("null"), false)
	switch {
	case a.Null && alias.Present():
		alias.Failf("a null buffer points nowhere; remove one of the two keys")
	case offset.Present() && !alias.Present():
		offset.Failf(`only an alias has an offset; add alias = "NAME" of the buffer that it points into`)
	case offset.Present():
		a.Start = s.expression(offset)
	}
	if !a.Null && !alias.Present() {
		return false
	}
	for _, key := range append([]string{"count"}, contentKeys...) {
		if v := table.Get(key); v.Present() {
			v.Failf("an alias or a null buffer has no memory of its own; remove this key")
		}
	}
	return true
}

// resolveAliases gives each alias the buffer that it names.
func resolveAliases(list document.Value, args []*spec.ArgTemplate) {
	var names []string
	var buffers []int
	for _, a := range args {
		if a.Kind == spec.BufferArg && a.Data != nil {
			names, buffers = append(names, a.Name), append(buffers, a.Buffer)
		}
	}
	for i, a := range args {
		alias := list.Items()[i].As("argument %d", i+firstArgument).Get("alias")
		if !alias.Present() {
			continue
		}
		name := alias.Text("the name of another argument, in quotes")
		if j := slices.Index(names, name); j >= 0 {
			a.Buffer = buffers[j]
		} else {
			alias.Failf("no buffer with memory of its own is called %q; %s", name, wording.Remedy(name, names))
		}
	}
}

// offset evaluates where an alias starts, which must be within its buffer.
func (b *binding) offset(a *spec.ArgTemplate, c *spec.Case) int {
	offset, _ := b.size(a.Start, 0, maxSize)
	into := &c.Buffers[a.Buffer]
	sizeKnown := into.Count > 0 && (c.Kernel.Structs == nil || c.Kernel.LaidOut != nil)
	if sizeKnown && offset >= into.Size() {
		b.fail(document.Errorf(a.Start.Place, "%s lies outside the %d bytes of %s; give a smaller offset",
			gives(a.Start, offset), into.Size(), into.Name))
	}
	return offset
}
