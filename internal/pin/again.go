package pin

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// Suite returns the path of a run's suite, or "" for the embedded one.
func Suite(run *result.Run) string {
	if run.Suite == "" || filepath.IsAbs(run.Suite) {
		return run.Suite
	}
	return filepath.Join(run.WorkDir, run.Suite)
}

// Device returns the value of --device that finds a run's device again, for a record's language.
func Device(d result.Device, language string) string {
	switch {
	case d.Kind != string(spec.Emulator):
		return wording.Join(":", language, cmp.Or(d.Board, d.Name))
	case strings.HasPrefix(d.Name, "gfx"):
		return "emu:" + d.Name
	}
	return "oclgrind"
}

// AtParams returns a kernel with one value for each of its params.
func AtParams(whole *spec.Kernel, params map[string]any) (*spec.Kernel, error) {
	k := *whole
	k.Params = nil
	for _, p := range whole.Params {
		i := slices.IndexFunc(p.Values, func(v any) bool { return digest.Of(v) == digest.Of(params[p.Name]) })
		if i < 0 {
			return nil, fmt.Errorf("the suite's param %s no longer has the recorded value", p.Name)
		}
		k.Params = append(k.Params, spec.Param{Name: p.Name, Values: p.Values[i : i+1]})
	}
	return &k, nil
}
