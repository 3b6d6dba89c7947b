// Package folder manages a run's folder. It allows one run at a time,
// writes each finished record to the disk, and keeps earlier runs.
package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/internal/journal"
	"github.com/clgap/clgap/suite/result"
)

const (
	buildsDir  = "builds"
	sourcesDir = "sources"
)

// derived are the files and folders that a run writes beside its journal.
var derived = []string{
	buildsDir, sourcesDir, "explain", "diffs", "summary.md", "report.html",
	"gap.svg", "gap.png", "search.svg", "search.png", "flags.svg", "flags.png",
}

// A Folder is a run's folder, locked.
type Folder struct {
	dir     string
	lock    *flock.Flock
	journal *journal.Writer
	// Done holds the status and detail of each record in the journal, by key.
	Done map[string]result.Record
	// Trials holds the evaluations of unfinished searches, by key.
	Trials map[string]result.Trial
	// Earlier is where Begin moved a finished run, if there was one.
	Earlier string
}

// Lock makes the folder if need be, and takes it for this run.
func Lock(dir string) (*Folder, error) {
	const remedy = "choose another folder with --out"
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the folder for the results: %w; %s", err, remedy)
	}
	if !exists(filepath.Join(dir, spec.JournalFile)) {
		for _, name := range derived {
			if exists(filepath.Join(dir, name)) {
				return nil, fmt.Errorf("%s holds no run, yet has a %s, which a run would overwrite; %s",
					dir, name, remedy)
			}
		}
	}
	f := &Folder{dir: dir, lock: flock.New(filepath.Join(dir, ".lock"))}
	switch locked, err := f.lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("cannot write in %s: %w; %s", dir, err, remedy)
	case !locked:
		return nil, fmt.Errorf("another clgap is running in %s; wait for it, or %s", dir, remedy)
	}
	return f, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Begin starts a run, or goes on with the unfinished one in the folder. A
// finished one is moved aside first.
func (f *Folder) Begin(run *result.Run) error {
	last, err := f.open()
	if err == nil && last.Finished {
		if err = errors.Join(f.journal.Close(), f.putAside(last)); err == nil {
			_, err = f.open()
		}
	}
	if err != nil {
		return err
	}
	return f.journal.Append(journal.Start, run)
}

// open reads the journal and returns its run's start and whether it finished.
func (f *Folder) open() (last *result.Run, err error) {
	last, f.Done, f.Trials = new(result.Run), map[string]result.Record{}, map[string]result.Trial{}
	f.journal, err = journal.Open(filepath.Join(f.dir, spec.JournalFile), func(e journal.Entry) error {
		last.Finished = e.Type == journal.End
		switch e.Type {
		case journal.Start:
			return e.Decode(last)
		case journal.Trial:
			var t keyedTrial
			err := e.Decode(&t)
			f.Trials[t.Key] = t.Trial
			return err
		case journal.Record:
			var rec result.Record
			err := e.Decode(&rec)
			f.Done[rec.Key] = result.Record{Status: rec.Status, Detail: rec.Detail}
			return err
		}
		return nil
	})
	// A run from which a line was deleted is unfinished again, so that only what it lacks is measured.
	isMissing := func(key string) bool { return f.Done[key].Status == "" }
	if last.Started.IsZero() || slices.ContainsFunc(last.Plan, isMissing) {
		last.Finished = false
	}
	return last, limit.WithRemedy(err)
}

// putAside moves a finished run into earlier/. The journal goes last, so that
// a move that is interrupted is finished by the next.
func (f *Folder) putAside(run *result.Run) error {
	base := filepath.Join(f.dir, "earlier", run.Started.UTC().Format("2006-01-02T150405Z"))
	f.Earlier = base
	for n := 2; exists(filepath.Join(f.Earlier, spec.JournalFile)); n++ {
		f.Earlier = fmt.Sprintf("%s-%d", base, n)
	}
	if err := os.MkdirAll(f.Earlier, 0o777); err != nil {
		return err
	}
	for _, name := range append(slices.Clone(derived), spec.JournalFile) {
		err := os.Rename(filepath.Join(f.dir, name), filepath.Join(f.Earlier, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

var notPortable = regexp.MustCompile(`^\.|[^\w.-]`)

func portable(name string) string {
	name = notPortable.ReplaceAllString(name, "_")
	return name[:min(len(name), 100)]
}

// Add keeps a variant's files, then its record.
func (f *Folder) Add(rec *result.Record, files map[string][]byte) error {
	compiler := strings.TrimSuffix(rec.Compiler+"-"+rec.Target, "-")
	dir := path.Join(buildsDir, portable(rec.Kernel), portable(compiler)+"-"+rec.ID)
	// What is there belongs to an outdated record of the same variant.
	if err := os.RemoveAll(filepath.Join(f.dir, dir)); err != nil {
		return err
	}
	rec.Build.Files = nil
	for name, content := range files {
		if err := os.MkdirAll(filepath.Join(f.dir, dir), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(f.dir, dir, name), content, 0o666); err != nil {
			return err
		}
		rec.Build.Files = append(rec.Build.Files, path.Join(dir, name))
	}
	slices.Sort(rec.Build.Files)
	f.Done[rec.Key] = result.Record{Status: rec.Status, Detail: rec.Detail}
	return f.journal.Append(journal.Record, rec)
}

// KeepSources calls write to fill sources/NAME, unless that exists. It returns the path relative to the run's folder.
func (f *Folder) KeepSources(name string, write func(dir string) error) (string, error) {
	relative := path.Join(sourcesDir, name)
	dir := filepath.Join(f.dir, relative)
	if exists(dir) {
		return relative, nil
	}
	partial := dir + ".partial"
	if err := errors.Join(os.RemoveAll(partial), os.MkdirAll(partial, 0o777)); err != nil {
		return "", err
	}
	if err := write(partial); err != nil {
		return "", err
	}
	return relative, os.Rename(partial, dir)
}

type keyedTrial struct {
	Key string `json:"key"`
	result.Trial
	Of *result.Pending `json:"of,omitempty"`
}

// AddTrial keeps an evaluation, so that a search that is resumed need not repeat it.
func (f *Folder) AddTrial(key string, t result.Trial, of *result.Pending) error {
	f.Trials[key] = t
	return f.journal.Append(journal.Trial, keyedTrial{key, t, of})
}

// Replan replaces the plan of the run that has begun.
func (f *Folder) Replan(run *result.Run) error { return f.journal.Append(journal.Start, run) }

// End marks the run as finished.
func (f *Folder) End() error { return f.journal.Append(journal.End, nil) }

// Close releases the folder. Each line was written at once, and End has synced a finished run.
func (f *Folder) Close() {
	if f.journal != nil {
		_ = f.journal.Close()
	}
	_ = f.lock.Unlock()
}
