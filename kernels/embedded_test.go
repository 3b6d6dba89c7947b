package kernels

import (
	"bytes"
	"io/fs"
	"testing"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/spec"
)

func forEachEmbedded(t *testing.T, device spec.DeviceKind, check func(*testing.T, *spec.Case)) {
	suite, err := configs.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	cuda, err := configs.Choice{Language: "cuda"}.Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range append(suite.Spec.Kernels, cuda.Spec.Kernels...) {
		t.Run(k.Name+"/"+string(device), func(t *testing.T) {
			c, err := configs.Case(k, device, nil)
			if err != nil || c == nil {
				t.Fatalf("got case %v, error %v", c, err)
			}
			check(t, c)
		})
	}
}

func TestEmbeddedKernelsFitEveryDevice(t *testing.T) {
	for _, device := range []spec.DeviceKind{spec.CPU, spec.GPU, spec.Emulator} {
		forEachEmbedded(t, device, func(t *testing.T, c *spec.Case) {
			if _, err := fs.Stat(Sources(), c.Kernel.Sources[0]); err != nil {
				t.Error(err)
			}
			for _, b := range c.Buffers {
				if b.Size() > 128<<20 {
					t.Errorf("%s takes %d bytes", b.Name, b.Size())
				}
			}
			for _, step := range c.Steps {
				items := 1
				for _, n := range step.Local {
					items *= n
				}
				if items > 256 {
					t.Errorf("%s has work-groups of %d", step.Entry, items)
				}
			}
		})
	}
}

// A check that passes zeros, or a kernel that does nothing, proves nothing.
func TestEmbeddedChecksRefuseAnIdleKernel(t *testing.T) {
	forEachEmbedded(t, spec.Emulator, func(t *testing.T, c *spec.Case) {
		data, err := Prepare(c, 1)
		if err != nil {
			t.Fatal(err)
		}
		again, err := Prepare(c, 1)
		if err != nil {
			t.Fatal(err)
		}
		for i, d := range data {
			if !bytes.Equal(d.Initial, again[i].Initial) || !bytes.Equal(d.Want, again[i].Want) {
				t.Errorf("%s differs between two calls with one seed", d.Name)
			}
			untouched := make([]byte, d.Size())
			copy(untouched, d.Initial)
			if d.Access.IsOutput() && Compare(&d, untouched).Count == 0 {
				t.Errorf("%s passes without being written", d.Name)
			}
		}
	})
}
