package slurm

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/clgap/clgap/suite/result"
)

// A shard is followed through its folder, and the files dir.log and dir.exit that task.sh writes.
type shard struct {
	number int
	dir    string
	job    string // the array that it was last seen in; empty while it needs one
	done   bool

	records, planned int
	losses           int  // in a row, with no new record between them
	recordsAtLoss    int  // how many it had when it was last lost or first seen
	missed           bool // it has left the queue, and its files have had one poll to show up
}

// exit returns clgap's exit code, or -1 if the task did not live to write it.
func (s *shard) exit() int {
	text, _ := os.ReadFile(s.dir + ".exit")
	code, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		return -1
	}
	return code
}

// read brings the counts and done up to date. A finished journal without an
// exit code may be an earlier run's, which the task has yet to put aside.
func (s *shard) read() {
	code := s.exit()
	run, err := result.Read(s.dir)
	if err != nil {
		return // there is none yet; a damaged one is the task's to report
	}
	s.planned, s.done = len(run.Plan), run.Finished && (code == 0 || code == 1)
	if s.done || !run.Finished {
		s.records = len(run.Records)
	}
}

// log returns the end of what the last task printed.
func (s *shard) log() string {
	text, _ := os.ReadFile(s.dir + ".log")
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(lines[max(0, len(lines)-30):], "\n")
}

// mostLosses is how often in a row a shard may be lost without a new record.
const mostLosses = 3

// lose accounts for a task that ended before its shard was done, and returns
// an error unless another task may fare better. The task is zero if the
// controller has forgotten it.
func (s *shard) lose(t task, r *Request) error {
	const remedy = "--slurm needs a file system that this machine and the nodes share, under the same paths"
	unseen := map[int]string{90: "write in " + r.shardsDir(), 91: "see the working folder " + r.Folder, 92: "see the executable " + r.Program}
	if what, ok := unseen[t.exit]; ok {
		return fmt.Errorf("the node of shard %d cannot %s; %s", s.number, what, remedy)
	}
	log := s.log()
	// clgap also exits with 2 when it is told to stop, or meets the lock of a task that is dying.
	passing := strings.Contains(log, "clgap: interrupted") || strings.Contains(log, "another clgap is running")
	if s.exit() == 2 && !passing && (t.state == "FAILED" || t.state == "") {
		return fmt.Errorf("shard %d could not run; %s.log ends:\n%s", s.number, s.dir, indent(log))
	}
	if s.records > s.recordsAtLoss {
		s.losses, s.recordsAtLoss = 0, s.records
	}
	if s.losses++; s.losses < mostLosses {
		return nil
	}
	err := fmt.Errorf("shard %d was lost %d times without a new record, last %s", s.number, s.losses, fate(t))
	switch _, noLog := os.Stat(s.dir + ".log"); {
	case t.state == "TIMEOUT":
		return fmt.Errorf("%w; raise --time-limit", err)
	case t.state == "OUT_OF_MEMORY":
		return fmt.Errorf("%w; ask for more, as in --sbatch=--mem=16G", err)
	case noLog != nil:
		return fmt.Errorf("%w, and left no log; %s", err, remedy)
	case log != "":
		return fmt.Errorf("%w; %s.log ends:\n%s", err, s.dir, indent(log))
	}
	return fmt.Errorf("%w; the same command tries again", err)
}

func fate(t task) string {
	if t.state == "" {
		return "gone from the queue"
	}
	return fmt.Sprintf("as job %s_%d, %s", t.job, t.shard, t.state)
}
