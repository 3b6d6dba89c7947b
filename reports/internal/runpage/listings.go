package runpage

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/clgap/clgap/reports/internal/view"
)

// Each listing gets an equal part of allListings, and no more than oneListing. Both are in bytes.
const (
	allListings = 6 << 20
	oneListing  = 128 << 10
)

// kinds are the text files of a build, by their extensions.
var kinds = []struct {
	name       string
	extensions []string
}{{"machine code", []string{".sass"}}, {"assembly", []string{".s", ".ptx"}}, {"LLVM IR", []string{".ll"}}}

// listings holds one kind of listing for each row of a case.
type listings struct {
	Kind  string
	Sides []listing
}

type listing struct{ Path, Text, Note string }

// A folder reads listings from a run's folder. Neither a record's path nor a symbolic link can escape that
// folder.
type folder struct {
	root  *os.Root // nil if the run has no folder that can be read
	limit int64
	dir   string
}

func openFolder(dir string, kernels []kernel) *folder {
	var n int64
	for _, k := range kernels {
		n++ // for its source
		for _, r := range slices.Concat(k.cases...) {
			for _, kind := range kinds {
				if fileOf(r, kind.extensions) != "" {
					n++
				}
			}
		}
	}
	f := &folder{dir: dir, limit: min(oneListing, allListings/max(n, 1))}
	if dir != "" {
		f.root, _ = os.OpenRoot(dir) // each listing says that it is missing
	}
	return f
}

func (f *folder) close() {
	if f.root != nil {
		_ = f.root.Close()
	}
}

func fileOf(r *view.Row, extensions []string) string {
	for _, name := range r.Build.Files {
		if slices.Contains(extensions, path.Ext(name)) {
			return name
		}
	}
	return ""
}

// sources returns the first few of the user's files that a row was built from.
func (f *folder) sources(r *view.Row) (found []listing) {
	const most = 2
	if f.root == nil || r.Build.Sources == "" {
		return nil
	}
	// What cannot be read is left out.
	_ = fs.WalkDir(f.root.FS(), r.Build.Sources, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || len(found) == most:
			return fs.SkipAll
		case !strings.HasPrefix(entry.Name(), "clgap-") && slices.Contains(sourceEndings, path.Ext(name)):
			found = append(found, f.read(name))
		}
		return nil
	})
	return found
}

var sourceEndings = []string{".cl", ".cu", ".hip", ".ll"}

func (f *folder) listings(rows []*view.Row) (all []listings) {
	for _, kind := range kinds {
		l := listings{Kind: kind.name}
		for _, r := range rows {
			l.Sides = append(l.Sides, f.read(fileOf(r, kind.extensions)))
		}
		if slices.ContainsFunc(l.Sides, func(s listing) bool { return s.Path != "" }) {
			all = append(all, l)
		}
	}
	return all
}

func (f *folder) read(name string) listing {
	if name == "" {
		return listing{}
	}
	missing := listing{Path: name, Note: "cannot be read in the run's folder"}
	if f.root == nil {
		return missing
	}
	info, err := f.root.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return missing
	}
	file, err := f.root.Open(name)
	if err != nil {
		return missing
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, f.limit))
	if err != nil {
		return missing
	}
	l := listing{Path: name}
	if info.Size() > f.limit {
		if end := bytes.LastIndexByte(text, '\n'); end >= 0 {
			text = text[:end+1]
		}
		l.Note = fmt.Sprintf("the first %d of %d bytes", len(text), info.Size())
	}
	// A driver ends its PTX with a NUL.
	if text = bytes.TrimRight(text, "\x00"); bytes.IndexByte(text, 0) >= 0 {
		return listing{Path: name, Note: "not text"}
	}
	l.Text = string(text)
	return l
}
