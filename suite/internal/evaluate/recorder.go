package evaluate

import (
	"fmt"
	"sync"

	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/folder"
	"github.com/clgap/clgap/suite/result"
)

// A Recorder writes results into a run's folder, and reports progress. It is safe for concurrent use.
type Recorder struct {
	out      *folder.Folder
	progress func(done, total int, share float64, doing, note string)

	mu          sync.Mutex
	done, total int
	share       float64
	planned     map[string]bool // the keys that count as progress
}

// NewRecorder returns a recorder that calls progress from one goroutine at a time.
func NewRecorder(out *folder.Folder, progress func(done, total int, share float64, doing, note string)) *Recorder {
	return &Recorder{out: out, progress: progress}
}

// Tell reports what the run is doing, with a note if there is news that is worth a line of its own.
func (r *Recorder) Tell(doing, note string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.progress(r.done, r.total, r.share, doing, note)
}

// Estimate notes which share of a search's work is done.
func (r *Recorder) Estimate(share float64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.share = max(r.share, min(share, 1))
}

// Begin starts a run whose plan is complete, or resumes the unfinished one in the folder.
func (r *Recorder) Begin(run *result.Run) error {
	if err := r.out.Begin(run); err != nil {
		return err
	}
	r.total, r.planned = len(run.Plan), map[string]bool{}
	for _, key := range run.Plan {
		if r.planned[key] = true; r.Has(key) {
			r.done++
		}
	}
	switch {
	case r.out.Earlier != "":
		r.Tell("", "The last run is kept in "+r.out.Earlier+".")
	case r.done > 0:
		r.Tell("", fmt.Sprintf("Resuming: %d of %d variants are done.", r.done, r.total))
	case len(r.out.Done) > 0 && len(r.out.Trials) == 0:
		r.Tell("", "Starting over: the suite, the tools or the options differ from those of the unfinished run.")
	}
	return nil
}

// Replan writes down the plan of a run that has only now learnt which records it has.
func (r *Recorder) Replan(run *result.Run) error { return r.out.Replan(run) }

// Has reports whether the folder has the record with that key.
func (r *Recorder) Has(key string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.out.Done[key].Status != ""
}

// Failure returns the failure that is on record under a key, or nil.
func (r *Recorder) Failure(key string) *runners.Fault {
	r.mu.Lock()
	defer r.mu.Unlock()
	if was := r.out.Done[key]; was.Status != "" && was.Status != result.OK {
		return &runners.Fault{Status: was.Status, Detail: was.Detail}
	}
	return nil
}

// Record writes a result down. A baseline can come twice, and only a new failure replaces what is on record.
func (r *Recorder) Record(res Result) (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	rec := &res.Record
	was := r.out.Done[rec.Key].Status
	if was != "" && (was != result.OK || rec.Status == result.OK) {
		return nil
	}
	if res.Artifact != nil {
		if name, write := res.Artifact.Sources(); name != "" {
			rec.Build.Sources, err = r.out.KeepSources(name, write)
		}
	}
	if err == nil {
		err = r.out.Add(rec, res.Files)
	}
	if err != nil {
		return fmt.Errorf("cannot record a result: %w", err)
	}
	if was == "" && r.planned[rec.Key] {
		r.done++
	}
	r.progress(r.done, r.total, r.share, "working on "+rec.Kernel, "")
	return nil
}

// HasTrials reports whether the folder holds an unfinished search.
func (r *Recorder) HasTrials() bool { return len(r.out.Trials) > 0 }

// Trial returns the evaluation of a search that is kept under a key.
func (r *Recorder) Trial(key string) (result.Trial, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	t, ok := r.out.Trials[key]
	return t, ok
}

// KeepTrial writes an evaluation down, so that a resumed search does not repeat it. of names its search.
func (r *Recorder) KeepTrial(key string, t result.Trial, of *result.Pending) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.out.AddTrial(key, t, of)
}
