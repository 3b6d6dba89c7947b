package proc

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// outputGrace is how long a dead process's children may hold its output open.
const outputGrace = 500 * time.Millisecond

// An Outcome says how a command ended.
type Outcome struct {
	State    *os.ProcessState
	TimedOut bool
	Excess   string // if it was killed for its memory, a phrase such as "took too much memory"
	Output   string // standard output and error together; the middle of a long one is left out
}

// killedFromOutside reports whether a SIGKILL that clgap did not send ended the command or one of
// its children. A shell reports the latter in its exit status, and clang's driver in its output.
func (o Outcome) killedFromOutside() bool {
	if o.TimedOut || o.Excess != "" || o.State.Success() {
		return false
	}
	status, _ := o.State.Sys().(syscall.WaitStatus)
	return status.Signal() == syscall.SIGKILL || status.ExitStatus() == 128+int(syscall.SIGKILL) ||
		strings.Contains(o.Output, "unable to execute command: Killed")
}

// Run runs cmd until it ends, its time is up, it takes too much memory or ctx is cancelled.
// Only cancellation and a failure to start are errors. A command that is killed from outside
// is run once more. So cmd must have no Stdin, and its Stdout and Stderr must be nil or
// have a Reset method, as a *bytes.Buffer does. Outcome.Output has only the streams that are nil.
func (s *Supervisor) Run(ctx context.Context, cmd *exec.Cmd, limit time.Duration) (Outcome, error) {
	for retry := new(Retry); ; {
		again := &exec.Cmd{Path: cmd.Path, Args: cmd.Args, Env: cmd.Env, Dir: cmd.Dir,
			Stdout: cmd.Stdout, Stderr: cmd.Stderr}
		out, err := s.runOnce(ctx, cmd, limit)
		if !retry.Allow(err == nil && out.killedFromOutside()) {
			return out, err
		}
		for _, stream := range []io.Writer{again.Stdout, again.Stderr} {
			if partial, ok := stream.(interface{ Reset() }); ok {
				partial.Reset()
			}
		}
		cmd = again
	}
}

func (s *Supervisor) runOnce(ctx context.Context, cmd *exec.Cmd, limit time.Duration) (Outcome, error) {
	var log Log
	cmd.Stdout, cmd.Stderr = cmp.Or[io.Writer](cmd.Stdout, &log), cmp.Or[io.Writer](cmd.Stderr, &log)
	p, err := s.Start(cmd)
	if err != nil {
		return Outcome{}, err
	}
	stopWatch := s.Watch(p)
	var out Outcome
	select {
	case <-p.Exited():
	case <-ctx.Done():
	case <-time.After(limit):
		out.TimedOut = true
	}
	out.State, out.Excess = p.Kill(), stopWatch()
	out.Output = log.Take()
	AwaitShutdown(ctx, out.State)
	return out, ctx.Err()
}

// AwaitShutdown waits a moment for ctx to end if a child died of SIGTERM. A batch system signals every
// process of a job at once, and a child that gets the signal first must not be recorded as a crash.
func AwaitShutdown(ctx context.Context, state *os.ProcessState) {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() && status.Signal() == syscall.SIGTERM {
		select {
		case <-ctx.Done():
		case <-time.After(2 * time.Second):
		}
	}
}
