package compiler

import (
	"context"
	"errors"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/device"
)

func init() {
	kinds[spec.Vendor] = kind{find: findVendor}
	kinds[spec.NVCC] = kind{find: findOutsideDriver}
}

// findOutsideDriver returns a vendor's compiler for CUDA or HIP. If it is missing, its records say so.
func findOutsideDriver(ctx context.Context, d *Destination, table *spec.CompilerTable) (build.Builder, error) {
	t := d.tryOutsideDriver(ctx, table)
	if device.AsFault(t.Err) != nil {
		return build.Absent(t.Reason() + ". " + d.Target.Install), nil
	}
	return t.Tools, t.Err
}

func (d *Destination) tryOutsideDriver(ctx context.Context, table *spec.CompilerTable) Trial {
	tools, err := d.Target.Vendors[table.Kind](ctx, d.machine.Supervisor, table)
	if err != nil {
		return Trial{Name: "the vendor's compiler", Err: err}
	}
	if pool, ok := tools.(interface{ Close() }); ok {
		d.pools = append(d.pools, pool)
	}
	return Trial{tools.Info().Version + ", " + tools.Info().Path, tools, d.tryCanary(ctx, table, tools)}
}

// findVendor returns the driver's compiler or, without a driver, its offline equivalent (comgr for
// AMD). If that is missing too, the run goes on, and the vendor's records say why they are empty.
func findVendor(ctx context.Context, d *Destination, table *spec.CompilerTable) (build.Builder, error) {
	if d.hasDriver() {
		return d.online, nil
	} else if d.Target.Vendors != nil {
		return findOutsideDriver(ctx, d, table)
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

// TryVendor tests the vendor's compiler with the canary. If there are several
// offline equivalents, it returns the first that passes, or else the last.
func (d *Destination) TryVendor(ctx context.Context) Trial {
	table := &spec.CompilerTable{Kind: spec.Vendor}
	if d.Target.Vendors != nil {
		return d.tryOutsideDriver(ctx, table)
	}
	standIn, ok := kinds[d.Target.OfflineVendor]
	if d.hasDriver() || !ok {
		return Trial{Name: "the driver's own compiler", Err: d.tryCanary(ctx, table, d.online)}
	}
	t := Trial{Name: string(d.Target.OfflineVendor), Err: errors.New(standIn.install)}
	for t = range d.Trials(ctx, d.Target.OfflineVendor) {
		if t.Err == nil {
			break
		}
	}
	return t
}
