package cuda

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners/internal/device"
)

// output runs a command, and returns what it prints.
func output(t *testing.T, stdin string, command ...string) []byte {
	t.Helper()
	var log bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &log
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &log)
	}
	return out
}

// Each function that the runtime binds must be one of the toolkit's header, in the version that the header selects.
func TestNamesAreThoseOfTheHeader(t *testing.T) {
	header := need.File(t, "cuda.h", filepath.Join(need.Toolchain(t, "cuda"), "targets/*/include/cuda.h"))
	declared := string(output(t, "", need.Program(t, "gcc"), "-E", header))
	for name := range new(driver).functions() {
		// CUDA 12.8 added a second version of this one, and kept the first.
		if !strings.Contains(strings.ReplaceAll(declared, "ElapsedTime_v2", "ElapsedTime"), " cu"+name+"(") {
			t.Errorf("cuda.h declares no cu%s", name)
		}
	}
}

const kernel = `extern "C" __attribute__((global)) void store(int *out, int value) {
  out[__builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x()] = value;
}`

// The test library takes AMD's code under CUDA's names. It fails if the stream is left waiting at the gate.
func TestLaunchesWaitAtTheGate(t *testing.T) {
	dir := t.TempDir()
	server, library, object := filepath.Join(dir, "server"), filepath.Join(dir, "libcuda.so.1"), filepath.Join(dir,
		"kernel.o")
	output(t, "", "go", "build", "-buildvcs=false", "-o", server, "../../testsupport/testdriver")
	output(t, "", need.Program(t, "gcc"), "-shared", "-fPIC", `-DSERVER="`+server+`"`, "-o", library,
		"../../../../cmd/clgap/testdata/driver/modules.c")
	output(t, kernel, need.Program(t, "clang-22"), "-x", "hip", "--cuda-device-only", "--offload-arch=gfx942", "-O1",
		"--no-gpu-bundle-output", "-nogpuinc", "-nogpulib", "-o", object, "-")
	t.Setenv("TESTDRIVER_TRACE", filepath.Join(dir, "trace"))
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	devices, err := list(device.Driver{Library: library}, false)
	must(err)
	if d := devices[0]; d.ComputeCapability != 90 || d.PCI != "0000:c1:00.0" || d.DriverVersion != "13.0" {
		t.Errorf("the device is %+v", d)
	}
	dev, err := open(devices[0])
	must(err)
	out, err := dev.Alloc(4*128, 256)
	must(err)
	code, err := os.ReadFile(object)
	must(err)
	program, _, err := dev.Load(device.Binary{Bytes: code})
	must(err)
	for _, value := range []byte{7, 8, 9} {
		stamps, err := program.Launch(&spec.Step{Entry: "store", Global: []int{128}, Local: []int{64}, Shared: 16,
			Args: []spec.Arg{{Kind: spec.BufferArg}, {Kind: spec.ScalarArg, Value: []byte{value, 0, 0, 0}}},
		}, []device.Buffer{out})
		must(err)
		got := make([]byte, 4*128)
		if must(out.Read(0, got)); !bytes.Equal(got, bytes.Repeat([]byte{value, 0, 0, 0}, 128)) ||
			stamps.End-stamps.Start != 128 {
			t.Errorf("the launch with %d took %d ns, and wrote %v", value, stamps.End-stamps.Start, got)
		}
	}
	trace, err := os.ReadFile(filepath.Join(dir, "trace"))
	must(err)
	const timed = "cuEventRecord 0\ncuLaunchKernel 0\ncuEventRecord 0\n"
	if want := "cuFuncSetAttribute 0\n" + timed + strings.Repeat("cuStreamWaitValue32 0\n"+timed,
		2); string(trace) != want {
		t.Errorf("the calls were\n%s\nwant\n%s", trace, want)
	}
}
