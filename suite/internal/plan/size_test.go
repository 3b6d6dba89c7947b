package plan

import (
	"slices"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

func TestBudgetOfAPlan(t *testing.T) {
	compilers := []*spec.CompilerTable{{Name: "vendor", Kind: spec.Vendor}}
	number := func(n int) *spec.Expression { return &spec.Expression{Literal: int64(n)} }
	plan := func(template *spec.Template, values int, target string) error {
		k := &spec.Kernel{Name: "k", Params: []spec.Param{{Name: "P", Values: make([]any, values)}}, Template: template}
		_, err := Make([]*spec.Kernel{k}, compilers, spec.GPU, []string{target})
		return err
	}
	uchar, _ := spec.ParseType("uchar")
	sixteenth := &spec.ArgTemplate{Arg: spec.Arg{Kind: spec.BufferArg},
		Data: &spec.BufferTemplate{Buffer: spec.Buffer{Type: uchar, Count: int(limit.Memory() / 16)}}}
	sixteenth.Type = uchar
	large := &spec.Template{Args: slices.Repeat([]*spec.ArgTemplate{sixteenth}, 8), Steps: []*spec.StepTemplate{{}}}
	err := plan(large, 1, "")
	if err == nil || !strings.Contains(err.Error(), "this machine has "+limit.Memory().String()) {
		t.Errorf("a run with buffers of half the memory: %v", err)
	}
	if err := plan(large, 1, "gfx942"); err != nil {
		t.Errorf("a build allocates no buffer, and yet: %v", err)
	}
	long := &spec.Template{Steps: []*spec.StepTemplate{{Repeat: number(limit.Launches)}}}
	if err := plan(long, 11, ""); err == nil || !strings.Contains(err.Error(), "over 1000000 launches") {
		t.Errorf("too many launches: %v", err)
	}
}
