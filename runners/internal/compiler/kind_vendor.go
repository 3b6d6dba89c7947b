package compiler

import (
	"context"
	"errors"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/device"
)

var _ = register(spec.Vendor, kind{find: findVendor})

// findVendor returns the driver's compiler or, where there is no driver, the compiler that
// stands for it. If that is missing, the run goes on, and the vendor's rows say why they are empty.
func findVendor(ctx context.Context, d *Destination, table *spec.CompilerTable) (build.Builder, error) {
	if d.hasDriver() {
		return d.online, nil
	}
	standIn, ok := kinds[d.Target.OfflineVendor]
	if !ok {
		return build.Absent("the vendor's compiler for " + d.Info.Name +
			" is inside its driver; use `clgap run` on the device"), nil
	}
	tools, err := standIn.find(ctx, d, table)
	if device.AsFault(err) != nil {
		return build.Absent(err.Error()), nil
	}
	return tools, err
}

// TryVendor puts the vendor's compiler to the canary. Of several that could stand
// for it, it returns the first that passes, or else the last.
func (d *Destination) TryVendor(ctx context.Context) Trial {
	standIn, ok := kinds[d.Target.OfflineVendor]
	if d.hasDriver() || !ok {
		return Trial{Name: "the driver's own compiler", Err: d.tryCanary(ctx, d.online)}
	}
	t := Trial{Name: string(d.Target.OfflineVendor), Err: errors.New(standIn.install)}
	for t = range d.Trials(ctx, d.Target.OfflineVendor) {
		if t.Err == nil {
			break
		}
	}
	return t
}
