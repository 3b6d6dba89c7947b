package slurm

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/clgap/clgap/suite"
)

// outcomeOf polls one shard each second, on a fake clock, until it is done or lost. Its files appear after hidden.
func outcomeOf(t *testing.T, job string, tasks []task, hidden time.Duration) (done bool, after time.Duration) {
	// One more loss ends the run, so nothing is submitted.
	s := &shard{number: 1, dir: filepath.Join(t.TempDir(), "1"), job: job, losses: maxLosses - 1}
	w := &watcher{Request: Request{Shards: 1, Progress: func(suite.Progress) {}}, shards: []*shard{s}}
	files := map[string]string{s.dir + ".exit": "0\n",
		s.dir + "/results.jsonl": `{"schema":1,"type":"start","data":{}}` + "\n" + `{"schema":1,"type":"end"}` + "\n"}
	if err := os.Mkdir(s.dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for ; ; after += time.Second {
		if after == hidden {
			for path, content := range files {
				if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		}
		if done, err := w.step(t.Context(), tasks); done || err != nil {
			return done, after
		}
		time.Sleep(time.Second)
	}
}

func TestOnlyAFinishedTaskWaitsForItsFiles(t *testing.T) {
	t.Setenv("PATH", "") // no command of Slurm can run
	ended := func(job, state string, exit int) task { return task{job: job, state: state, shard: 1, exit: exit} }
	for name, c := range map[string]struct {
		job           string
		tasks         []task
		hidden, after time.Duration
	}{
		"completed":           {"7", []task{ended("7", "COMPLETED", 0)}, time.Minute, time.Minute},
		"with a wrong result": {"7", []task{ended("7", "FAILED", 1)}, time.Minute, time.Minute},
		"forgotten":           {"7", nil, time.Minute, time.Minute},
		"taken over": {"", []task{ended("10", "COMPLETED", 0), ended("9", "TIMEOUT", 0)},
			time.Minute, time.Minute},
		"files never come": {"7", []task{ended("7", "COMPLETED", 0)}, time.Hour, fileDelay},
		"could not run":    {"7", []task{ended("7", "FAILED", 2)}, time.Hour, time.Second},
		"node failed": {"7", []task{ended("6", "COMPLETED", 0), ended("7", "NODE_FAIL", 0)},
			time.Hour, time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			done, after := outcomeOf(t, c.job, c.tasks, c.hidden)
			if done != (c.hidden == c.after) || after != c.after {
				t.Errorf("%s: done is %v after %v; want an end after %v", name, done, after, c.after)
			}
		})
	}
}
