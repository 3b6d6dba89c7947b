package runners

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime/opencl"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/runners/internal/worker"
)

// openTargets returns a device that only builds for each name. "offline" stands
// for the offline devices of selector's driver, and "offline:PART" for those with PART in their name.
func (m *machine) openTargets(ctx context.Context, selector string, names []string) (Devices, error) {
	var devices Devices
	for _, name := range names {
		var found Devices
		var err error
		if kind, part, _ := strings.Cut(strings.ToLower(strings.TrimSpace(name)), ":"); kind == "offline" {
			found, err = m.offline(ctx, selector, part)
		} else {
			found, err = m.named(strings.ToLower(strings.TrimSpace(name)))
		}
		if err != nil {
			return nil, err
		}
		for _, d := range found {
			if !slices.ContainsFunc(devices, func(other *Device) bool { return other.label == d.label }) {
				devices = append(devices, d)
			}
		}
	}
	return devices, nil
}

func (m *machine) named(name string) (Devices, error) {
	info, err := target.Named(name)
	if err != nil {
		return nil, err
	}
	d := m.open(info)
	d.label = name
	d.loader, err = binfmt.LoaderForTarget(name)
	return Devices{d}, err
}

// offline numbers the devices that share a name, whose binaries can differ.
func (m *machine) offline(ctx context.Context, selector, part string) (Devices, error) {
	infos, err := m.offlineDevices(ctx, selector)
	if err != nil {
		return nil, err
	}
	total, seen := map[string]int{}, map[string]int{}
	for _, info := range infos {
		total[info.Name]++
	}
	var devices Devices
	var labels []string
	for i := range infos {
		d := m.open(&infos[i])
		seen[d.info.Name]++
		if d.label = d.info.Name; total[d.label] > 1 {
			d.label = fmt.Sprintf("%s#%d", d.label, seen[d.label])
		}
		if labels = append(labels, d.label); strings.Contains(strings.ToLower(d.label), part) {
			devices = append(devices, d)
		}
	}
	if len(devices) == 0 {
		return nil, fmt.Errorf("no offline device matches %q; the driver has %s", part, strings.Join(labels, ", "))
	}
	return devices, nil
}

// offlineDevices asks selector's driver, or with no selector each driver in turn, since none of its cards need be installed.
func (m *machine) offlineDevices(ctx context.Context, selector string) ([]device.Info, error) {
	drivers := opencl.Drivers()
	if selector != "" {
		info, err := m.choose(ctx, selector)
		if err != nil {
			return nil, err
		}
		drivers = []device.Driver{info.Driver}
	}
	for _, driver := range drivers {
		reply, _ := m.list(ctx, worker.List{Driver: driver, Offline: true}) // doctor tells of broken drivers
		if len(reply.Devices) > 0 || ctx.Err() != nil {
			return reply.Devices, ctx.Err()
		}
	}
	return nil, errors.New("no driver offers offline devices (cl_amd_offline_devices); name targets such as gfx942 instead")
}
