// Package slurm runs the shards of a run as a job array, and resubmits those that are lost.
//
// The queue says which shards are running, and the run's folder which are
// done, so a process can take over from one that was killed. Jobs are found by
// their name, which is a digest of the folder's path.
package slurm

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/suite"
)

//go:embed task.sh
var script []byte

// A Request describes a run on a cluster.
type Request struct {
	Program string   // clgap's executable, by its absolute path
	Folder  string   // the absolute folder in which the tasks start
	Args    []string // of `clgap run`, without --shard and --out
	// Inputs comes from DigestInputs. Finished shards are reused only if it is unchanged.
	Inputs string
	Out    string
	Shards int
	Resources

	Progress func(suite.Progress)
	// Merge is given the shards' folders when all are finished. Once it has
	// succeeded, the same request measures anew.
	Merge func(shards []string) error
}

func (r *Request) shardsDir() string { return filepath.Join(r.Out, "shards") }

// maxShards is Slurm's highest array index under any configuration.
const maxShards = 4_000_000

// Run submits the shards that are neither done nor in the queue, waits for
// all, and merges them. If it fails or ctx ends, it cancels the jobs.
func Run(ctx context.Context, r Request) error {
	if r.Shards < 1 || r.Shards > maxShards {
		return fmt.Errorf("--shards must be from 1 to %d", maxShards)
	}
	options, err := r.options()
	if err != nil {
		return err
	}
	lock, err := r.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	w := &watcher{
		Request: r, sbatch: options,
		queue:       queue{"clgap-" + digest.Of(r.Out)[:12]},
		fingerprint: digest.Of(r.Inputs, r.Folder, r.Args, r.Shards, r.Partition, r.Constraint, r.GPUs, r.Exclusive),
	}
	tasks, err := w.queue.tasks(context.WithoutCancel(ctx)) // an early interrupt must still reach the jobs
	if err != nil {
		return err
	}
	if tasks, err = w.begin(ctx, tasks); err == nil {
		err = w.follow(ctx, tasks)
	}
	if err != nil {
		if left := w.queue.cancel(context.WithoutCancel(ctx)); left != nil {
			w.note("%v", left)
		}
		return err
	}
	var dirs []string
	for _, s := range w.shards {
		dirs = append(dirs, s.dir)
	}
	if err := r.Merge(dirs); err != nil {
		return fmt.Errorf("%w\n  The same command merges these shards again; to measure them anew, delete %s",
			err, r.shardsDir())
	}
	return os.Remove(w.requestFile())
}

// lock creates and locks the shards' folder, and makes Out an absolute path with no symbolic links.
func (r *Request) lock() (*flock.Flock, error) {
	const remedy = "choose another folder with --out"
	err := os.MkdirAll(r.shardsDir(), 0o777)
	if err == nil {
		r.Out, err = filepath.EvalSymlinks(r.Out)
	}
	if err == nil && !filepath.IsAbs(r.Out) {
		var here string
		here, err = filepath.EvalSymlinks(r.Folder)
		r.Out = filepath.Join(here, r.Out)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make the folder for the results: %w; %s", err, remedy)
	}
	lock := flock.New(filepath.Join(r.shardsDir(), ".lock"))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("cannot lock %s: %w; %s", r.shardsDir(), err, remedy)
	case !locked:
		return nil, fmt.Errorf("another clgap is running in %s; wait for it, or %s", r.Out, remedy)
	}
	return lock, nil
}

// A watcher submits the tasks of one request, and polls them until all are done.
type watcher struct {
	Request
	queue       queue
	sbatch      []string
	fingerprint string
	shards      []*shard
	submitted   bool // since the last poll
	reasons     []string
}

// requestFile holds the fingerprint of the request that is under way.
func (w *watcher) requestFile() string { return filepath.Join(w.shardsDir(), "request") }
func (w *watcher) scriptFile() string  { return filepath.Join(w.shardsDir(), "task.sh") }

func (w *watcher) note(format string, args ...any) {
	w.Progress(suite.Progress{Note: fmt.Sprintf(format, args...)})
}

// begin takes over the request that is under way, if it is the same, and
// otherwise replaces it. It returns the tasks that still count.
func (w *watcher) begin(ctx context.Context, tasks []task) ([]task, error) {
	if earlier, _ := os.ReadFile(w.requestFile()); string(earlier) != w.fingerprint {
		if slices.ContainsFunc(tasks, task.alive) {
			w.note("Cancelling the jobs of a different command in %s.", w.Out)
			if err := w.queue.cancel(ctx); err != nil {
				return nil, err
			}
		}
		if err := w.replaceRequest(); err != nil {
			return nil, err
		}
		tasks = nil
	} else {
		w.note("Going on with the shards in %s.", w.shardsDir())
	}
	for i := 1; i <= w.Shards; i++ {
		s := &shard{number: i, dir: filepath.Join(w.shardsDir(), strconv.Itoa(i))}
		s.read()
		s.recordsAtLoss = s.records
		w.shards = append(w.shards, s)
	}
	return tasks, os.WriteFile(w.scriptFile(), script, 0o666)
}

