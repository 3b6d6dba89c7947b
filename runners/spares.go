package runners

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// settle chooses among a variant's ready-made binaries, where their content
// left several: the first that passes a checked launch stays.
func (d *Device) settle(ctx context.Context, v *Variant) error {
	if !v.ok() || len(v.built.Alternatives) == 0 {
		return nil
	}
	candidates := append([]build.Output{v.built}, v.built.Alternatives...)
	candidates[0].Alternatives = nil
	failure := device.Fault{Status: result.LoadFailed}
	var reasons []string
	for _, candidate := range candidates {
		if err := v.adopt(ctx, candidate); err != nil {
			return err
		}
		v.Preload(ctx)
		_, err := d.session.check(ctx, v, false)
		d.session.release(ctx, v)
		f := device.AsFault(err)
		if f == nil {
			v.Note = "of the files that suit the device, " + filepath.Base(candidate.Origin) + " is used"
			for _, reason := range reasons {
				v.Note += "; passed over " + reason
			}
			return err
		}
		reasons = append(reasons, fmt.Sprintf("%s (%s): %s", filepath.Base(candidate.Origin), f.Status, firstLine(f)))
		if f.Status != result.LoadFailed && failure.Status != result.Wrong {
			failure.Status = f.Status
		}
	}
	failure.Detail = "no file passes a checked launch\n" + strings.Join(reasons, "\n")
	return v.blame(&failure)
}
