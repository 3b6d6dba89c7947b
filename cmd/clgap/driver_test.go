package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/clgap/clgap/internal/testsupport/need"
)

// driverCommand returns the script command that hides every driver but the test
// driver (see runners/internal/testsupport/testdriver), which it builds in dir at its first use.
//
//	driver CARD  poses as that card, and sets $WRAP to the program that writes the legacy container
//	driver hip   poses as ROCm's HIP runtime instead
//
// The driver notes the calls on programs in $WORK/trace. It has no clock, so a run needs --check-only.
func driverCommand(dir string) func(*testscript.TestScript, []string) {
	library, server := filepath.Join(dir, "libtestdriver.so"), filepath.Join(dir, "testdriver")
	hip := filepath.Join(dir, "lib", "libamdhip64.so.6")
	build := sync.OnceValue(func() error {
		for _, command := range [][]string{
			{"go", "build", "-buildvcs=false", "-o", server, "../../runners/internal/testsupport/testdriver"},
			{"gcc", "-Wall", "-shared", "-fPIC", `-DSERVER="` + server + `"`, "-o", library, "testdata/driver/icd.c"},
			{"mkdir", filepath.Dir(hip)},
			{"gcc", "-Wall", "-shared", "-fPIC", `-DSERVER="` + server + `"`, "-o", hip, "testdata/driver/modules.c"},
		} {
			if out, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
				return fmt.Errorf("%s: %w\n%s", command, err, out)
			}
		}
		return nil
	})
	return func(ts *testscript.TestScript, args []string) {
		if len(args) != 1 {
			ts.Fatalf("usage: driver CARD")
		}
		t := ts.Value(testKey{}).(need.T)
		need.Program(t, "gcc")
		need.File(t, "opencl-c-headers", "/usr/include/CL/cl_icd.h")
		need.Toolchain(t, "rocm-device-libs")
		ts.Setenv("TESTDRIVER_COMGR", filepath.Join(need.Toolchain(t, "comgr"), "lib", "libamd_comgr.so.2"))
		ts.Setenv("TESTDRIVER_HEADER", need.File(t, "clang-19", "/usr/lib/llvm-19/lib/clang/*/include/opencl-c-base.h"))
		ts.Setenv("TESTDRIVER_CARD", args[0])
		ts.Setenv("TESTDRIVER_TRACE", ts.MkAbs("trace"))
		ts.Setenv("OCL_ICD_VENDORS", library)
		ts.Setenv("CUDA_VISIBLE_DEVICES", "-1")
		ts.Setenv("ROCR_VISIBLE_DEVICES", "-1")
		ts.Setenv("WRAP", server)
		if args[0] == "hip" {
			ts.Setenv("ROCM_PATH", dir)
		}
		ts.Check(build())
	}
}
