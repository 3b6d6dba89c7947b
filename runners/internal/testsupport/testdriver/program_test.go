package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/target"
	_ "github.com/clgap/clgap/runners/internal/target/amdgpu"
)

// The check before a load keeps most bad binaries from ever reaching the driver
// in a script, so this is where the two are compared.
func TestTheCheckBeforeALoadAgreesWithTheDriver(t *testing.T) {
	clang := need.Program(t, "clang-22")
	cards := []string{"gfx803", "gfx90a:sramecc+:xnack-", "gfx90a:sramecc-:xnack+"}
	for flags, want := range map[string]string{ // which cards take it
		"-mcpu=gfx803":                         "y--",
		"-mcpu=gfx803 -c":                      "---",
		"-mcpu=gfx803 -mcode-object-version=4": "y--",
		"-mcpu=gfx803 -mcode-object-version=6": "---",
		"-mcpu=gfx90a":                         "-yy",
		"-mcpu=gfx90a:xnack+":                  "--y",
		"-mcpu=gfx90a:sramecc+":                "-y-",
		"-mcpu=gfx90a:sramecc+:xnack+":         "---",
		"-mcpu=gfx942 -mcode-object-version=4": "---",
	} {
		const common = "-target amdgcn-amd-amdhsa -nogpulib -mcode-object-version=5 -x cl - -o - "
		cmd := exec.Command(clang, strings.Fields(common+flags)...)
		cmd.Stdin = strings.NewReader("kernel void k(global int *y) { *y = 1; }")
		object, err := cmd.Output()
		if err != nil {
			t.Fatal(flags, err)
		}
		found, err := binfmt.Identify(object)
		if err != nil || !accepts(object) || accepts(object[4:]) {
			t.Fatalf("%s: clCreateProgramWithBinary must take any ELF file and nothing else: %v", flags, err)
		}
		for i, card := range cards {
			_, log := readKernels(object, card)
			predicted := found.CheckLoad(target.LoaderFor(&device.Info{Name: card,
				Platform: "AMD Accelerated Parallel Processing", DriverVersion: "3614.0 (HSA1.1,LC)"}))
			if takes := want[i] == 'y'; takes != (log == "") || takes != (predicted == binfmt.LoadCheck{}) {
				t.Errorf("%s on %s: the driver says %q, the check %+v", flags, card, log, predicted)
			}
		}
	}
}
