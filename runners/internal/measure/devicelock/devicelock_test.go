package devicelock

import (
	"context"
	"errors"
	"testing"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
)

func TestKey(t *testing.T) {
	for _, c := range []struct {
		a, b device.Info
		same bool
	}{
		{device.Info{Kind: spec.CPU, Name: "a"}, device.Info{Kind: spec.CPU, Name: "b", UUID: "1"}, true},
		{device.Info{Name: "gfx1100", PCI: "0000:03:00.0"},
			device.Info{Name: "Radeon", PCI: "0000:03:00.0", UUID: "1"}, true},
		{device.Info{PCI: "0000:03:00.0"}, device.Info{PCI: "0000:04:00.0"}, false},
		{device.Info{ComputeCapability: 90, PCI: "p", UUID: "1"},
			device.Info{ComputeCapability: 90, PCI: "p", UUID: "2"}, false},
		{device.Info{Name: "a"}, device.Info{Name: "a", Index: 1}, false},
	} {
		if a, b := key(&c.a), key(&c.b); (a == b) != c.same {
			t.Errorf("%+v has the key %s, and %+v has %s", c.a, a, c.b, b)
		}
	}
}

func TestAWaitingTimingGoesBeforeNewChecks(t *testing.T) {
	t.Setenv(Variable, t.TempDir())
	cpu := &device.Info{Kind: spec.CPU}
	// try gives up as soon as it is told that it waits.
	try := func(alone bool) (func(), error) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		return Take(ctx, cpu, alone, func(string) { cancel() })
	}
	first, err := try(false)
	if err != nil {
		t.Fatal(err)
	}
	second, err := try(false)
	if err != nil {
		t.Fatalf("two checks cannot share the device: %v", err)
	}
	second()

	waits, held := make(chan string), make(chan func())
	go func() {
		release, _ := Take(t.Context(), cpu, true, func(path string) { waits <- path })
		held <- release
	}()
	select {
	case <-waits:
	case <-held:
		t.Fatal("a timing began during a check")
	}
	if _, err := try(false); !errors.Is(err, context.Canceled) {
		t.Fatalf("a check behind a waiting timing gave %v", err)
	}
	first()
	release := <-held
	if _, err := try(true); !errors.Is(err, context.Canceled) {
		t.Fatalf("a second timing gave %v", err)
	}
	release()
	if release, err = try(true); err != nil {
		t.Fatalf("a free device gave %v", err)
	}
	release()
}
