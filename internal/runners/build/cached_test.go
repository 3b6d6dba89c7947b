package build

import (
	"testing"

	"github.com/clgap/clgap/internal/runners/device"
	"github.com/clgap/clgap/suite/result"
)

func TestOnlyTheSourcesAndFlagsFailuresLast(t *testing.T) {
	for detail, want := range map[string]bool{
		"k.cl:1:26: error: expected ')'\nclang failed (exit status 1)":              true,
		"clang: error: unknown argument: '-x1'":                                     true,
		"clang (LLVM option parsing): Unknown command line argument '-no'.":         true,
		"f is undefined. No source file defines it.":                                true,
		"k.cl:1:10: fatal error: '/opt/a.h' file not found":                         false,
		"k.cl:1:10: error: cannot open file 'a.h': Permission denied":               false,
		"clang: error: unable to execute command: Resource temporarily unavailable": false,
		"clang took more than 4096 MiB of memory":                                   false,
		"clBuildProgram: CL_OUT_OF_HOST_MEMORY":                                     false,
	} {
		if got := lasts(device.Faultf(result.BuildFailed, "%s", detail)); got != want {
			t.Errorf("%q: got %t", detail, got)
		}
		if lasts(device.Faultf(result.Crashed, "%s", detail)) || lasts(device.Faultf(result.Timeout, "%s", detail)) {
			t.Errorf("%q: a crash or a timeout lasts", detail)
		}
	}
}
