package suitefile

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/clgap/clgap/configs/internal/npyfile"
	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/text"
)

func (r *reader) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(r.dir, path)
}

// locate is like absolute, but also accepts a file or folder name that is spelt as Windows or macOS
// allows.
func (r *reader) locate(name string) string {
	if spelling, ok := text.Respell(r.dir, name); ok {
		name = spelling
	}
	return r.absolute(name)
}

// failUnreadable records that the file which v names gave err.
func failUnreadable(v document.Value, name string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	remedy := "give a file's path, relative to the suite file"
	switch {
	case errors.Is(err, limit.ErrTooLarge):
		remedy = "give a smaller file"
	case strings.ContainsFunc(name, unicode.IsControl):
		remedy = `in "…" a backslash starts an escape, so write the path with /`
	case strings.IndexAny(name, "~$%") == 0:
		remedy = "no shell expands a path, so write it out"
	case name != strings.TrimSpace(name):
		remedy = "remove the space at its end or start"
	}
	v.Failf("cannot read %q: %v; %s", name, err, limit.Remedy(err, remedy))
}

type arrayKey struct{ path, typeName string }

// array returns the data file that v names, as elements of t.
func (r *reader) array(v document.Value, t spec.Type) []byte {
	name := v.Text(`the path of a NumPy or raw file, such as "x.npy"`)
	if r.embedded() {
		v.Failf("the corpus has no data files; list the numbers instead")
	}
	if v.Err() != nil {
		return nil
	}
	key := arrayKey{r.locate(name), t.Name}
	if data, ok := r.arrays[key]; ok {
		return data
	}
	// The limit applies to the total, because all of a suite's data is in memory at once.
	room := limit.Memory() / limit.Copies
	for _, data := range r.arrays {
		room -= limit.Bytes(len(data))
	}
	if err := limit.CheckFile(key.path, limit.DataFile); err != nil {
		failUnreadable(v, name, err)
		return nil
	}
	file, err := limit.ReadFile(key.path, min(room, limit.DataFile))
	if errors.Is(err, limit.ErrTooLarge) {
		v.Failf("%q does not fit: this machine's %v of memory leave %v for it; give smaller files, or use fill",
			name, limit.Memory(), max(room, 0))
		return nil
	} else if err != nil {
		failUnreadable(v, name, err)
		return nil
	}
	data, err := npyfile.Read(name, file, t)
	if err != nil {
		v.Failf("%q %v", name, err)
	}
	r.arrays[key] = data
	return data
}
