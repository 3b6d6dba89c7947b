package proc

import (
	"context"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// outputGrace is how long a dead process's children may hold its output open.
const outputGrace = 500 * time.Millisecond

// An Outcome says how a command ended.
type Outcome struct {
	State    *os.ProcessState
	TimedOut bool
	Output   string // standard output and error together; the middle of a long one is left out
}

// Run runs cmd until it ends, its time is up or ctx is cancelled. Only the
// last, and a failure to start, are errors. A cmd with a Stdout of its own keeps it.
func (k *Keeper) Run(ctx context.Context, cmd *exec.Cmd, limit time.Duration) (Outcome, error) {
	var log Log
	if cmd.Stderr = &log; cmd.Stdout == nil {
		cmd.Stdout = &log
	}
	p, err := k.Start(cmd)
	if err != nil {
		return Outcome{}, err
	}
	var out Outcome
	select {
	case <-p.Exited():
	case <-ctx.Done():
	case <-time.After(limit):
		out.TimedOut = true
	}
	out.State = p.Kill()
	out.Output = log.Take()
	AwaitShutdown(ctx, out.State)
	return out, ctx.Err()
}

// AwaitShutdown waits a moment for ctx to end if a child was told to terminate.
// A batch system tells every process of a job at once, and the child that hears
// first must not go on record as a crash.
func AwaitShutdown(ctx context.Context, state *os.ProcessState) {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() && status.Signal() == syscall.SIGTERM {
		select {
		case <-ctx.Done():
		case <-time.After(2 * time.Second):
		}
	}
}
