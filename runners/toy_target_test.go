package runners_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/compiler/catalogue"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite"
	"github.com/clgap/clgap/suite/result"
)

// This file is all that it takes to add a target: "toy", whose binaries are x86 assembly
// text, and whose only figure is the number of its lines, reported as registers.
var _ = target.Register(target.Backend{
	Examples: []string{"toy"},
	Named: func(name string) (*device.Info, binfmt.Loader, error) {
		if name != "toy" {
			return nil, binfmt.Loader{}, nil
		}
		return &device.Info{}, binfmt.Loader{}, nil
	},
	ForDevice: func(dev *device.Info) *target.Target {
		if dev.Name != "toy" {
			return nil
		}
		return &target.Target{Name: "toy",
			Recipes: func(clang *llvm.Clang, _ *spec.CompilerTable) ([]llvm.Recipe, error) {
				return []llvm.Recipe{{
					Clang: clang, Format: "toy assembly", FileName: "kernel.toy",
					Target: []string{"-target", "x86_64-unknown-linux"}, Emit: []string{"-S"},
				}}, nil
			}}
	},
	Resources: func(e target.Evidence, _ string) *result.Resources {
		return &result.Resources{Registers: new(bytes.Count(e.Binary, []byte("\n")))}
	},
	Catalogue: catalogue.File{Name: "toy.toml", Text: []byte("[llvm.short]\nflags = '-DSHORT'\n")},
})

const toyTargetSuite = `
[kernel.k]
source = "k.cl"
global = [1]
args = [{ name = "y", buffer = "int", count = 64, access = "out" }]
`

const toyTargetKernel = `
kernel void k(volatile global int *y) {
#ifndef SHORT
    y[1] = 1; y[2] = 2; y[3] = 3;
#endif
    y[0] = 0;
}`

func TestATargetIsOneFile(t *testing.T) {
	need.Program(t, "clang-22")
	s, o := toySuite(t, toyTargetSuite, toyTargetKernel)
	o.Targets = []string{"toy"}
	run, err := suite.Search(t.Context(), s, o, suite.SearchOptions{Budget: 4})
	if err != nil {
		t.Fatal(err)
	}
	vendor, stock, tuned := run.Records[0], run.Records[1], run.Records[2]
	if vendor.Status != result.Unsupported || stock.Status != result.OK || tuned.Status != result.OK {
		t.Fatalf("got %+v", run.Records)
	}
	if saved := *stock.Build.Resources.Registers - *tuned.Build.Resources.Registers; saved < 3 ||
		!slices.Contains(tuned.Flags, "-DSHORT") {
		t.Errorf("the winner has the flags %q, and saves %d lines", tuned.Flags, saved)
	}
	if _, err := runners.Open(t.Context(), "", []string{"tyo"}); err == nil || !strings.Contains(err.Error(), "toy") {
		t.Errorf("the error for an unknown target does not offer this one: %v", err)
	}
}