func (w *watcher) replaceRequest() error {
	files, err := os.ReadDir(w.shardsDir())
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".exit" {
			err = errors.Join(err, os.Remove(filepath.Join(w.shardsDir(), file.Name())))
		}
	}
	if err != nil {
		return err
	}
	return os.WriteFile(w.requestFile(), []byte(w.fingerprint), 0o666)
}

// maxOutage is how long the controller may fail to answer, as it does during a restart.
const maxOutage = 15 * time.Minute

func (w *watcher) follow(ctx context.Context, tasks []task) error {
	for wait := minPoll; ; wait = backOff(wait) {
		finished, err := w.step(ctx, tasks)
		if finished || err != nil {
			return err
		}
		if w.submitted {
			wait, w.submitted = minPoll, false
		}
		if err := sleep(ctx, wait); err != nil {
			return err
		}
		if tasks, err = w.poll(ctx); err != nil {
			return err
		}
	}
}

// poll lists the tasks. It retries while the controller does not answer, since the tasks may still be running.
func (w *watcher) poll(ctx context.Context) ([]task, error) {
	for start, first := time.Now(), true; ; first = false {
		tasks, err := w.queue.tasks(ctx)
		if err == nil || ctx.Err() != nil || time.Since(start) > maxOutage {
			return tasks, err
		}
		if first {
			w.note("Waiting for the controller: %v", err)
		}
		if err := sleep(ctx, maxPoll); err != nil {
			return nil, err
		}
	}
}

// step updates every shard from one listing of the queue, and submits those that need a task.
// The shards' files are read after the listing was made, so they are at least as new.
func (w *watcher) step(ctx context.Context, tasks []task) (finished bool, err error) {
	byShard := map[int][]task{}
	for _, t := range tasks {
		byShard[t.shard] = append(byShard[t.shard], t)
	}
	var wanted []int
	var running, waiting, done int
	for _, s := range w.shards {
		if !s.done {
			s.read()
		}
		own := byShard[s.number]
		if last := newest(own); s.job == "" && last.finished() {
			s.job = last.job // it ended before this process took over, and its files may still be hidden
		}
		switch i := slices.IndexFunc(own, task.alive); {
		case i >= 0 && own[i].state == "PENDING":
			waiting++
			s.job = own[i].job
			w.noteWaiting(own[i].reason)
		case i >= 0:
			running++
			s.job = own[i].job
		case s.done:
			done++
		case s.job == "":
			wanted = append(wanted, s.number)
		default:
			last := newest(slices.DeleteFunc(own, func(t task) bool { return t.job != s.job }))
			if s.awaitsFiles(last) {
				running++
				continue
			}
			if err := s.recordLoss(last, &w.Request); err != nil {
				return false, err
			}
			w.note("Shard %d was lost, %s.", s.number, describeEnd(last))
			wanted = append(wanted, s.number)
		}
	}
	if err := w.submit(ctx, wanted); err != nil {
		return false, err
	}
	w.show(fmt.Sprintf("%d wait, %d run, %d done", waiting+len(wanted), running, done))
	return done == w.Shards, nil
}

// noteWaiting shows each of Slurm's reasons for waiting once, since some would keep a task waiting forever.
func (w *watcher) noteWaiting(reason string) {
	if reason != "None" && !slices.Contains(w.reasons, reason) {
		w.reasons = append(w.reasons, reason)
		w.note("A shard waits in the queue: %s.", reason)
	}
}

// show gives a total only when every shard has made its plan.
func (w *watcher) show(doing string) {
	state := suite.Progress{Doing: doing}
	for _, s := range w.shards {
		state.Done += s.records
		state.Total += s.planned
	}
	if slices.ContainsFunc(w.shards, func(s *shard) bool { return s.planned == 0 && !s.done }) {
		state.Total = 0
	}
	w.Progress(state)
}

func (w *watcher) submit(ctx context.Context, numbers []int) error {
	if len(numbers) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	for _, n := range numbers {
		if err := os.Remove(w.shards[n-1].dir + ".exit"); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	command := append([]string{w.scriptFile(), w.Folder, w.shardsDir(), w.fingerprint, strconv.Itoa(w.Shards),
		w.Program}, w.Args...)
	job, err := w.queue.submit(ctx, numbers, w.sbatch, command)
	if err != nil {
		return err
	}
	for _, n := range numbers {
		w.shards[n-1].job, w.shards[n-1].ended = job, time.Time{}
	}
	w.submitted = true
	w.note("Submitted job %s_[%s], named %s.", job, ranges(numbers), w.queue.name)
	return nil
}
