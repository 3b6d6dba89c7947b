package slurm

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/clgap/clgap/suite/result"
)

// A shard is followed through its folder, and the files dir.log and dir.exit that task.sh writes.
type shard struct {
	number int
	dir    string
	job    string // the array that it was last seen in; empty while it needs one
	done   bool

	records, planned int
	losses           int // in a row, with no new record between them
	recordsAtLoss    int // how many it had when it was last lost or first seen
	// ended is when its task was first seen to have ended with the shard unfinished. It is zero until then.
	ended time.Time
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

// read updates records, planned and done. A finished journal without an exit
// code may be left from an earlier run, which the task has not yet moved away.
func (s *shard) read() {
	code := s.exit()
	run, err := result.Read(s.dir)
	if err != nil {
		return // there is no journal yet, or it is damaged, which the task reports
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

// fileDelay is how long a file that a node wrote may stay hidden from this machine. By default, an NFS client
// trusts what it knows of a folder for up to 60 seconds.
const fileDelay = 65 * time.Second

// awaitsFiles reports whether a shard whose task has ended may yet turn out to be done. Every shard gets one more
// poll. Only one whose task may have finished gets fileDelay. t is zero if the controller has forgotten the task.
func (s *shard) awaitsFiles(t task) bool {
	if s.ended.IsZero() {
		s.ended = time.Now()
		return true
	}
	mayBeDone := t.finished() || t.state == "" && s.exit() <= 1
	return mayBeDone && time.Since(s.ended) < fileDelay
}

// maxLosses is how often in a row a shard may be lost without a new record.
const maxLosses = 3

// recordLoss records that a task ended before its shard was done. It returns an error
// if submitting the shard again is pointless. t is zero if the controller has forgotten the task.
func (s *shard) recordLoss(t task, r *Request) error {
	const remedy = "--slurm needs a file system that this machine and the nodes share, under the same paths"
	unseen := map[int]string{ // by the exit code of task.sh
		90: "write in " + r.shardsDir(),
		91: "see the working folder " + r.Folder,
		92: "see the executable " + r.Program,
	}
	if what, ok := unseen[t.exit]; ok {
		return fmt.Errorf("the node of shard %d cannot %s; %s", s.number, what, remedy)
	}
	log := s.log()
	// clgap also exits with 2 when it is told to stop, or meets the lock of a task that is dying.
	transient := strings.Contains(log, "clgap: interrupted") || strings.Contains(log, "another clgap is running")
	if s.exit() == 2 && !transient && (t.state == "FAILED" || t.state == "") {
		return fmt.Errorf("shard %d could not run; %s.log ends:\n%s", s.number, s.dir, indent(log))
	}
	if s.records > s.recordsAtLoss {
		s.losses, s.recordsAtLoss = 0, s.records
	}
	if s.losses++; s.losses < maxLosses {
		return nil
	}
	err := fmt.Errorf("shard %d was lost %d times without a new record, last %s", s.number, s.losses, describeEnd(t))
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

func describeEnd(t task) string {
	if t.state == "" {
		return "gone from the queue"
	}
	return fmt.Sprintf("as job %s_%d, %s", t.job, t.shard, t.state)
}
