package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/clgap/clgap/suite/result"
)

// awkward is a name that a shell or sbatch would misread.
const awkward = "-a b'\"$x%j\\\r\n#SBATCH"

// slurmSuite writes a suite of three kernels, of which the second is wrong if asked.
func slurmSuite(t *testing.T, dir string, wrong bool) {
	t.Helper()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	suite := "[compiler.vendor]\n"
	for i := 1; i <= 3; i++ {
		value := i
		if wrong && i == 2 {
			value = 0
		}
		writeSlurmFile(t, fmt.Sprintf("%s/k%d.cl", dir, i),
			fmt.Sprintf("kernel void k%d(global int *y) { y[0] = %d; }\n", i, value))
		suite += fmt.Sprintf("[kernel.k%[1]d]\nsource = 'k%[1]d.cl'\nglobal = [1]\n"+
			"args = [{ buffer = 'int', count = 1, access = 'out', expect = [%[1]d] }]\n", i)
	}
	writeSlurmFile(t, dir+"/suite.toml", suite)
}

// exists returns a condition for waitUntil.
func exists(path string) func() bool {
	return func() bool {
		_, err := os.Stat(path)
		return err == nil
	}
}

// A submitter is a `clgap run --slurm` under way.
type submitter struct {
	*exec.Cmd
	log string
}

func (c *cluster) submit(t *testing.T, dir string, args ...string) submitter {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd := c.command(dir, "clgap",
		append([]string{"run", "suite.toml", "--slurm", "--shards=2", "--check-only"}, args...)...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Process.Kill() }) // it has ended, unless the test failed
	return submitter{cmd, log.Name()}
}

// says waits for a pattern in the output, and returns its last group.
func (s submitter) says(t *testing.T, pattern string) string {
	t.Helper()
	var match []string
	defer func() {
		if match == nil {
			t.Logf("clgap said:\n%s", readFile(t, s.log))
		}
	}()
	waitUntil(t, "clgap says "+pattern, func() bool {
		match = regexp.MustCompile(pattern).FindStringSubmatch(string(readFile(t, s.log)))
		return match != nil
	})
	return match[len(match)-1]
}

// ends checks the exit code and the output, and returns the number of submissions.
func (s submitter) ends(t *testing.T, code int, pattern string) int {
	t.Helper()
	_ = s.Wait() // the code is checked below
	said := string(readFile(t, s.log))
	if s.ProcessState.ExitCode() != code || !regexp.MustCompile(pattern).MatchString(said) {
		t.Fatalf("got %v, want exit code %d and %q in:\n%s", s.ProcessState, code, pattern, said)
	}
	return strings.Count(said, "Submitted job")
}

// wantRows checks that a finished run has each kernel once, with these statuses, and its journal no more.
func wantRows(t *testing.T, dir string, want ...string) {
	t.Helper()
	run, err := result.Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, rec := range run.Records {
		got = append(got, rec.Kernel+" "+string(rec.Status))
	}
	lines := strings.Count(string(readFile(t, dir+"/results.jsonl")), `"type":"record"`)
	if !run.Finished || !slices.Equal(got, want) || lines != len(want) {
		t.Fatalf("%s: finished %v, rows %q in %d lines; want %q", dir, run.Finished, got, lines, want)
	}
}

