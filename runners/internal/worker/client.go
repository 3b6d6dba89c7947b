package worker

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/runtime"
	"github.com/clgap/clgap/suite/result"
)

// A Client is the main process's end of one worker. It serves one goroutine at a time.
type Client struct {
	supervisor *proc.Supervisor
	process    *proc.Process
	pipes      []*os.File // of requests and of frames
	requests   *gob.Encoder
	frames     *gob.Decoder
	output     proc.Log
}

// Start starts a worker with no device. env adds to its environment.
func Start(supervisor *proc.Supervisor, env ...string) (*Client, error) {
	if !serves {
		return nil, errors.New("cannot start a worker: no init function of this program calls worker.Serve")
	}
	theirRequests, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirRequests.Close()
	_, _ = unix.FcntlInt(theirRequests.Fd(), unix.F_SETPIPE_SZ, 256<<10) // a small pipe is only slower
	frames, theirFrames, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, requests.Close())
	}
	defer theirFrames.Close()

	c := &Client{supervisor: supervisor, pipes: []*os.File{requests, frames},
		requests: gob.NewEncoder(requests), frames: gob.NewDecoder(frames)}
	cmd := proc.Self(role)
	cmd.ExtraFiles = []*os.File{theirRequests, theirFrames}
	cmd.Stdout, cmd.Stderr = &c.output, &c.output
	cmd.Env = append(cmd.Env, runtime.Environment(supervisor.Scratch(), false)...)
	// Go's preemption signals would interrupt the driver's system calls.
	cmd.Env = append(cmd.Env, "TMPDIR="+supervisor.Scratch(), "GODEBUG=asyncpreemptoff=1")
	cmd.Env = append(cmd.Env, env...)
	if c.process, err = supervisor.Start(cmd); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start a worker: %w", err), requests.Close(), frames.Close())
	}
	return c, nil
}

// StartOn starts a worker and opens a device in it. Its errors are never faults, since no variant causes them.
func StartOn(ctx context.Context, supervisor *proc.Supervisor, dev *device.Info, env ...string) (*Client, error) {
	return startWith(ctx, supervisor, Open{Device: *dev}, env)
}

// StartLauncher is StartOn for a worker that will launch kernels. It makes the
// queue at once, so that a failure to make it is tried again and blamed on no variant.
func StartLauncher(ctx context.Context, supervisor *proc.Supervisor, dev *device.Info) (*Client, error) {
	return startWith(ctx, supervisor, Open{Device: *dev, Queue: true}, nil)
}

func startWith(ctx context.Context, supervisor *proc.Supervisor, q Open, env []string) (*Client, error) {
	for retry := new(proc.Retry); ; {
		c, err := Start(supervisor, env...)
		if err != nil {
			return nil, err
		}
		if _, err = c.Call(ctx, Starting, q); err == nil {
			return c, nil
		}
		if c.Close(); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if !retry.Allow(true) { // a card may need a moment after a killed worker
			return nil, fmt.Errorf("cannot open %s: %s; `clgap doctor` shows which devices work",
				q.Device.Name, err.Error())
		}
	}
}

// Close kills the worker. It may be called more than once.
func (c *Client) Close() {
	c.process.Kill()
	for _, pipe := range c.pipes {
		_ = pipe.Close()
	}
}

// Call sends a request and waits for its reply. A worker that dies, or
// overruns the deadline of its current stage, is closed and gives a Fault.
func (c *Client) Call(ctx context.Context, stage Stage, q Request) (Reply, error) {
	defer context.AfterFunc(ctx, c.Close)()
	c.output.Take()
	stopWatch := c.enter(stage)
	err := c.send(q)
	var f frame
	for err == nil {
		f = frame{}
		if err = c.frames.Decode(&f); err != nil || f.Stage == nil || stopWatch() != "" {
			break
		}
		stage = *f.Stage
		stopWatch = c.enter(stage)
	}
	fault := f.Fault
	if excess := stopWatch(); excess != "" {
		c.Close()
		fault = device.Faultf(result.BuildFailed, "%s %s", stage.What, excess).Because(device.Machine)
	} else if err != nil {
		fault = c.postMortem(stage, err)
		proc.AwaitShutdown(ctx, c.process.Kill())
	}
	switch {
	case ctx.Err() != nil:
		return Reply{}, ctx.Err()
	case f.Error != "":
		return f.Reply, errors.New(f.Error)
	case fault == nil:
		return f.Reply, nil
	}
	if err := c.supervisor.CheckSpace(); err != nil {
		return Reply{}, err
	}
	return f.Reply, fault
}

func (c *Client) send(q Request) error {
	head, contents := split(q)
	err := c.requests.Encode(&head)
	for _, content := range contents {
		if err == nil && len(content) > 0 {
			_, err = c.pipes[0].Write(content)
		}
	}
	return err
}

// enter sets a stage's deadline, and starts the watch over its memory if it has one.
func (c *Client) enter(stage Stage) (stopWatch func() (excess string)) {
	for _, pipe := range c.pipes {
		_ = pipe.SetDeadline(time.Now().Add(stage.Limit)) // fails only on a closed pipe, as the next use will
	}
	if stage.Builds {
		return c.supervisor.Watch(c.process)
	}
	return func() string { return "" }
}

// goTraceback matches from where the Go runtime starts to describe its own state.
var goTraceback = regexp.MustCompile(`(?s)\n(PC=0x|goroutine \d|\[signal ).*`)

// postMortem closes a worker whose pipe gave err, and says what happened to it.
func (c *Client) postMortem(stage Stage, err error) *device.Fault {
	defer c.Close()
	if errors.Is(err, os.ErrDeadlineExceeded) {
		detail := fmt.Sprintf("%s took more than %v; %s", stage.What, stage.Limit, stage.Remedy)
		return &device.Fault{Status: result.Timeout, Detail: strings.TrimSuffix(detail, "; ")}
	}
	select {
	case <-c.process.Exited():
	case <-time.After(2 * time.Second):
	}
	state := c.process.Kill()
	f := &device.Fault{Status: result.Crashed, Diagnostic: goTraceback.ReplaceAllString(c.output.Take(), "")}
	f.Detail = strings.TrimSpace(fmt.Sprintf("the worker died (%v) during %s\n%s", state, stage.What, f.Diagnostic))
	if state.ExitCode() == 1 {
		f.Cause = device.ErrorExit
	}
	return f
}
