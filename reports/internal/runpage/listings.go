package runpage

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path"
	"slices"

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
}

func openFolder(dir string, kernels []kernel) *folder {
	var n int64
	for _, k := range kernels {
		for _, r := range slices.Concat(k.cases...) {
			for _, kind := range kinds {
				if fileOf(r, kind.extensions) != "" {
					n++
				}
			}
		}
	}
	f := &folder{limit: min(oneListing, allListings/max(n, 1))}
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
