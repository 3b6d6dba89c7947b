// Package intercept runs an unchanged program with a small C library between it and OpenCL.
// The library (in shim/) counts launches and swaps kernels. It tells clgap of each build and of
// chosen launches, and an Observer then has it read memory, load a binary or run a kernel.
package intercept

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// An Observer decides what happens to a program's kernels. Its methods are called from many goroutines.
type Observer interface {
	// Meet comes before a kernel's first launch in each process and context. It may Load a winner.
	Meet(*Conversation, *Kernel)
	// See comes before each launch that the kernel's Tally asks for.
	See(*Conversation, *Launch)
}

// Streams are a program's standard input, output and error. Nil means none.
type Streams struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Options say how a program is run.
type Options struct {
	Streams
	// Observer is nil for a run without the interposer.
	Observer Observer
	// Timed asks for the device's time of each launch.
	Timed bool
}

// An Outcome is how a run ended.
type Outcome struct {
	// Exit is the program's exit code, or 128 and the number of the signal that ended it.
	Exit int
	Wall time.Duration
	// Kernels are those that were launched, in the order of their first launches.
	Kernels []*Kernel
}

// NoLaunch explains an outcome with no kernels.
const NoLaunch = "no launch of an OpenCL kernel was seen. See that the program has found a device, " +
	"and that it is neither statically linked nor started with an emptied environment."

// DeviceTime returns the time of all timed launches.
func (o *Outcome) DeviceTime() (total time.Duration) {
	for _, k := range o.Kernels {
		total += k.Tally.Time()
	}
	return total
}

// Run runs the program to its end. It passes on the signals that ask a process to end.
func (p *Program) Run(o Options) (*Outcome, error) {
	if o.Observer == nil {
		return p.execute(o.Streams, nil)
	}
	dir, err := p.Machine.Supervisor.TempDir()
	if err != nil {
		return nil, err
	}
	variables, err := p.install(dir, o.Timed)
	if err != nil {
		return nil, err
	}
	tallies, err := mapTallies(dir + "/tallies")
	if err != nil {
		return nil, err
	}
	defer tallies.close()
	listener, err := net.Listen("unix", dir+"/socket")
	if err != nil {
		return nil, err
	}
	s := &server{observer: o.Observer, builds: newBuilds(p.Machine), tallies: tallies, known: map[kernelKey]*Kernel{}}
	var serving sync.WaitGroup
	running, stop := context.WithCancel(context.Background())
	serving.Go(func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			serving.Go(func() {
				defer connection.Close()
				// A child process may outlive the program. It goes on as if clgap had never been there.
				defer context.AfterFunc(running, func() { _ = connection.Close() })()
				s.converse(newConversation(connection))
			})
		}
	})
	outcome, err := p.execute(o.Streams, variables)
	stop()
	err = errors.Join(err, listener.Close())
	serving.Wait()
	if err != nil {
		return nil, err
	}
	outcome.Kernels = s.launched()
	return outcome, nil
}

// execute runs the program in clgap's own process group, so that it has the terminal and its Ctrl-C.
func (p *Program) execute(s Streams, variables []string) (*Outcome, error) {
	cmd := exec.Command(p.args[0], p.args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = s.Stdin, s.Stdout, s.Stderr
	cmd.Env = append(os.Environ(), variables...)
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	defer close(signals)
	defer signal.Stop(signals)
	started := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", p.args[0], err)
	}
	go func() {
		for s := range signals { // it may have come to clgap alone
			time.AfterFunc(time.Second, func() { _ = cmd.Process.Signal(s) })
		}
	}()
	_ = cmd.Wait() // ProcessState says how it ended
	outcome := &Outcome{Exit: cmd.ProcessState.ExitCode(), Wall: time.Since(started)}
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		outcome.Exit = 128 + int(status.Signal())
	}
	return outcome, nil
}
