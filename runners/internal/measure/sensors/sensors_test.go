package sensors

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// folder makes the files that are given as PATH=TEXT.
func folder(t *testing.T, files string) string {
	dir := t.TempDir()
	for file := range strings.FieldsSeq(files) {
		name, text, _ := strings.Cut(file, "=")
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestNVML(t *testing.T) {
	path := filepath.Join(t.TempDir(), "nvml.so")
	out, err := exec.Command(need.Program(t, "cc"), "-shared", "-fPIC", "-o", path, "testdata/nvml.c").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	library, busy := openNVML(path), device.Info{UUID: "busy"}
	hot := &result.Conditions{ClockMHz: 1980, MemoryClockMHz: 2619, TemperatureC: 83,
		Throttled: []string{"power_cap", "thermal"}}
	for _, c := range []struct {
		name      string
		library   nvml
		dev       device.Info
		processes string
		want      Reading
		warnings  int
	}{
		{"a stranger", library, busy, "10/comm=clgap-worker 11/comm=python", Reading{hot, true}, 2},
		{"only workers", library, busy, "10/comm=clgap-worker 11/comm=clgap-worker", Reading{hot, false}, 1},
		{"a process that ended", library, busy, "10/comm=clgap-worker", Reading{hot, false}, 1},
		{"the host's ids", library, busy, "11/comm=bash", Reading{hot, false}, 1},
		{"by address", library, device.Info{PCI: "0000:04:00.0"}, "",
			Reading{Conditions: &result.Conditions{ClockMHz: 1980, MemoryClockMHz: 2619}}, 0},
		{"an unknown card", library, device.Info{UUID: "other"}, "", Reading{}, 0},
		{"no library", openNVML(path + ".gone"), busy, "", Reading{}, 0},
	} {
		got := c.library.read(&c.dev, folder(t, c.processes))
		if !reflect.DeepEqual(got, c.want) || len(got.Warnings()) != c.warnings {
			t.Errorf("%s: got %+v with %q, want %+v", c.name, got.Conditions, got.Warnings(), c.want.Conditions)
		}
	}
}

func TestAMD(t *testing.T) {
	for files, want := range map[string]*result.Conditions{
		"@name=amdgpu @freq1_input=2100000000 @freq2_input=1300000000 @temp1_input=54000 @temp2_input=70000": {
			ClockMHz: 2100, MemoryClockMHz: 1300, TemperatureC: 54,
		},
		"@name=amdgpu @freq1_input=N/A @temp2_input=70000": {TemperatureC: 70},
		"@name=amdgpu":                  nil,
		"@name=nvme @temp1_input=54000": nil,
		"":                              nil,
	} {
		got := readAMD(folder(t, strings.ReplaceAll(files, "@", "hwmon/hwmon3/"))).Conditions
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", files, got, want)
		}
	}
}
