package build

import (
	"context"
	"testing"

	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

func TestOnlyTheSourcesAndFlagsFailuresLast(t *testing.T) {
	for log, want := range map[string]bool{
		"k.cl:1:26: error: expected ')'":                                            true,
		"clang: error: unknown argument: '-x1'":                                     true,
		"clang (LLVM option parsing): Unknown command line argument '-no'.":         true,
		"clang: Unknown command line argument '-amdgpu-max-memory-clause=4'.":       true,
		"k.cl:1:10: fatal error: '/opt/a.h' file not found":                         false,
		"k.cl:1:10: error: cannot open file 'a.h': Permission denied":               false,
		"clang: error: unable to execute command: Resource temporarily unavailable": false,
		"": false,
	} {
		lastsAs := func(status result.Status) bool {
			return isPermanent(device.AsFault(Explain(device.Faultf(status, "clang failed"), log)))
		}
		if got := lastsAs(result.BuildFailed); got != want {
			t.Errorf("%q: got %t", log, got)
		}
		if lastsAs(result.Crashed) || lastsAs(result.Timeout) {
			t.Errorf("%q: a crash or a timeout isPermanent", log)
		}
	}
}

// failing is a compiler that finds an error in every source, and counts its builds.
type failing struct {
	Absent
	builds int
}

func (f *failing) Build(context.Context, Request) (Output, error) {
	f.builds++
	return Output{}, device.Faultf(result.BuildFailed, "k.cl:1:1: error: no").Because(device.BadSource)
}

func TestAnotherReleaseTriesAFailureAgain(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	defer func(was string) { release = was }(release)
	compiler := new(failing)
	for _, release = range []string{"v1.0.0", "v1.0.0", "v1.0.1"} {
		_, err := Cached(compiler, cache.Open("")).Build(t.Context(), Request{Source: new(source.Tree)})
		if device.AsFault(err) == nil {
			t.Fatal(err)
		}
	}
	if compiler.builds != 2 {
		t.Errorf("%d builds, want one for each release", compiler.builds)
	}
}
