package environment

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/compiler"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime"
)

// kinds are the kinds of device, from the most preferred to the least.
var kinds = []spec.DeviceKind{spec.GPU, spec.CPU, spec.Emulator}

// gpuVendors are the names that ask for a GPU, though a CPU's name can contain them too.
var gpuVendors = []string{"amd", "advanced micro devices", "ati", "radeon", "nvidia", "intel"}

var pciAddress = regexp.MustCompile(`^([0-9a-f]{4,8}:)?[0-9a-f]{2}:[0-9a-f]{2}\.[0-7]$`)

// choose returns the device that selector means for a language, and
// warnings if it may not be the one that the user wants.
func choose(
	ctx context.Context, m *compiler.Machine, selector string, language *spec.Language,
) (*device.Info, []string, error) {
	if info, err := Requested(ctx, m, selector); info != nil || err != nil {
		return info, nil, err
	}
	for _, r := range runtime.All() {
		if language != spec.OpenCLC && r.Languages[0] == language {
			return among(ctx, m, r, selector)
		}
	}
	devices, problems, err := Devices(ctx, m)
	if err != nil {
		return nil, nil, err
	}
	i, warnings, err := Pick(devices, problems, selector)
	if err != nil {
		return nil, nil, err
	}
	if devices[i].Kind == spec.CPU && !strings.EqualFold(selector, string(spec.CPU)) {
		for _, problem := range problems {
			warnings = append(warnings, "the CPU is used, and a GPU may be missing (--device cpu silences this): "+
				strings.Join(wording.Lines(problem), " "))
		}
	}
	return devices[i], warnings, nil
}

// Pick returns the index of the device that selector means, and warnings if that is in doubt. Of several
// that match, the first GPU wins. If none matches, the error lists the devices and the drivers' problems.
func Pick(devices []*device.Info, problems []string, selector string) (index int, warnings []string, err error) {
	if i, err := strconv.Atoi(selector); err == nil && i >= 0 && i < len(devices) {
		return i, nil, nil
	}
	name := strings.ToLower(selector)
	found := matching(devices, name)
	if len(found) == 0 {
		var lines []string
		for i := range devices {
			lines = append(lines, fmt.Sprintf("%d  %s", i, describe(devices[i])))
		}
		return 0, nil, fmt.Errorf("no device matches %q; give --device an index, part of a name, a PCI address, "+
			"or one of %s:\n  %s",
			selector, strings.Join(runtime.Selectors(), ", "), strings.Join(append(lines, problems...), "\n  "))
	}
	chosen := devices[found[0]]
	if len(found) > 1 && name != "" && !slices.Contains(kinds, spec.DeviceKind(name)) {
		warnings = append(warnings, fmt.Sprintf("--device %q matches %d devices, and device %d is used: %s; "+
			"choose one by its index in `clgap doctor`, its board or its PCI address",
			selector, len(found), found[0], describe(chosen)))
	}
	if chosen.Kind == spec.CPU && slices.Contains(gpuVendors, name) {
		warnings = append(warnings, fmt.Sprintf("--device %q matches no GPU, only the CPU %s; "+
			"`clgap doctor` lists the devices and the drivers' problems", selector, chosen.Name))
	}
	return found[0], warnings, nil
}

// matching returns the indexes of the devices that a name in lower case means, the most preferred first.
// A whole name hides the longer names that contain it, so that an RX 7900 XT can be told from an XTX.
func matching(devices []*device.Info, name string) []int {
	var whole, partial []int
	for i, d := range devices {
		if name != "" && (strings.EqualFold(d.Name, name) || strings.EqualFold(d.Board, name)) {
			whole = append(whole, i)
		} else if matches(d, name) {
			partial = append(partial, i)
		}
	}
	if whole == nil {
		whole = partial
	}
	slices.SortStableFunc(whole, func(a, b int) int {
		return cmp.Compare(slices.Index(kinds, devices[a].Kind), slices.Index(kinds, devices[b].Kind))
	})
	return whole
}

func matches(d *device.Info, name string) bool {
	switch _, err := strconv.Atoi(name); {
	case err == nil && len(name) < 3: // a small number is a mistaken index, not part of a name such as "RTX 4090"
		return false
	case slices.Contains(kinds, spec.DeviceKind(name)):
		return string(d.Kind) == name
	case pciAddress.MatchString(name): // either side may lack the domain
		return d.PCI != "" && (strings.HasSuffix(d.PCI, name) || strings.HasSuffix(name, d.PCI))
	case d.Kind == spec.GPU && strings.HasPrefix(strings.ToLower(d.Vendor), name), d.IsAMDGPU() && name == "amd":
		return true
	}
	words := []string{d.Name, d.Board, string(d.Kind), d.Platform, d.PlatformVersion}
	return strings.Contains(strings.ToLower(strings.Join(words, "\n")), name)
}

func describe(d *device.Info) string {
	return fmt.Sprintf("%s (%s)", d.Name, wording.Join(", ", d.Board, d.PCI, d.Platform+" "+d.DriverVersion))
}
