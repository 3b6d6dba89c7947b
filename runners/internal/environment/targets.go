package environment

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/runners/internal/worker"
)

// openTargets returns a destination for each name. "offline" stands
// for the offline devices of selector's driver, and "offline:PART" for those with PART in their name.
func openTargets(
	ctx context.Context, m *compiler.Machine, selector string, names []string,
) ([]*compiler.Destination, error) {
	var devices []*compiler.Destination
	for _, name := range names {
		var found []*compiler.Destination
		var err error
		if kind, part, _ := strings.Cut(strings.ToLower(strings.TrimSpace(name)), ":"); kind == "offline" {
			found, err = offline(ctx, m, selector, part)
		} else {
			found, err = named(m, strings.ToLower(strings.TrimSpace(name)))
		}
		if err != nil {
			return nil, err
		}
		for _, d := range found {
			if !slices.ContainsFunc(devices, func(other *compiler.Destination) bool { return other.Label == d.Label }) {
				devices = append(devices, d)
			}
		}
	}
	return devices, nil
}

func named(m *compiler.Machine, name string) ([]*compiler.Destination, error) {
	info, loader, err := target.Named(name)
	if err != nil {
		return nil, err
	}
	d := m.Destination(info)
	d.Label, d.Loader = name, loader
	return []*compiler.Destination{d}, nil
}

// offline returns the offline devices with part in their label. Devices
// that share a name are numbered, since their binaries can differ.
func offline(ctx context.Context, m *compiler.Machine, selector, part string) ([]*compiler.Destination, error) {
	infos, err := offlineDevices(ctx, m, selector)
	if err != nil {
		return nil, err
	}
	total, seen := map[string]int{}, map[string]int{}
	for _, info := range infos {
		total[info.Name]++
	}
	var devices []*compiler.Destination
	var labels []string
	for i := range infos {
		d := m.Destination(&infos[i])
		seen[d.Info.Name]++
		if d.Label = d.Info.Name; total[d.Label] > 1 {
			d.Label = fmt.Sprintf("%s#%d", d.Label, seen[d.Label])
		}
		if labels = append(labels, d.Label); strings.Contains(strings.ToLower(d.Label), part) {
			devices = append(devices, d)
		}
	}
	if len(devices) == 0 {
		return nil, fmt.Errorf("no offline device matches %q; the driver has %s", part, strings.Join(labels, ", "))
	}
	return devices, nil
}

// offlineDevices lists the offline devices of selector's driver. With no selector it
// asks each driver in turn, since a driver can offer them without any card installed.
func offlineDevices(ctx context.Context, m *compiler.Machine, selector string) ([]device.Info, error) {
	drivers, _ := usual()
	if selector != "" {
		info, _, err := choose(ctx, m, selector, spec.OpenCLC)
		if err != nil {
			return nil, err
		}
		drivers = []device.Driver{info.Driver}
	}
	for _, driver := range drivers {
		reply, _ := list(ctx, m, worker.List{Driver: driver, Offline: true}) // doctor reports broken drivers
		if len(reply.Devices) > 0 || ctx.Err() != nil {
			return reply.Devices, ctx.Err()
		}
	}
	return nil, errors.New("no driver offers offline devices (cl_amd_offline_devices); " +
		"name targets such as gfx942 instead")
}
