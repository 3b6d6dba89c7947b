package source

import (
	"slices"

	"github.com/clgap/clgap/internal/digest"
)

// Separate makes each of the last n sources a unit that is compiled by itself.
// The sources before them are forced includes, which every unit starts with.
func (t *Tree) Separate(n int) {
	if n > 1 {
		t.units, t.Digest = n, digest.Of(t.Digest, n)
	}
}

// IsLinked reports whether the tree has several units.
func (t *Tree) IsLinked() bool { return t.units > 1 }

// Units returns a tree for each unit that is compiled by itself.
func (t *Tree) Units() (units []*Tree) {
	if !t.IsLinked() {
		return []*Tree{t}
	}
	forced := len(t.Sources) - t.units
	for _, name := range t.Sources[forced:] {
		unit := *t
		unit.Sources = slices.Concat(t.Sources[:forced], []string{name})
		unit.units, unit.Digest = 0, digest.Of(t.Digest, name)
		units = append(units, &unit)
	}
	return units
}
