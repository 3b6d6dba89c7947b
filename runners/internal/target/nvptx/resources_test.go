package nvptx

import (
	"os/exec"
	"reflect"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/suite/result"
)

func TestResources(t *testing.T) {
	text, err := exec.Command(need.Program(t, "clang-22"), "-target", triple, "-march=sm_90", "--cuda-feature=+ptx80",
		"-O2", "-g", "-x", "cl", "-S", "-o", "-", "../testdata/callers.cl").Output()
	if err != nil {
		t.Fatal(err)
	}
	r := resources(text, "", "calls")
	if !reflect.DeepEqual(r, &result.Resources{Instructions: r.Instructions}) {
		t.Errorf("without the assembler's log there is %+v", r)
	}
	mix := r.Instructions.ByMnemonic
	if mix["rcp.rn.f32"] != 1 || mix["sqrt.rn.f32"] != 0 || mix["ret"] != mix["call.uni"] {
		t.Errorf("calls has %v", mix)
	}
	r = resources(text, "Compiling entry function 'alone' for 'sm_90'\nUsed 12 registers", "alone")
	if c := r.Instructions.ByClass; *r.Registers != 12 || c[result.GlobalMemory] != 2 || c[result.LocalMemory] != 2 {
		t.Errorf("alone has %d registers and %v", *r.Registers, c)
	}
	if r := resources(text, "", "absent"); r != nil {
		t.Errorf("a kernel that is not there has %+v", r)
	}
}

func TestItFallsBackToAProcessorThatClangKnows(t *testing.T) {
	r, err := processor{120}.recipe(&llvm.Clang{Major: 19})
	if err != nil || r.Format != "PTX 7.8 for sm_90" {
		t.Errorf("got %q, %v", r.Format, err)
	}
}

func FuzzResources(f *testing.F) {
	f.Add([]byte(".entry calls() { L: @!%p call (r), f, (a); { ret; } }"), "")
	f.Fuzz(func(t *testing.T, text []byte, log string) {
		if r := resources(text, log, "calls"); r != nil && r.Instructions != nil && r.Instructions.Total > len(text) {
			t.Errorf("got %+v", r.Instructions)
		}
	})
}
