package source

import (
	"maps"
	"slices"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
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

// Then returns the tree with one more source, a file of that name and text, after the others.
func (t *Tree) Then(name, text string) *Tree {
	longer := *t
	longer.files, longer.Sources = maps.Clone(t.files), slices.Concat(t.Sources, []string{name})
	longer.files[name], longer.Digest = []byte(text), digest.Of(t.Digest, name, text)
	return &longer
}

// First is Then for a source before the others.
func (t *Tree) First(name, text string) *Tree {
	longer := t.Then(name, text)
	longer.Sources = slices.Concat([]string{name}, t.Sources)
	return longer
}

// ReadAs gives the tree another language than the ending of its sources does.
func (t *Tree) ReadAs(language *spec.Language) {
	if t.Language != language {
		t.Language, t.Digest = language, digest.Of(t.Digest, language.Key)
	}
}
