package opencl

import (
	"slices"
	"strings"
	"testing"

	"github.com/ebitengine/purego"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
)

func TestRefusalsNameTheirCause(t *testing.T) {
	buffers := []device.Buffer{&buffer{size: 1 << 16}, &buffer{size: 1<<16 + 1}}
	args := []spec.Arg{{Name: "fits", Kind: spec.BufferArg}, {Name: "table", Kind: spec.BufferArg, Buffer: 1}}
	even := spec.Step{Global: []int{64}, Local: []int{8}, Args: args}
	ragged := spec.Step{Global: []int{65}, Local: []int{8}}
	for _, c := range []struct {
		limits
		step spec.Step
		err  code
		want string
	}{
		{limits{constantBytes: 1 << 16}, even, outOfResources,
			`["table"] is __constant, it is above the device's 65536 bytes`},
		{limits{addressBits: 32}, spec.Step{Global: []int{1}, Offset: []int{1 << 32}},
			invalidGlobalOffset, "size_t has 32 bits"},
		{limits{requiredSize: [3]uint64{8, 2, 1}}, even, invalidWorkGroupSize, "reqd_work_group_size(8, 2, 1)"},
		{limits{requiredSize: [3]uint64{8, 1, 1}}, ragged, invalidWorkGroupSize, "does not divide"},
		{limits{groupItems: 4}, ragged, invalidWorkGroupSize, "more than the 4"},
		{limits{groupItems: 256, amd: true}, spec.Step{Local: []int{32, 16}}, invalidWorkGroupSize,
			"reqd_work_group_size(32, 16, 1)"},
		{limits{groupItems: 256, amd: true}, spec.Step{Local: []int{2048}}, invalidWorkGroupSize, "allows; use a"},
		{limits{groupItems: 256}, spec.Step{Local: []int{512}}, invalidWorkGroupSize, "allows; use a"},
		{limits{}, ragged, outOfResources, "more registers"},
		{limits{localUsed: 16}, even, allocationFailure, "memory is full"},
	} {
		if got := c.whyRefused(&c.step, buffers, c.err); !strings.Contains(got, c.want) {
			t.Errorf("%+v with %v: got %q, want %q", c.limits, c.err, got, c.want)
		}
	}
}

func TestADeviceThatVanishesIsNotListed(t *testing.T) {
	d := stubDevice("3.0")
	d.dispatch[getDeviceIDs] = purego.NewCallback(func(_, _, _ uintptr, first *uintptr, count *uint32) uintptr {
		if *count = 2; first != nil {
			*first, *count = 7, 1
		}
		return 0
	})
	if got, err := d.installedDevices(); err != nil || !slices.Equal(got, []uintptr{7}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestADeviceIsBigEndianOnlyIfItSaysSo(t *testing.T) {
	d := stubDevice("3.0")
	if d.isBigEndian() {
		t.Error("a driver that does not answer is refused")
	}
	for answer, want := range map[string]bool{"\x00\x00\x00\x00": true, "\x01\x00\x00\x00": false} {
		if d.dispatch[getDeviceInfo] = stubInfo(answer); d.isBigEndian() != want {
			t.Errorf("%q: want %v", answer, want)
		}
	}
}

func TestComgrsOwnVariableInjectsOptions(t *testing.T) {
	t.Setenv("AMD_COMGR_DRIVER_OPTIONS_APPEND", "-O1")
	const want = "AMD_COMGR_DRIVER_OPTIONS_APPEND=-O1 adds options"
	if got := optionWarnings(); !slices.ContainsFunc(got, func(w string) bool { return strings.HasPrefix(w, want) }) {
		t.Errorf("got %q", got)
	}
}
