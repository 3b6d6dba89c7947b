// Package proc starts child processes so that none of them, nor any of their
// own children, outlives its deadline or the program.
package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// A Supervisor owns a scratch folder and the process groups started through it. Its
// reaper, a separate process, removes both when the program ends, even by kill -9.
type Supervisor struct {
	scratch  string
	budget   *budget
	reaper   *exec.Cmd
	lifeline io.Closer // closing it makes the reaper clean up
}

// NewSupervisor makes the scratch folder and starts the reaper.
func NewSupervisor() (*Supervisor, error) {
	budget, err := newBudget()
	if err != nil {
		return nil, err
	}
	tmp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(tmp, "clgap-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a scratch folder: %w; set TMPDIR to a writable folder", err)
	}
	s := &Supervisor{scratch: scratch, budget: budget, reaper: Self(reaperRole, scratch)}
	s.reaper.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if s.lifeline, err = s.reaper.StdinPipe(); err == nil {
		err = s.reaper.Start()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start a helper process: %w", err), os.Remove(scratch))
	}
	return s, nil
}

// Close kills what is still running and removes the scratch folder.
func (s *Supervisor) Close() error {
	_ = s.lifeline.Close()
	_ = s.reaper.Wait() // if someone killed it, the removal below does its work
	return os.RemoveAll(s.scratch)
}

// Scratch returns the folder for files that die with the run.
func (s *Supervisor) Scratch() string { return s.scratch }

// TempDir makes a new folder in the scratch folder.
func (s *Supervisor) TempDir() (string, error) { return os.MkdirTemp(s.scratch, "") }

// CheckSpace fails if the scratch folder's disk is full. A tool that fails for
// that reason says nothing about the variant it was given.
func (s *Supervisor) CheckSpace() error {
	const enough = 4 << 20
	f, err := os.CreateTemp(s.scratch, "probe")
	if err == nil {
		_, err = f.Write(make([]byte, enough))
		err = errors.Join(err, f.Close(), os.Remove(f.Name()))
	}
	if err != nil {
		return fmt.Errorf("no room for scratch files in %s: %w", filepath.Dir(s.scratch), err)
	}
	return nil
}

// A Process is a running child that leads a process group.
type Process struct {
	pid    int
	exited chan struct{}
	state  *os.ProcessState
}

// Start runs cmd in a process group of its own, out of reach of the terminal's
// Ctrl-C. When it exits, the rest of its group is killed.
func (s *Supervisor) Start(cmd *exec.Cmd) (*Process, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	cmd.Env = append(cmd.Environ(), mark(s.scratch))
	cmd.WaitDelay = outputGrace
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{pid: cmd.Process.Pid, exited: make(chan struct{})}
	offerToOOMKiller(p.pid)
	go func() {
		_ = cmd.Wait() // ProcessState says how it ended
		_ = syscall.Kill(-p.pid, syscall.SIGKILL)
		p.state = cmd.ProcessState
		close(p.exited)
	}()
	return p, nil
}

// Exited is closed once the process has ended and its output is collected.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Kill ends the process's group and returns how the process ended.
func (p *Process) Kill() *os.ProcessState {
	select {
	case <-p.exited:
	default:
		_ = syscall.Kill(-p.pid, syscall.SIGKILL)
		<-p.exited
	}
	return p.state
}
