package runpage

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/clgap/clgap/reports/internal/view"
)

// wholeListing bounds a listing that is compared, in bytes.
const wholeListing = 64 << 20

// A change is the unified diff from the baseline's listing to a row's.
type change struct {
	Title, Note string
	Lines       []diffLine
}

type diffLine struct {
	Text           string
	Added, Removed bool
}

// diff returns the diff of a row's assembly, which is empty if that is the
// same as its baseline's. known says that both sides have any.
func (f *folder) diff(r *view.Row) (text []byte, known bool) {
	if r.Base == nil || r.IsBaseline() {
		return nil, false
	}
	whole := folder{root: f.root, limit: wholeListing}
	for _, kind := range kinds[:2] { // machine code, or else assembly
		before, after := whole.read(fileOf(r.Base, kind.extensions)), whole.read(fileOf(r, kind.extensions))
		if before.Text != "" && after.Text != "" {
			return diff.Diff(before.Path, []byte(before.Text), after.Path, []byte(after.Text)), true
		}
	}
	return nil, false
}

func (f *folder) changes(rows []*view.Row) (all []change) {
	for _, r := range rows {
		text, known := f.diff(r)
		if !known {
			continue
		}
		c := change{Title: fmt.Sprintf("From %s to %s", r.Base.Compiler, sideName(r))}
		if len(text) == 0 {
			c.Note = "The listings are the same."
		} else if int64(len(text)) > f.limit {
			text, c.Note = text[:bytes.LastIndexByte(text[:f.limit], '\n')+1], "The rest is in "+diffFile(r)+"."
		}
		for line := range strings.Lines(string(text)) {
			c.Lines = append(c.Lines, diffLine{line, line[0] == '+', line[0] == '-'})
		}
		all = append(all, c)
	}
	return all
}

// diffFile returns where a row's diff is kept within the run's folder.
func diffFile(r *view.Row) string { return "diffs/" + url.QueryEscape(r.ID) + ".txt" }

// savedDiff returns diffFile if that file exists, and otherwise "".
func (f *folder) savedDiff(r *view.Row) string {
	if f.root == nil {
		return ""
	}
	if _, err := f.root.Stat(diffFile(r)); err != nil {
		return ""
	}
	return diffFile(r)
}

// SaveDiffs writes into dir the diff of each row whose listing is not its baseline's, if the run only builds.
func SaveDiffs(dir string, v *view.View) error {
	if !v.BuildOnly || len(v.Sets) == 0 {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	out, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer out.Close()
	files := openFolder(v.Run.Dir, nil)
	defer files.close()
	err = out.RemoveAll("diffs")
	for i := 0; i < len(v.Rows) && err == nil; i++ {
		if text, _ := files.diff(v.Rows[i]); len(text) > 0 {
			err = errors.Join(out.MkdirAll("diffs", 0o777), out.WriteFile(diffFile(v.Rows[i]), text, 0o666))
		}
	}
	return err
}
