package runners

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime/emulator"
	"github.com/clgap/clgap/runners/internal/runtime/oclgrind"
	"github.com/clgap/clgap/runners/internal/runtime/opencl"
	"github.com/clgap/clgap/runners/internal/worker"
)

// discover asks each driver for its devices, in a worker of its own. It also
// returns what is wrong with the drivers that gave none.
func (m *machine) discover(ctx context.Context, drivers []device.Driver) (devices []*device.Info, problems []string, err error) {
	replies := make([]worker.Reply, len(drivers))
	failures := make([]error, len(drivers))
	var group errgroup.Group
	for i, driver := range drivers {
		group.Go(func() error {
			replies[i], failures[i] = m.list(ctx, worker.List{Driver: driver})
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	for i, driver := range drivers {
		found := replies[i].Devices
		if len(found) == 0 && (!driver.Guessed || device.AsFault(failures[i]) != nil) {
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

// list asks a worker of its own, and a second if the first dies.
func (m *machine) list(ctx context.Context, q worker.List) (worker.Reply, error) {
	pool := worker.NewPool(1, func(context.Context) (*worker.Client, error) { return worker.Start(m.supervisor) })
	defer pool.Close()
	return pool.Call(ctx, worker.Starting, q)
}

func (m *machine) choose(ctx context.Context, selector string) (*device.Info, error) {
	if info, err := m.chooseChecker(ctx, selector); info != nil || err != nil {
		return info, err
	}
	devices, problems, err := m.discover(ctx, opencl.Drivers())
	if err != nil {
		return nil, err
	}
	if len(devices) == 0 {
		return nil, noDevice(problems)
	}
	i, err := pick(devices, selector)
	if err != nil {
		return nil, err
	}
	return devices[i], nil
}

const emulated = "emu:"

// checkers returns the selectors of the devices that check and never time.
func checkers() []string {
	var selectors []string
	for _, processor := range emulator.Processors() {
		selectors = append(selectors, emulated+processor)
	}
	if len(oclgrind.Drivers()) > 0 {
		selectors = append(selectors, "oclgrind")
	}
	return selectors
}

// chooseChecker returns nil if selector asks for neither the emulator nor Oclgrind.
func (m *machine) chooseChecker(ctx context.Context, selector string) (*device.Info, error) {
	selector = strings.ToLower(selector)
	if processor, ok := strings.CutPrefix(selector+":", emulated); ok {
		if processor = strings.TrimSuffix(processor, ":"); !slices.Contains(emulator.Processors(), processor) {
			return nil, fmt.Errorf("--device %s: the emulator has %s; other processors can be built for, with `clgap build --target`",
				selector, emulated+strings.Join(emulator.Processors(), " and "+emulated))
		}
		return new(emulator.Describe(processor)), nil
	}
	if selector != "oclgrind" {
		return nil, nil
	}
	devices, problems, err := m.discover(ctx, oclgrind.Drivers())
	if err == nil && len(devices) == 0 {
		err = errors.New(strings.Join(append(problems, "no working Oclgrind was found; install the package oclgrind"), "\n  "))
	}
	if err != nil {
		return nil, err
	}
	return devices[0], nil
}

func noDevice(problems []string) error {
	if len(problems) > 0 {
		return errors.New("no OpenCL device was found: drivers are installed, but none works\n  " + strings.Join(problems, "\n  "))
	}
	return errors.New("no OpenCL device was found; install the GPU's OpenCL driver, or PoCL for the CPU (pocl-opencl-icd)")
}

// pick returns the index of the device that selector means. Of several that
// match, the first GPU wins.
func pick(devices []*device.Info, selector string) (int, error) {
	if i, err := strconv.Atoi(selector); err == nil && i >= 0 && i < len(devices) {
		return i, nil
	}
	matches := func(d *device.Info) bool {
		// A small number is a mistaken index, not part of a name such as "RTX 4090".
		if _, err := strconv.Atoi(selector); err == nil && len(selector) < 3 {
			return false
		}
		words := strings.Join([]string{d.Name, string(d.Kind), d.Platform, d.PlatformVersion}, "\n")
		return strings.Contains(strings.ToLower(words), strings.ToLower(selector))
	}
	for _, kind := range []spec.DeviceKind{spec.GPU, spec.CPU, spec.Emulator} {
		if i := slices.IndexFunc(devices, func(d *device.Info) bool { return d.Kind == kind && matches(d) }); i >= 0 {
			return i, nil
		}
	}
	var list strings.Builder
	for i, d := range devices {
		fmt.Fprintf(&list, "\n  %d  %s (%s %s)", i, d.Name, d.Platform, d.DriverVersion)
	}
	return 0, fmt.Errorf("no device matches %q; give --device an index, part of a name, or one of %s:%s",
		selector, strings.Join(checkers(), ", "), &list)
}
