package opencl

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/clgap/clgap/runners/internal/device"
)

func TestROCmIsFoundInEachOfItsLayouts(t *testing.T) {
	for _, name := range []string{
		"lib/libamdocl64.so", "lib/opencl/libamdocl64.so.2", "core-7.9/lib/opencl/libamdocl64.so",
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, "rocm-7", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, nil, 0o666)); err != nil {
			t.Fatal(err)
		}
		t.Setenv("ROCM_PATH", filepath.Join(dir, "rocm-7"))
		if !slices.ContainsFunc(Drivers(), func(d device.Driver) bool { return d.Library == path }) ||
			!slices.Contains(rocmDrivers(dir, "rocm*"), path) {
			t.Errorf("%s is not found", name)
		}
	}
}

func TestTheChoiceOfCardIsNoSetting(t *testing.T) {
	before := settings()
	for _, name := range []string{"ROCR_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"} {
		t.Setenv(name, "5")
	}
	if got := settings(); !slices.Equal(got, before) {
		t.Errorf("got %q, want %q", got, before)
	}
	if t.Setenv("GPU_MAX_HW_QUEUES", "1"); !slices.Contains(settings(), "GPU_MAX_HW_QUEUES=1") {
		t.Error("a real setting is left out")
	}
}

func TestTheDomainIsAddedOnlyIfItIsCertain(t *testing.T) {
	cards := []string{"0000:01:00.0", "0001:01:00.0", "0001:c1:00.0"}
	for address, want := range map[string]string{"01:00.0": "01:00.0", "c1:00.0": "0001:c1:00.0"} {
		if got := withDomain(address, cards); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
