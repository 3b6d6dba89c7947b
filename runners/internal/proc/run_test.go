package proc

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// lateContext ends once someone waits for it a second time: after Run has seen its child die.
type lateContext struct {
	context.Context
	cancel context.CancelFunc
	waits  int
}

func (c *lateContext) Done() <-chan struct{} {
	if c.waits++; c.waits == 2 {
		c.cancel()
	}
	return c.Context.Done()
}

func TestAChildThatIsTerminatedFirstIsNoCrash(t *testing.T) {
	supervisor := newTestSupervisor(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cmd := exec.Command("sh", "-c", "kill -TERM $$")
	_, err := supervisor.Run(&lateContext{Context: ctx, cancel: cancel}, cmd, time.Minute)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the interruption", err)
	}
}

func newTestSupervisor(t *testing.T) *Supervisor {
	supervisor, err := NewSupervisor()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = supervisor.Close() })
	return supervisor
}

func TestOnlyAKillFromOutsideEarnsASecondTry(t *testing.T) {
	supervisor := newTestSupervisor(t)
	for ending, want := range map[string]string{
		"kill -KILL $$":                  "second\n",
		"sh -c 'kill -KILL $$'; exit $?": "second\n",
		"kill -SEGV $$":                  "first\n",
		"exit 1":                         "first\n",
	} {
		var stdout bytes.Buffer
		cmd := exec.Command("sh", "-c", "if [ -e tried ]; then echo second; else : >tried; echo first; fi; "+ending)
		cmd.Dir, cmd.Stdout = t.TempDir(), &stdout
		if _, err := supervisor.Run(t.Context(), cmd, time.Minute); err != nil || stdout.String() != want {
			t.Errorf("%s: got %q and %v, want %q", ending, &stdout, err, want)
		}
	}
}

func TestTheOOMKillerPrefersChildren(t *testing.T) {
	cmd := exec.Command("sh", "-c", "until grep -qx 1000 /proc/$$/oom_score_adj; do sleep 0.01; done")
	if out, err := newTestSupervisor(t).Run(t.Context(), cmd, 10*time.Second); err != nil || !out.State.Success() {
		t.Errorf("got %+v and %v", out, err)
	}
}

func TestTheMemoryOfAGrandchildCounts(t *testing.T) {
	t.Setenv(memoryVariable, "20")
	// tail holds a line whole, and sleep keeps this one from ending.
	cmd := exec.Command("sh", "-c", "(head -c 100000000 /dev/zero; sleep 60) | tail -n 1")
	out, err := newTestSupervisor(t).Run(t.Context(), cmd, 30*time.Second)
	if err != nil || !strings.Contains(out.Excess, "may take 20 MiB") {
		t.Errorf("got %+v and %v", out, err)
	}
}

func TestTheLargestPaysForABrokenBudget(t *testing.T) {
	b, small, large := newTestSupervisor(t).budget, new(Process), new(Process)
	b.all = 10 << 20
	if b.charge(large, 7<<20) != "" || b.charge(small, 4<<20) != "" || b.charge(large, 7<<20) == "" {
		t.Error("of two that break the budget together, the larger alone must be stopped")
	}
}

func TestABadBudgetIsRefused(t *testing.T) {
	t.Setenv(memoryVariable, "4G")
	if _, err := NewSupervisor(); err == nil || !strings.Contains(err.Error(), "number of MiB") {
		t.Errorf("got %v for a budget of 4G", err)
	}
}
