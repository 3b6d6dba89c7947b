package history

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/result"
)

// An Entry sums up one run. Its JSON form is described in docs/nightly.md.
type Entry struct {
	Run       int       `json:"run"` // its number, in the order of adding
	Started   time.Time `json:"started"`
	Commit    string    `json:"commit,omitempty"`
	Device    string    `json:"device_name,omitempty"` // empty for builds
	Driver    string    `json:"driver,omitempty"`
	Compilers string    `json:"compilers_text"`
	Variants  int       `json:"variants"`
	Failed    int       `json:"failed"`
}

// List returns the runs in the order in which they started.
func (db *DB) List() ([]Entry, error) {
	entries := []Entry{}
	var e Entry
	var started int64
	fields := []any{&e.Run, &started, &e.Commit, &e.Device, &e.Driver, &e.Compilers, &e.Variants, &e.Failed}
	const columns = "id, started, commit_id, device, driver, compilers, variants, failed"
	err := db.each("SELECT "+columns+" FROM runs ORDER BY started, id", fields, func() {
		e.Started = time.UnixMicro(started).UTC()
		entries = append(entries, e)
	})
	return entries, err
}

// Find returns the run that ref names: a run's number, "latest", "latest~N", or
// the start of a commit, which stands for that commit's latest run.
func (db *DB) Find(ref string) (Entry, error) {
	entries, err := db.List()
	if err != nil {
		return Entry{}, err
	}
	slices.Reverse(entries)
	if ref == "latest" {
		ref = "latest~0"
	}
	if digits, ok := strings.CutPrefix(ref, "latest~"); ok {
		if back, err := strconv.Atoi(digits); err == nil && back >= 0 && back < len(entries) {
			return entries[back], nil
		}
	}
	if i := slices.IndexFunc(entries, func(e Entry) bool { return strconv.Itoa(e.Run) == ref }); i >= 0 {
		return entries[i], nil
	}
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Commit == ref }); i >= 0 && ref != "" {
		return entries[i], nil
	}
	// A short prefix is refused, so that a wrong run number is not taken for a commit.
	const leastPrefix = 4
	matches := slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return !strings.HasPrefix(e.Commit, ref) })
	if len(ref) < leastPrefix || len(matches) == 0 {
		return Entry{}, fmt.Errorf("%s has no run %q among its %d; give a number from `clgap history list`, "+
			"latest, latest~N, or at least %d characters of a commit", db.path, ref, len(entries), leastPrefix)
	}
	for _, e := range matches {
		if e.Commit != matches[0].Commit {
			return Entry{}, fmt.Errorf("%s: %q begins both %s and %s; give more of the commit",
				db.path, ref, matches[0].Commit, e.Commit)
		}
	}
	return matches[0], nil
}

// Journal returns the results.jsonl of the run with that number, byte for byte.
func (db *DB) Journal(run int) ([]byte, error) {
	var packed []byte
	if err := db.sql.QueryRow("SELECT gzip FROM journals WHERE run = ?", run).Scan(&packed); err != nil {
		return nil, db.wrapError(err)
	}
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, db.wrapError(err)
	}
	journal, err := io.ReadAll(r)
	return journal, db.wrapError(err)
}

// Run returns the run that ref names, as in Find, with the commit under which it was added.
func (db *DB) Run(ref string) (*result.Run, error) {
	entry, err := db.Find(ref)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "clgap-history-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := db.Export(entry.Run, dir); err != nil {
		return nil, err
	}
	run, err := result.Read(dir)
	if err != nil {
		return nil, db.wrapError(fmt.Errorf("run %d: %w", entry.Run, err))
	}
	run.Commit = entry.Commit
	return run, nil
}

// Export writes the results.jsonl of the run with that number into dir. It refuses to replace another run.
func (db *DB) Export(run int, dir string) error {
	journal, err := db.Journal(run)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, spec.JournalFile)
	if old, err := os.ReadFile(path); err == nil && !bytes.HasPrefix(journal, old) {
		return fmt.Errorf("%s holds another run; choose another folder", dir)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, journal, 0o666)
}
