package explain

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/need"
)

func TestIRIsCountedForTheKernelAndWhatItCalls(t *testing.T) {
	const source = `
__attribute__((noinline)) float root(float x) { return sqrt(x); }
kernel void first(global float *y) { y[0] = root(y[1]); }
kernel void second(global float *y) { y[0] = 1; barrier(CLK_GLOBAL_MEM_FENCE); y[1] = y[2] / y[3]; }`
	// clang 22 writes each kernel's body twice.
	for _, clang := range []string{"clang-15", "clang-22"} {
		cmd := exec.Command(need.Program(t, clang), "-x", "cl", "-target", "spir64",
			"-O3", "-S", "-emit-llvm", "-o", "-", "-")
		cmd.Stdin = strings.NewReader(source)
		module, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		for kernel, want := range map[string][2]string{
			"first": {"in first, llvm leaves these to the driver: sqrt (1)", "stores 1, branches 0, float divides 0"},
			"second": {"in second, llvm leaves these to the driver: barrier (1)",
				"stores 2, branches 0, float divides 1"},
			"renamed": {"in all 2 kernels of the source, llvm leaves these to the driver: barrier (1), sqrt (1)",
				"stores 3,"},
		} {
			c := &comparison{own: "llvm"}
			c.describeIR(string(module), kernel)
			if len(c.found) != 2 || c.found[0].Text != want[0] || !strings.Contains(c.found[1].Text, want[1]) {
				t.Errorf("%s, %s: got %v, want %q", clang, kernel, c.found, want)
			}
		}
	}
}
