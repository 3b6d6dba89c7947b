package slurm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A queue holds this user's jobs of one name.
type queue struct{ name string }

// A task is an element of a job array.
type task struct {
	job, state, reason string
	shard              int
	exit               int // the batch script's exit code
}

// ended lists the states in which a task has no process and will have none.
// Any other state counts as alive, so that one added by a later Slurm does not cause a duplicate task.
var ended = []string{"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL",
	"OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "TIMEOUT"}

func (t task) alive() bool { return !slices.Contains(ended, t.state) }

// finished reports whether clgap ran to its end in the task. Slurm calls its exit code 1 a failure.
func (t task) finished() bool { return t.state == "COMPLETED" || t.state == "FAILED" && t.exit == 1 }

// newest returns the task with the highest job ID, or the zero task if there is none.
func newest(tasks []task) (last task) {
	for _, t := range tasks {
		if cmp.Or(len(t.job)-len(last.job), strings.Compare(t.job, last.job)) > 0 {
			last = t
		}
	}
	return last
}

// tasks returns the live tasks, and the ended ones that the controller still remembers.
func (q queue) tasks(ctx context.Context) ([]task, error) {
	out, err := call(ctx, "squeue", "--me", "--name="+q.name, "--all", "--states=all", "--array", "--noheader",
		"--Format=ArrayJobID:24,ArrayTaskID:24,State:32,exit_code:24,Reason:200")
	if err != nil {
		return nil, err
	}
	return parseTasks(out)
}

func parseTasks(out string) ([]task, error) {
	var tasks []task
	for line := range strings.Lines(out) {
		fields := strings.Fields(line)
		if len(fields) < 4 {
			return nil, fmt.Errorf("squeue printed %q, which describes no task", line)
		}
		t := task{job: fields[0], state: fields[2], reason: strings.Join(fields[4:], " ")}
		// An array that was cancelled while it waited can be left as one record without an index.
		var err error
		if t.shard, err = strconv.Atoi(fields[1]); err != nil && t.alive() {
			return nil, fmt.Errorf("squeue printed %q, which has no array index", line)
		}
		// The code is either a wait status or CODE:SIGNAL.
		code, _, split := strings.Cut(fields[3], ":")
		if t.exit, _ = strconv.Atoi(code); !split {
			t.exit >>= 8
		}
		tasks = append(tasks, t)
	}
	return tasks, nil
}

// submit starts an array of the script and returns its job's ID. An interrupt
// does not cut it short, since the job could then arrive after its cancellation.
func (q queue) submit(ctx context.Context, shards []int, options, script []string) (string, error) {
	own := []string{"--parsable", "--job-name=" + q.name, "--array=" + ranges(shards), "--no-requeue",
		"--chdir=/", "--output=/dev/null", "--error=/dev/null"}
	out, err := call(context.WithoutCancel(ctx), "sbatch", slices.Concat(options, own, script)...)
	if err != nil {
		return "", err
	}
	// A site's wrapper may print before the line ID[;CLUSTER].
	out = strings.TrimSpace(out)
	job, _, _ := strings.Cut(out[strings.LastIndexByte(out, '\n')+1:], ";")
	if _, err := strconv.ParseUint(job, 10, 32); err != nil {
		return "", fmt.Errorf("sbatch printed %q, which is no job's ID", out)
	}
	return job, nil
}

// ranges writes rising numbers as in 1-3,7.
func ranges(numbers []int) string {
	var parts []string
	for i := 0; i < len(numbers); i++ {
		first := i
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			i++
		}
		part := strconv.Itoa(numbers[first])
		if i > first {
			part += "-" + strconv.Itoa(numbers[i])
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ",")
}

// cancel ends every task and waits until Slurm has cleared them away.
func (q queue) cancel(ctx context.Context) error {
	ctx, stop := context.WithTimeout(ctx, 2*time.Minute)
	defer stop()
	// scancel also fails for a task that has just ended, so the queue decides.
	_, cancelErr := call(ctx, "scancel", "--user="+strconv.Itoa(os.Getuid()), "--name="+q.name)
	for wait := minPoll / 4; ; wait = backOff(wait) {
		tasks, err := q.tasks(ctx)
		if err == nil && !slices.ContainsFunc(tasks, task.alive) {
			return nil
		}
		if err != nil || sleep(ctx, wait) != nil {
			left := fmt.Errorf("jobs may be left; end them with `scancel --name=%s`", q.name)
			return errors.Join(left, cancelErr, err)
		}
	}
}

// droppedVariables are prefixes of the environment variables that are kept from Slurm's commands,
// because they would hide jobs, make a command prompt or block, or send jobs to another cluster.
var droppedVariables = []string{"SQUEUE_", "SCANCEL_", "SBATCH_WAIT=", "SBATCH_CLUSTERS=", "SLURM_CLUSTERS="}

// call runs one of Slurm's commands and returns its output.
func call(ctx context.Context, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc(droppedVariables, func(prefix string) bool {
			return strings.HasPrefix(variable, prefix)
		})
	})
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of the reach of Ctrl-C
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%s was not found; use --slurm on a machine that submits to the cluster", program)
	}
	if err != nil {
		return "", fmt.Errorf("%s failed (%w):\n%s", program, err, indent(stderr.String()))
	}
	return string(out), nil
}

func indent(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ")
}

// The polling interval starts short after a submission, and grows from then on.
const (
	minPoll = time.Second
	maxPoll = 30 * time.Second
)

func backOff(wait time.Duration) time.Duration { return min(wait+wait/4, maxPoll) }

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
