package source

import (
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
)

// Content returns one of the snapshot's files. The caller must not change it.
func (t *Tree) Content(name string) []byte { return t.files[filepath.Clean(name)] }

// Contents yields every file's content, in any order.
func (t *Tree) Contents() iter.Seq[[]byte] { return maps.Values(t.files) }

// FilesDigest changes with every file, and with no option.
func (t *Tree) FilesDigest() string { return digest.Of(t.files, t.dirs, t.links) }

// Has reports whether the path of some file ends in a name, as an #include gives it.
func (t *Tree) Has(name string) bool {
	return slices.ContainsFunc(t.found, func(path string) bool { return strings.HasSuffix("/"+path, "/"+name) })
}
