package target_test

import (
	"testing"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

func TestAMissingBuiltinIsUnsupportedAndAMistakeIsNot(t *testing.T) {
	for diagnostic, want := range map[string]result.Status{
		"ptxas fatal : Unresolved extern function 'sub_group_reduce_add'":     result.Unsupported,
		"ptxas fatal : Unresolved extern function 'my_helper'":                result.BuildFailed,
		"k.cl:1:2: error: use of undeclared identifier 'work_group_all'":      result.Unsupported,
		"k.cl:1:2: error: use of undeclared identifier 'work_group_smallest'": result.BuildFailed,
	} {
		fault := &device.Fault{Diagnostic: diagnostic}
		fault.Status = result.BuildFailed
		if target.MarkUnsupported(&device.Info{}, "CL3.0", fault); fault.Status != want {
			t.Errorf("%s is %s, want %s", diagnostic, fault.Status, want)
		}
	}
}