func TestSlurm(t *testing.T) {
	c := startCluster(t)
	allRight := []string{"k1 ok", "k2 ok", "k3 ok"}

	t.Run("a killed task and a killed submitter", func(t *testing.T) {
		t.Parallel()
		dir := filepath.Join(t.TempDir(), awkward)
		slurmSuite(t, dir, false)
		// The warm-up keeps shard 1 at its second kernel for long enough to be killed there.
		args := []string{"--out=" + awkward, "--kernel=k[12]", "--kernel=k3",
			"--check-only=false", "--warmup=2s", "--precision=50%"}
		first := c.submit(t, dir, append(args, "--sbatch=--hold")...)
		job := first.says(t, `Submitted job (\d+)_\[1-2\]`)
		c.submit(t, dir, args...).ends(t, 2, "another clgap is running")
		_ = first.Process.Kill()
		first.ends(t, -1, "")

		second := c.submit(t, dir, args...)
		second.says(t, `(?s)Going on.*JobHeldUser`)
		c.output(t, "scontrol", "release", job)
		out := filepath.Join(dir, awkward)
		waitUntil(t, "shard 1 has a record", func() bool {
			run, err := result.Read(out + "/shards/1")
			return err == nil && len(run.Records) > 0
		})
		c.output(t, "scancel", "--signal=KILL", job+"_1")
		const resubmitted = `Shard 1 was lost, as job \d+_1, CANCELLED.\n(.*\n)*Submitted job \d+_\[1\]`
		if n := second.ends(t, 0, resubmitted); n != 1 {
			t.Errorf("%d submissions, want one for the lost shard", n)
		}
		wantRows(t, out, allRight...)
		wantRows(t, out+"/shards/1", "k1 ok", "k3 ok")
		wantRows(t, out+"/shards/2", "k2 ok")
	})

	t.Run("an interrupt leaves no job", func(t *testing.T) {
		t.Parallel()
		dir := t.TempDir()
		slurmSuite(t, dir, false)
		s := c.submit(t, dir, "--sbatch=--hold")
		job := s.says(t, `Submitted job (\d+)`)
		c.output(t, "scontrol", "release", job+"_1")
		waitUntil(t, "shard 1 runs", exists(dir+"/clgap-results/shards/1.log"))
		_ = syscall.Kill(-s.Process.Pid, syscall.SIGINT) // as a terminal does
		s.ends(t, 2, "interrupted")
		if left := c.output(t, "squeue", "--noheader", "--name="+s.says(t, `named (.*)\.`)); left != "" {
			t.Errorf("left in the queue:\n%s", left)
		}
	})

	t.Run("errors", func(t *testing.T) {
		t.Parallel()
		dir := t.TempDir()
		slurmSuite(t, dir, false)
		c.submit(t, dir, "--partition=none").ends(t, 2, "(?i)invalid partition")
		c.submit(t, dir, "--shard=1/2").ends(t, 2, "in place of --shard")
		c.submit(t, dir, "--slurm=false").ends(t, 2, "add --slurm")
		if n := c.submit(t, dir, "--kernel=absent").ends(t, 2, `(?s)shard \d could not run.*clgap: .*absent`); n != 1 {
			t.Errorf("%d submissions of what no retry mends", n)
		}
		s := c.submit(t, dir, "--sbatch=--hold")
		job := s.says(t, `Submitted job (\d+)`)
		if err := os.Remove(dir + "/clgap-results/shards/request"); err != nil { // as a node sees a folder of its own
			t.Fatal(err)
		}
		c.output(t, "scontrol", "release", job)
		s.ends(t, 2, "cannot write in .*file system")
	})

	t.Run("the manual", func(t *testing.T) {
		t.Parallel()
		dir := t.TempDir()
		slurmSuite(t, dir, false)
		manual := string(readFile(t, "../../docs/clusters.md"))
		for _, block := range regexp.MustCompile("(?ms)^```sh\n(.*?)^```$").FindAllStringSubmatch(manual, -1) {
			// These nodes have no GPU, and serve the other tests too.
			commands := strings.NewReplacer(" --gpus 1", "", " --exclusive", "").Replace(block[1])
			if out, err := c.command(dir, "sh", "-ec", commands).CombinedOutput(); err != nil {
				t.Fatalf("%s: %v\n%s", commands, err, out)
			}
		}
		wantRows(t, dir+"/whole", allRight...)
		wantRows(t, dir+"/nightly", allRight...)
	})

	t.Run("a finished run is kept and measured anew", func(t *testing.T) {
		t.Parallel()
		dir := t.TempDir()
		slurmSuite(t, dir, true)
		for range 2 {
			c.submit(t, dir, "--out=out", "--shards=4").ends(t, 1, `(?s)Submitted job \d+_\[1-4\].*wrong`)
			wantRows(t, dir+"/out", "k1 ok", "k2 wrong", "k3 ok")
		}
		if kept, _ := filepath.Glob(dir + "/out/earlier/*/results.jsonl"); len(kept) != 1 {
			t.Errorf("the earlier runs are %q, want one", kept)
		}
	})

	t.Run("a changed source outdates a finished shard", func(t *testing.T) {
		t.Parallel()
		dir := t.TempDir()
		slurmSuite(t, dir, false)
		s := c.submit(t, dir, "--out=out", "--sbatch=--hold")
		c.output(t, "scontrol", "release", s.says(t, `Submitted job (\d+)`)+"_2")
		waitUntil(t, "shard 2 is done", exists(dir+"/out/shards/2.exit"))
		_ = s.Process.Kill()
		s.ends(t, -1, "")
		slurmSuite(t, dir, true)
		c.submit(t, dir, "--out=out").ends(t, 1, "Cancelling the jobs")
		wantRows(t, dir+"/out", "k1 ok", "k2 wrong", "k3 ok")
	})
}
