// Package sensors reads a GPU's clocks, temperature and throttling. It changes
// nothing on the card. It loads a vendor's library, so it runs inside a worker.
package sensors

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// A Reading is a card's state at one moment.
type Reading struct {
	Conditions *result.Conditions // nil if the card reported nothing
	Shared     bool               // a process that is not clgap's is known to be on the card
}

// Warnings returns a warning for each condition that may have disturbed the times.
func (r Reading) Warnings() []string {
	var warnings []string
	if c := r.Conditions; c != nil && len(c.Throttled) > 0 {
		warnings = append(warnings, "the card was throttled ("+strings.Join(c.Throttled, ", ")+
			"), so its times depend on its load; let it cool, or have its clocks fixed lower")
	}
	if r.Shared {
		warnings = append(warnings,
			"another process was on the card and may have disturbed the times; nvidia-smi lists it")
	}
	return warnings
}

// Findable reports whether the device is a GPU with a UUID or a PCI address to find it by.
func Findable(dev *device.Info) bool {
	return dev.Kind == spec.GPU && (dev.UUID != "" || dev.PCI != "")
}

// Read returns whatever can be read of a findable device.
func Read(dev *device.Info) Reading {
	if dev.Family() == device.NVIDIA {
		return systemNVML().read(dev, "/proc")
	}
	return readAMD(filepath.Join("/sys/bus/pci/devices", dev.PCI))
}

// readAMD reads the hardware monitor of amdgpu in a PCI device's folder.
func readAMD(dir string) Reading {
	monitors, _ := filepath.Glob(filepath.Join(dir, "hwmon", "hwmon*")) // the pattern is valid
	if len(monitors) == 0 || line(monitors[0], "name") != "amdgpu" {
		return Reading{}
	}
	number := func(name string, unit int) int {
		n, err := strconv.Atoi(line(monitors[0], name))
		if err != nil {
			return 0
		}
		return n / unit
	}
	c := result.Conditions{
		ClockMHz: number("freq1_input", 1e6), MemoryClockMHz: number("freq2_input", 1e6),
		TemperatureC: number("temp1_input", 1e3),
	}
	if c.TemperatureC == 0 { // some cards have no sensor at the edge, only the junction's
		c.TemperatureC = number("temp2_input", 1e3)
	}
	return Reading{Conditions: ifAny(c)}
}

func ifAny(c result.Conditions) *result.Conditions {
	if c.ClockMHz == 0 && c.MemoryClockMHz == 0 && c.TemperatureC == 0 && c.Throttled == nil {
		return nil
	}
	return &c
}

// line returns the text of a small file, or "".
func line(path ...string) string {
	text, _ := os.ReadFile(filepath.Join(path...))
	return strings.TrimSpace(string(text))
}
