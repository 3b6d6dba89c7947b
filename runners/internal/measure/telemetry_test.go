package measure

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/measure/sampling"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/worker"
)

// annotated returns an outcome on an NVIDIA card whose NVML is built from source.
func annotated(t *testing.T, source string) sampling.Outcome {
	dir := t.TempDir()
	cc := exec.Command(need.Program(t, "cc"), "-shared", "-fPIC", "-o", filepath.Join(dir, "libnvidia-ml.so.1"), source)
	if out, err := cc.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Setenv("LD_LIBRARY_PATH", dir)
	t.Setenv("XDG_CACHE_HOME", dir)
	supervisor, err := proc.NewSupervisor()
	if err != nil {
		t.Fatal(err)
	}
	defer supervisor.Close()
	e := NewExecutor(supervisor, &device.Info{Kind: spec.GPU, ComputeCapability: 90, UUID: "busy"})
	defer e.Close()
	outcomes := make([]sampling.Outcome, 2)
	e.annotate(t.Context(), outcomes, nil)
	return outcomes[1]
}

func TestConditionsComeFromAWorker(t *testing.T) {
	o := annotated(t, "sensors/testdata/nvml.c")
	if c := o.Timing.Conditions; c == nil || c.ClockMHz != 1980 || len(o.Warnings) != 1 {
		t.Errorf("got %+v with the warnings %q", c, o.Warnings)
	}
}

func TestALibraryThatCrashesCostsOnlyTheConditions(t *testing.T) {
	source := filepath.Join(t.TempDir(), "crash.c")
	if err := os.WriteFile(source, []byte("int nvmlInit_v2(void) { __builtin_trap(); }\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if o := annotated(t, source); o.Timing.Conditions != nil || len(o.Warnings) > 0 {
		t.Errorf("got %+v", o)
	}
}

func init() { worker.Serve() }
