package plan

import (
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

func TestBudgetOfAPlan(t *testing.T) {
	compilers := []*spec.CompilerTable{{Name: "vendor", Kind: spec.Vendor}}
	plan := func(c spec.Case, values int, target string) error {
		k := &spec.Kernel{Name: "k", Params: []spec.Param{{Name: "P", Values: make([]any, values)}}}
		c.Kernel, k.Bind = k, func(spec.DeviceKind, []any) (*spec.Case, error) { return &c, nil }
		_, err := Make([]*spec.Kernel{k}, compilers, spec.GPU, []string{target})
		return err
	}
	large := spec.Case{Buffers: []spec.Buffer{{Type: spec.Type{Size: 1}, Count: int(limit.Memory() / 2)}}}
	if err := plan(large, 1, ""); err == nil || !strings.Contains(err.Error(), "this machine has "+limit.Memory().String()) {
		t.Errorf("a run with buffers of half the memory: %v", err)
	}
	if err := plan(large, 1, "gfx942"); err != nil {
		t.Errorf("a build allocates no buffer, and yet: %v", err)
	}
	long := spec.Case{Steps: make([]spec.Step, limit.Launches)}
	if err := plan(long, 11, ""); err == nil || !strings.Contains(err.Error(), "over 1000000 launches") {
		t.Errorf("too many launches: %v", err)
	}
}
