package source

import (
	"iter"
	"maps"
	"path/filepath"
)

// Content returns one of the snapshot's files, which nobody may change.
func (t *Tree) Content(name string) []byte { return t.files[filepath.Clean(name)] }

// Contents yields every file's content, in any order.
func (t *Tree) Contents() iter.Seq[[]byte] { return maps.Values(t.files) }
