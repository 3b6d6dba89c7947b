package environment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/clgap/clgap/runners/internal/compiler"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime"
	"github.com/clgap/clgap/runners/internal/worker"
)

// discover asks each driver for its devices, in a worker of its own. It also
// returns what is wrong with the drivers that gave none.
func discover(
	ctx context.Context, m *compiler.Machine, drivers []device.Driver,
) (devices []*device.Info, problems []string, err error) {
	replies := make([]worker.Reply, len(drivers))
	failures := make([]error, len(drivers))
	var group errgroup.Group
	for i, driver := range drivers {
		group.Go(func() error {
			replies[i], failures[i] = list(ctx, m, worker.List{Driver: driver})
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	for i, driver := range drivers {
		found := replies[i].Devices
		if len(found) == 0 && !isAbsent(driver, failures[i]) {
			problem := "it has no device"
			if failures[i] != nil {
				problem = failures[i].Error()
			}
			problems = append(problems, fmt.Sprintf("%s (%s): %s", driver.Library, driver.Origin, problem))
		}
		for n := range found {
			// Two names of one driver bring in the same libraries.
			if !slices.ContainsFunc(devices, func(d *device.Info) bool {
				return d.Index == n && d.Name == found[n].Name && d.DriverVersion == found[n].DriverVersion &&
					slices.Equal(d.Libraries, found[n].Libraries)
			}) {
				devices = append(devices, &found[n])
			}
		}
	}
	return devices, problems, nil
}

// isAbsent reports whether a guessed driver failed only because it is not installed. The dynamic loader
// tells that in words alone, which name the driver itself and not a library that it needs.
func isAbsent(driver device.Driver, failure error) bool {
	return driver.Guessed && failure != nil && device.AsFault(failure) == nil &&
		strings.Contains(failure.Error(), driver.Library+": cannot open shared object file: No such file")
}

// list lists a driver's devices in a new worker, and tries a second worker if the first dies.
func list(ctx context.Context, m *compiler.Machine, q worker.List) (worker.Reply, error) {
	pool := worker.NewPool(1, func(context.Context) (*worker.Client, error) { return worker.Start(m.Supervisor) })
	defer pool.Close()
	return pool.Call(ctx, worker.Starting, q)
}

// usual returns the drivers of the runtimes that are searched by default, and the message for when they have no device.
func usual() (drivers []device.Driver, missing string) {
	for _, r := range runtime.All() {
		if r.Prefix == "" {
			drivers, missing = append(drivers, driversOf(r)...), cmp.Or(missing, r.Missing)
		}
	}
	return drivers, missing
}

func driversOf(r *runtime.Runtime) []device.Driver {
	drivers := r.Drivers()
	for i := range drivers {
		drivers[i].Runtime = r.Name
	}
	return drivers
}

// A NoDeviceError says that no driver gave a device.
type NoDeviceError struct{ error }

// Devices returns the devices in the order of their --device indexes,
// and what is wrong with the drivers that gave none.
func Devices(ctx context.Context, m *compiler.Machine) (devices []*device.Info, problems []string, err error) {
	drivers, missing := usual()
	if devices, problems, err = discover(ctx, m, drivers); err != nil {
		return nil, nil, err
	}
	if len(problems) > 0 {
		missing = "no OpenCL device was found: drivers are installed, but none works"
	}
	if !slices.ContainsFunc(devices, (*device.Info).IsAMDGPU) {
		problems = append(problems, amdProblems("/", drivers)...)
	}
	if len(devices) > 0 {
		return devices, problems, nil
	}
	return nil, nil, NoDeviceError{errors.New(strings.Join(slices.Insert(problems, 0, missing), "\n  "))}
}

// Requested returns the device that selector names among those that are used only on request, or else nil.
func Requested(ctx context.Context, m *compiler.Machine, selector string) (*device.Info, error) {
	selector = strings.ToLower(selector)
	prefix, rest, _ := strings.Cut(selector, ":")
	i := slices.IndexFunc(runtime.All(), func(r *runtime.Runtime) bool { return r.Prefix != "" && r.Prefix == prefix })
	if i < 0 {
		return nil, nil
	}
	r := runtime.All()[i]
	if r.Describe != nil {
		return r.Describe(selector)
	}
	info, _, err := among(ctx, m, r, rest)
	return info, err
}

// Of returns the devices of one runtime, and what is wrong with its drivers that gave none.
func Of(ctx context.Context, m *compiler.Machine, r *runtime.Runtime) ([]*device.Info, []string, error) {
	return discover(ctx, m, driversOf(r))
}

// among returns the one of a runtime's devices that selector means.
func among(
	ctx context.Context, m *compiler.Machine, r *runtime.Runtime, selector string,
) (*device.Info, []string, error) {
	devices, problems, err := Of(ctx, m, r)
	if err != nil || len(devices) == 0 {
		return nil, nil, cmp.Or(err, errors.New(strings.Join(append(problems, r.Missing), "\n  ")))
	}
	i, warnings, err := Pick(devices, problems, selector)
	if err != nil {
		return nil, nil, err
	}
	return devices[i], warnings, nil
}
