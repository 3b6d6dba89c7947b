package emulator_test

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/worker"
)

// RunOn builds the kernel with the compiler of a driver's first device, runs it
// there in a worker, and returns the content of Data[resultsBuffer].
func (k *generatedKernel) RunOn(ctx context.Context, supervisor *proc.Supervisor,
	driver device.Driver) ([]byte, error) {
	client, err := worker.Start(supervisor)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	stage := worker.Stage{What: "the generated kernel", Limit: 5 * time.Minute}
	call := func(q worker.Request) (reply worker.Reply) {
		if err == nil {
			if reply, err = client.Call(ctx, stage, q); err != nil {
				err = fmt.Errorf("%s: %w\n%s", driver.Library, err, reply.Log)
			}
		}
		return reply
	}
	devices := call(worker.List{Driver: driver}).Devices
	if len(devices) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("%s has no device", driver.Library))
	}
	call(worker.Open{Device: devices[0]})
	binary := call(worker.Compile{Dir: supervisor.Scratch(), Sources: []string{k.Source}}).Binary
	call(worker.SetData{Data: k.Data})
	call(worker.Load{Binary: device.Binary{Bytes: binary}, Steps: []spec.Step{k.Step}})
	answers := call(worker.Check{Limit: stage.Limit, CaptureReference: true}).Answers
	if err != nil {
		return nil, err
	}
	return answers[resultsBuffer], nil
}

func init() { worker.Serve() }
