package emulator_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime/emulator"
)

// A build is one way to compile OpenCL C. Without -nogpulib among its flags, it links the ROCm device libraries.
type build struct{ processor, clang, flags string }

func (b build) String() string {
	return b.processor + "-" + b.clang + strings.ReplaceAll(b.flags, " ", "")
}

func (b build) object(t *testing.T, source string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kernel.co")
	args := []string{"-target", "amdgcn-amd-amdhsa", "-mcpu=" + b.processor, "-mcode-object-version=5",
		"-cl-std=CL1.2", "-w", "-o", path}
	if !strings.Contains(b.flags, "-nogpulib") {
		library := filepath.Join(need.Toolchain(t, "rocm-device-libs"), "lib", "amdgcn", "bitcode")
		if b.clang == "clang-15" { // it can read only Debian's
			library = need.File(t, "Debian's ROCm device libraries", "/usr/lib/*/amdgcn/bitcode")
		}
		args = append(args, "--rocm-device-lib-path="+library)
		if b.clang == "clang-22" { // it does not link these two switches, which the library reads
			for _, file := range []string{"oclc_daz_opt_off.bc", "oclc_correctly_rounded_sqrt_off.bc"} {
				args = append(args, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", filepath.Join(library, file))
			}
		}
	}
	args = append(append(args, strings.Fields(b.flags)...), "-x", "cl", "-")
	command := exec.CommandContext(t.Context(), need.Program(t, b.clang), args...)
	command.Stdin = strings.NewReader(source)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", b, err, out)
	}
	object, err := os.ReadFile(path)
	must(t, err)
	return object
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A loaded is a program on its device.
type loaded struct {
	device.Handle
	device.Program
}

func (b build) load(t *testing.T, source string) loaded {
	t.Helper()
	dev, err := emulator.Open(b.processor)
	must(t, err)
	program, _, err := dev.Load(device.Binary{Bytes: b.object(t, source)})
	must(t, err)
	return loaded{dev, program}
}

// run launches a step with slices as its first arguments, and reads them back.
func (l loaded) run(t *testing.T, step spec.Step, slices ...any) error {
	t.Helper()
	var buffers []device.Buffer
	var args []spec.Arg
	for i, slice := range slices {
		bytes, err := binary.Append(nil, binary.LittleEndian, slice)
		must(t, err)
		buffer, err := l.Alloc(len(bytes), 0)
		must(t, err)
		defer buffer.Free()
		must(t, buffer.Write(0, bytes))
		buffers, args = append(buffers, buffer), append(args, spec.Arg{Kind: spec.BufferArg, Buffer: i})
	}
	step.Args = append(args, step.Args...)
	if _, err := l.Launch(&step, buffers); err != nil {
		return fmt.Errorf("launch: %w", err)
	}
	for i, slice := range slices {
		bytes := make([]byte, binary.Size(slice))
		must(t, buffers[i].Read(0, bytes))
		_, err := binary.Decode(bytes, binary.LittleEndian, slice)
		must(t, err)
	}
	return nil
}

func eachBuild(t *testing.T, builds []build, test func(*testing.T, build)) {
	for _, b := range builds {
		t.Run(b.String(), func(t *testing.T) {
			t.Parallel()
			test(t, b)
		})
	}
}
