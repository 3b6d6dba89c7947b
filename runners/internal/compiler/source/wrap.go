package source

import (
	"maps"
	"slices"

	"github.com/clgap/clgap/internal/digest"
)

// Wrap returns the tree with a file of text before its sources, and one after them.
func (t *Tree) Wrap(before, after string) *Tree {
	const first, last = "clgap-rename.cl", "clgap-assume.cl"
	wrapped := *t
	wrapped.files = maps.Clone(t.files)
	wrapped.files[first], wrapped.files[last] = []byte(before), []byte(after)
	wrapped.Sources = slices.Concat([]string{first}, t.Sources, []string{last})
	wrapped.Digest = digest.Of(t.Digest, before, after)
	return &wrapped
}
