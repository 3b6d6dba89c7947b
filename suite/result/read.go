package result

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/internal/journal"
)

// Read returns the run in the folder dir, finished or not. It leaves out a
// last line that was cut short, and records that a change of the suite or of
// the tools has outdated.
func Read(dir string) (*Run, error) {
	path := filepath.Join(dir, spec.JournalFile)
	var run *Run
	var trials []journal.Entry
	byKey, commands := map[string]*Record{}, map[string][][]string{}
	err := journal.Scan(path, func(e journal.Entry) error {
		switch e.Type {
		case journal.Start:
			run = new(Run)
			return e.Decode(run)
		case journal.Record:
			var rec Record
			if err := e.Decode(&rec); err != nil {
				return err
			}
			// The kernels of one file have the same commands, which are most of a record.
			known := commands[rec.Build.Inputs]
			if known != nil && slices.EqualFunc(known, rec.Build.Commands, slices.Equal) {
				rec.Build.Commands = known
			}
			byKey[rec.Key], commands[rec.Build.Inputs] = &rec, rec.Build.Commands
		case journal.Trial:
			trials = append(trials, e)
		case journal.End:
			if run != nil {
				run.Finished = true
			}
		}
		return nil
	})
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w; give a folder that `clgap run --out` wrote", err)
	case err != nil:
		return nil, limit.WithRemedy(err)
	case run == nil && len(byKey) > 0:
		return nil, fmt.Errorf("%s has records but no start record; repeat the command that wrote it, "+
			"which adds one, or restore the file from a copy", path)
	case run == nil:
		return nil, fmt.Errorf("%s holds no run yet; start `clgap run --out %s` again", path, dir)
	}
	run.Dir = dir
	for _, key := range run.Plan {
		if rec, ok := byKey[key]; ok {
			run.Records = append(run.Records, *rec)
		}
	}
	run.Finished = run.Finished && len(run.Records) == len(run.Plan)
	if dropOrphanedRatios(run.Records); len(run.Records) < len(run.Plan) {
		run.Pending = pending(trials)
	}
	return run, nil
}

// pending sorts trials by their search. A search starts afresh where its key changes.
func pending(entries []journal.Entry) (searches []Pending) {
	for _, e := range entries {
		var t struct {
			Trial
			Of Pending
		}
		if e.Decode(&t) != nil || t.Of.Name == "" { // no record depends on it
			continue
		}
		i := slices.IndexFunc(searches, func(p Pending) bool { return p.Name == t.Of.Name })
		if i < 0 {
			i, searches = len(searches), append(searches, t.Of)
		} else if searches[i].Key != t.Of.Key {
			searches[i] = t.Of
		}
		searches[i].Trials = append(searches[i].Trials, t.Trial)
	}
	return searches
}

// dropOrphanedRatios removes comparisons with a baseline that failed after they were recorded.
func dropOrphanedRatios(records []Record) {
	failed := map[string]bool{}
	for _, rec := range records {
		failed[rec.ID] = rec.Status != OK
	}
	for i := range records {
		if failed[records[i].Baseline] {
			records[i].Comparison = nil
		}
	}
}
