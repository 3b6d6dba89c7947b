package slurm

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestOptions(t *testing.T) {
	extra := []string{"--mem=8G", "--wait-all-nodes=1"}
	got, err := Resources{"p", "a&b", "mi300x:1", true, 8, 61 * time.Second, extra}.options()
	want := strings.Fields("--nodes=1 --export=ALL --partition=p --constraint=a&b --gpus=mi300x:1 " +
		"--exclusive --cpus-per-task=8 --time=2 --mem=8G --wait-all-nodes=1")
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	for _, bad := range []string{"", "--", "8G", "-W", "--mem 8G", "--wait", "--job=x", "--clusters=other"} {
		if _, err := (Resources{Extra: []string{bad}}).options(); err == nil {
			t.Errorf("--sbatch %q was accepted", bad)
		}
	}
}

func TestCommandsStayOnThisCluster(t *testing.T) {
	for name, want := range map[string]string{"SLURM_CLUSTERS": "", "SBATCH_CLUSTERS": "",
		"SQUEUE_STATES": "", "SBATCH_ACCOUNT": "set"} {
		t.Setenv(name, "set")
		if got, err := call(t.Context(), "sh", "-c", `printf %s "$`+name+`"`); err != nil || got != want {
			t.Errorf("%s is %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestRanges(t *testing.T) {
	if got := ranges([]int{1, 2, 3, 5, 7, 8}); got != "1-3,5,7-8" {
		t.Errorf("got %s", got)
	}
}

func TestParseTasks(t *testing.T) {
	got, err := parseTasks("7 1 FAILED 23040 NonZeroExitCode\n7 2 FAILED 90:0 None\n" +
		"7 3 PENDING 0 Nodes are down\n6 N/A CANCELLED 0 None\n")
	want := []task{{"7", "FAILED", "NonZeroExitCode", 1, 90}, {"7", "FAILED", "None", 2, 90},
		{"7", "PENDING", "Nodes are down", 3, 0}, {"6", "CANCELLED", "None", 0, 0}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if _, err := parseTasks("7 1-3 PENDING 0 None\n"); err == nil {
		t.Error("live tasks without an index were overlooked")
	}
}

func TestLosses(t *testing.T) {
	for _, c := range []struct {
		state, exit, log string
		gain             int // records in each attempt
		attempts         int // until the run ends; 10 stands for never
		message          string
	}{
		{"FAILED", "2", "clgap: no such device", 0, 1, "no such device"},
		{"", "2", "clgap: no such device", 0, 1, "no such device"},
		{"FAILED", "2", "clgap: interrupted; the same", 0, 3, "lost 3 times"},
		{"TIMEOUT", "2", "", 0, 3, "raise --time-limit"},
		{"TIMEOUT", "", "", 1, 10, ""},
		{"NODE_FAIL", "", "", 0, 3, "NODE_FAIL"},
		{"PREEMPTED", "", "", 0, 3, "PREEMPTED"},
	} {
		s := &shard{number: 1, dir: filepath.Join(t.TempDir(), "1")}
		for extension, content := range map[string]string{".exit": c.exit, ".log": c.log} {
			if err := os.WriteFile(s.dir+extension, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		var err error
		attempts := 0
		for ; err == nil && attempts < 10; attempts++ {
			s.records += c.gain
			err = s.recordLoss(task{state: c.state}, &Request{})
		}
		if attempts != c.attempts || err != nil && !strings.Contains(err.Error(), c.message) {
			t.Errorf("%+v: got %v after %d attempts", c, err, attempts)
		}
	}
}
