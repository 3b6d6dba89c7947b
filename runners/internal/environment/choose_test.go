package environment

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
)

func TestPick(t *testing.T) {
	const amd = "Advanced Micro Devices, Inc."
	all := []*device.Info{
		{Name: "cpu-znver4-AMD EPYC 9654", Vendor: "AuthenticAMD", Kind: spec.CPU},
		{Name: "H100", Vendor: "NVIDIA Corporation", Kind: spec.GPU, PCI: "0000:03:00.0"},
		{Name: "gfx1100", Vendor: amd, Kind: spec.GPU, Board: "Radeon RX 7900 XTX", PCI: "0001:03:00.0"},
		{Name: "gfx1100", Vendor: amd, Kind: spec.GPU, Board: "Radeon RX 7900 XT", PCI: "c1:00.0"},
	}
	for _, c := range []struct {
		devices  int
		selector string
		want     int
		warning  string
	}{
		{4, "", 1, ""}, {4, "gpu", 1, ""}, {4, "CPU", 0, ""}, {4, "3", 3, ""}, {4, "nvidia", 1, ""},
		{4, "AMD", 2, "matches 3 devices"},
		{2, "AMD", 0, "matches no GPU"},
		{2, "AMD EPYC", 0, ""},
		{4, "gfx1100", 2, "matches 2 devices"},
		{4, "xtx", 2, ""},
		{4, "Radeon RX 7900 XT", 3, ""},
		{4, "0001:03:00.0", 2, ""},
		{4, "03:00.0", 1, "matches 2 devices"},
		{4, "0000:C1:00.0", 3, ""},
	} {
		got, warnings, err := Pick(all[:c.devices], nil, c.selector)
		text := strings.Join(warnings, "\n")
		if err != nil || got != c.want || !strings.Contains(text, c.warning) || c.warning == "" && text != "" {
			t.Errorf("%+v: got %d, %q, %v", c, got, text, err)
		}
	}
	for _, selector := range []string{"ati", "79", "0002:03:00.0"} {
		_, _, err := Pick(all, []string{"a broken driver"}, selector)
		if err == nil || !strings.Contains(err.Error(), "a broken driver") {
			t.Errorf("%q: got %v", selector, err)
		}
	}
}

func TestAGuessedDriverIsSilentOnlyIfItIsAbsent(t *testing.T) {
	const gone = ": cannot open shared object file: No such file or directory"
	driver := device.Driver{Library: "libamdocl64.so", Guessed: true}
	if !isAbsent(driver, errors.New(driver.Library+gone)) ||
		isAbsent(driver, errors.New("libhsa-runtime64.so.1"+gone)) || isAbsent(driver, nil) {
		t.Error("an absent driver is not told from one that lacks a library or a device")
	}
}

func TestAMDProblems(t *testing.T) {
	root := t.TempDir()
	write := func(name, text string, mode os.FileMode) {
		path := filepath.Join(root, name)
		_ = os.Remove(path)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), mode))
		if err != nil {
			t.Fatal(err)
		}
	}
	expect := func(want string, drivers ...device.Driver) {
		t.Helper()
		got := strings.Join(amdProblems(root, drivers), "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	write("sys/bus/pci/devices/0000:03:00.0/vendor", "0x1002\n", 0o666)
	expect("", device.Driver{Library: "libamdocl64.so", Guessed: true})
	expect("is missing", device.Driver{Library: "libamdocl64.so"})
	write("sys/bus/pci/devices/0000:03:00.0/class", "0x120000\n", 0o666)
	expect("is missing")
	if write("dev/kfd", "", 0o444); os.Geteuid() != 0 {
		expect("usermod -aG render")
	}
	write("dev/kfd", "", 0o666)
	expect("no render node")
	if write("dev/dri/renderD128", "", 0o444); os.Geteuid() != 0 {
		expect("cannot open /dev/dri/renderD128")
	}
	write("dev/dri/renderD129", "", 0o666)
	expect("")
}
