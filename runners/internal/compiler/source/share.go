package source

import "bytes"

// Share makes t use other's copy of each file that both have, so that the
// snapshots of a sweep do not each hold the sources.
func (t *Tree) Share(other *Tree) {
	for name, content := range t.files {
		if theirs, ok := other.files[name]; ok && bytes.Equal(content, theirs) {
			t.files[name] = theirs
		}
	}
}
