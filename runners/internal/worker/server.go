// Package worker keeps drivers out of the main process. A worker is this
// executable started again; it serves requests over two pipes, and whatever
// goes wrong in it ends with it.
package worker

import (
	"bufio"
	"encoding/gob"
	"os"
	"syscall"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/measure/bench"
	"github.com/clgap/clgap/runners/internal/proc"
)

const role = "worker"

// The pipes' descriptors. Standard output belongs to the driver and to printf.
const (
	requestFD = 3
	frameFD   = 4
)

// A frame is a message from a worker: a new stage, or the end of a request.
type frame struct {
	Stage *Stage
	Reply Reply
	Fault *device.Fault
	Error string
}

type server struct {
	input  *bufio.Reader
	frames *gob.Encoder
	home   string
	dev    device.Handle
	bench  *bench.Bench
	slots  map[int]slot
}

type slot struct {
	program device.Program
	steps   []spec.Step
}

// Serve never returns in a process that was started as a worker, and does nothing in any other.
// Call it from an init function of the package that imports the runtimes.
func Serve() {
	proc.Serve(role, serve)
	serves = true
}

// serves says that Serve has been called. Without that, a worker would run the
// program's main function again, and start workers of its own without end.
var serves bool

func serve() {
	syscall.CloseOnExec(requestFD)
	syscall.CloseOnExec(frameFD)
	_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{}) // crashes are routine here
	input := bufio.NewReader(os.NewFile(requestFD, "requests"))
	requests := gob.NewDecoder(input) // which reads no further than its message
	s := &server{input: input, frames: gob.NewEncoder(os.NewFile(frameFD, "frames")), slots: map[int]slot{}}
	s.home, _ = os.Getwd()
	for {
		var q Request
		if requests.Decode(&q) != nil {
			return
		}
		var f frame
		if err := q.serve(s, &f.Reply); err != nil {
			if f.Fault = device.AsFault(err); f.Fault == nil {
				f.Error = err.Error()
			}
		}
		f.Reply.Log = proc.Clip(f.Reply.Log)
		if s.frames.Encode(f) != nil {
			return
		}
	}
}

// announce tells the client what the worker does next, and for how long it may.
func (s *server) announce(stage Stage) { _ = s.frames.Encode(frame{Stage: &stage}) }
