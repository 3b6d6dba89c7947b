package bench

import (
	"testing"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime/emulator"
	"github.com/clgap/clgap/suite/result"
)

// A hostKernel is a program that the host plays, on the buffers x, y and z.
type hostKernel func(buffers []device.Buffer) error

func (k hostKernel) Launch(_ *spec.Step, buffers []device.Buffer) (device.Stamps, error) {
	return device.Stamps{}, k(buffers)
}

func (hostKernel) Free() {}

// sum sets z to x + y, and then y to z.
func sum(buffers []device.Buffer) error {
	x, y := []byte{0}, []byte{0}
	_, _ = buffers[0].Read(0, x), buffers[1].Read(0, y) // both lie within their buffers
	_ = buffers[1].Write(0, []byte{x[0] + y[0]})
	return buffers[2].Write(0, []byte{x[0] + y[0]})
}

func TestNoDamageReachesTheNextCheck(t *testing.T) {
	dev, err := emulator.Open("gfx942")
	if err != nil {
		t.Fatal(err)
	}
	uchar, _ := spec.ParseType("uchar")
	b, err := New(dev, []spec.Data{
		{Name: "x", Type: uchar, Count: 1, Access: spec.In, Initial: []byte{1}},
		{Name: "y", Type: uchar, Count: 1, Access: spec.InOut, Initial: []byte{2}, Want: []byte{3}},
		{Name: "z", Type: uchar, Count: 1, Access: spec.Out, Want: []byte{3}},
	})
	if err != nil {
		t.Fatal(err)
	}
	for place, offset := range map[string]int{"an input": 0, "a guard zone": 1} {
		damage := func(buffers []device.Buffer) error { return buffers[0].Write(offset, []byte{9}) }
		for when, harm := range map[string]func() error{
			"in a check": func() error { _, err := b.Check(damage); return err },
			"in a launch that fails": func() error {
				_, err := b.Check(func(buffers []device.Buffer) error {
					return device.Faultf(result.LaunchFailed, "%v", damage(buffers))
				})
				return err
			},
			"while timed": func() error { // which fails for want of stamps
				_, err := b.Time(hostKernel(damage), []spec.Step{{}}, false, func(*spec.Step) {})
				return err
			},
		} {
			for range 2 { // the second finds the inputs in place
				if _, err := b.Check(sum); err != nil {
					t.Fatalf("before a write to %s %s: %v", place, when, err)
				}
			}
			if err := harm(); device.AsFault(err) == nil {
				t.Fatalf("a write to %s %s gave %v", place, when, err)
			}
			if _, err := b.Check(sum); err != nil {
				t.Fatalf("after a write to %s %s: %v", place, when, err)
			}
		}
	}
}
