package emulator_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime/emulator"
	"github.com/clgap/clgap/suite/result"
)

const abiSource = `
kernel void ids(global uint4 *out) {
  size_t i = 0;
  for (int d = 2; d >= 0; d--) i = i * get_global_size(d) + get_global_id(d) - get_global_offset(d);
  for (int d = 0; d < 3; d++)
    out[3 * i + d] = (uint4)(get_global_id(d), get_local_id(d), get_group_id(d),
                             get_num_groups(d) * 10 + get_work_dim());
}

constant uint odd[2] = {1, 3}, even[2] = {20, 40};
constant uint *constant tables[2] = {odd, even};

__attribute__((noinline)) void add(uint *anywhere, uint n) { *anywhere += n; }

// A call through a pointer needs a stack of unknown depth.
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
uint square(uint n) { volatile uint kept[32]; kept[n] = n * n; return kept[n]; }
uint twice(uint n) { return 2 * n; }

kernel void spaces(global uint *out, global uint *total, local uchar *bytes, local uint *words, uint step) {
  local uint fixed[128];
  uint i = get_global_id(0), own = get_local_id(0), array[5] = {0, 0, 0, 0, 0};
  bytes[own % 3] = 7;
  fixed[own] = words[own] = own;
  add(&words[own], step);
  add(&array[i % 5], tables[i % 2][i / 2 % 2]);
  barrier(CLK_LOCAL_MEM_FENCE);
  add(&out[i], words[127 - own] + fixed[own ^ 64] + bytes[2] + array[i % 5] + (i % 3 ? &square : &twice)(i % 7));
  atomic_add(total, i);
}`

func TestKernelsStartAsUnderROCm(t *testing.T) {
	const v4, v6 = " -mcode-object-version=4", " -mcode-object-version=6"
	eachBuild(t, []build{
		{"gfx803", "clang-15", "-O2" + v4},
		{"gfx803", "clang-19", "-O0"},
		{"gfx803", "clang-22", "-O3 -mllvm -amdgpu-atomic-optimizer-strategy=DPP"},
		{"gfx942", "clang-19", "-O1" + v4},
		{"gfx942", "clang-19",
			"-O2 -mllvm -amdgpu-kernarg-preload-count=8 -mllvm -amdgpu-atomic-optimizer-strategy=DPP"},
		{"gfx942", "clang-22", "-O0"},
		{"gfx942", "clang-22", "-O2 -mllvm -amdgpu-kernarg-preload-count=16" + v6},
	}, func(t *testing.T, b build) {
		b.flags += " -cl-std=CL2.0"
		program := b.load(t, abiSource)
		checkIDs(t, program)
		checkSpaces(t, program)
	})
}

func checkIDs(t *testing.T, program loaded) {
	step := spec.Step{Entry: "ids", Global: []int{10, 12, 8}, Local: []int{5, 4, 4}, Offset: []int{7, 0, 100}}
	var want []uint32
	for i := range 10 * 12 * 8 {
		for d, id := range []int{i % 10, i / 10 % 12, i / 120} {
			size := step.Local[d]
			want = append(want, uint32(id+step.Offset[d]), uint32(id%size),
				uint32(id/size), uint32(step.Global[d]/size*10+3))
		}
	}
	got := make([]uint32, len(want))
	must(t, program.run(t, step, got))
	if !slices.Equal(got, want) {
		t.Errorf("the last work-item's ids are %v, want %v", got[len(got)-12:], want[len(want)-12:])
	}
}

func checkSpaces(t *testing.T, program loaded) {
	got, total := make([]uint32, 256), []uint32{0}
	must(t, program.run(t, spec.Step{Entry: "spaces", Global: []int{256}, Local: []int{128}, Args: []spec.Arg{
		{Kind: spec.LocalArg, Count: 3, Type: spec.Type{Size: 1}},
		{Kind: spec.LocalArg, Count: 128, Type: spec.Type{Size: 4}},
		{Kind: spec.ScalarArg, Value: []byte{9, 0, 0, 0}},
	}}, got, total))
	for i, v := range got {
		own := i % 128
		want := (127 - own + 9) + (own ^ 64) + 7 + []int{1, 20, 3, 40}[i%4] + i%7*[]int{2, i % 7, i % 7}[i%3]
		if int(v) != want {
			t.Fatalf("work-item %d gives %d, want %d", i, v, want)
		}
	}
	if total[0] != 255*256/2 {
		t.Errorf("the atomic sum is %d, want %d", total[0], 255*256/2)
	}
}

// libclc reads the global offset from the second word of the hidden arguments.
// Version 5 keeps the number of groups in y there, and version 4 the upper half of the offset.
func TestLibclcGivesWrongIDs(t *testing.T) {
	library := need.File(t, "libclc 22", "/usr/lib/clc/amdgcn-amd-amdhsa.bc")
	const source = `kernel void k(global uint *out) { out[get_group_id(0) * 2 + get_local_id(0)] = get_global_id(0); }`
	for _, processor := range emulator.Processors() {
		for _, c := range []struct {
			version string
			offset  int
			want    []uint32
		}{
			{"4", 0, []uint32{0, 1, 2, 3}}, // right
			{"5", 0, []uint32{1, 2, 3, 4}},
			{"4", 7, []uint32{0, 1, 2, 3}}, // the offset is lost
		} {
			flags := "-O2 -nogpulib -Xclang -mlink-builtin-bitcode -Xclang " + library +
				" -mcode-object-version=" + c.version
			ids := make([]uint32, 4)
			step := spec.Step{Entry: "k", Global: []int{4}, Local: []int{2}, Offset: []int{c.offset}}
			must(t, build{processor, "clang-22", flags}.load(t, source).run(t, step, ids))
			if !slices.Equal(ids, c.want) {
				t.Errorf("%s, version %s, offset %d: the global ids are %v, want %v",
					processor, c.version, c.offset, ids, c.want)
			}
		}
	}
}

const faultySource = `
constant uint table[2] = {1, 2};
kernel void fine(global uint *p) { p[0] = get_local_size(0); }
kernel __attribute__((reqd_work_group_size(8, 1, 1))) void eight(global uint *p) { p[0] = get_local_size(0); }
kernel void unset(global uint *p) { volatile local uint l[4]; volatile uint own[4]; p[0] = l[p[0]]; p[1] = own[p[1]]; }
kernel void wild(global uint *p) { p[1 << 20] = 1; }
kernel void wild_local(global uint *p) { volatile local uint l[4]; l[p[0] + 4096] = 1; }
kernel void wild_private(global uint *p) { volatile uint own[64]; p[0] = own[p[0] + 4096]; }
kernel void overwrite(global uint *p) { *(volatile global uint *)(ulong)&table[p[0]] = 1; }
kernel void trap(global uint *p) { __builtin_trap(); }
kernel void clock(global uint *p) { p[0] = __builtin_amdgcn_s_memtime(); }
global char *__printf_alloc(uint); // clang links it only if the source names it
kernel void print(global uint *p) { printf("%d", p[0]); __printf_alloc(4); }
kernel void two(global uint *p, ulong n) { p[0] = n; }
kernel void tile(global uint *p, local uint *l) { p[0] = l[0]; }`

func TestFaultsNameTheirCause(t *testing.T) {
	eachBuild(t, []build{{"gfx803", "clang-19", "-O2"}, {"gfx942", "clang-19", "-O2"}}, func(t *testing.T, b build) {
		program := b.load(t, faultySource)
		for _, c := range []struct {
			step   spec.Step
			status result.Status
			detail string
		}{
			{spec.Step{Entry: "wild"}, result.Crashed, "_store_dword at 0x"},
			{spec.Step{Entry: "wild"}, result.Crashed, "400000, outside every buffer"},
			{spec.Step{Entry: "wild_local"}, result.Crashed, "writes 4 bytes at local address 0x4000"},
			{spec.Step{Entry: "wild_private"}, result.Crashed, "reads 4 bytes at private address 0x40"},
			{spec.Step{Entry: "overwrite"}, result.Crashed, "in constant memory"},
			{spec.Step{Entry: "trap"}, result.Crashed, "raises trap 2"},
			{spec.Step{Entry: "clock"}, result.Unsupported, "s_memtime at 0x"},
			{spec.Step{Entry: "print"}, result.Unsupported, "printf"},
			{spec.Step{Entry: "absent"}, result.LoadFailed, `no kernel "absent"`},
			{spec.Step{Entry: "fine", Local: []int{512}}, result.LaunchFailed, "more than the 256"},
			{spec.Step{Entry: "fine", Local: []int{3}}, result.LaunchFailed, "does not divide"},
			{spec.Step{Entry: "eight", Local: []int{16}}, result.LaunchFailed, "reqd_work_group_size"},
			{spec.Step{Entry: "two"}, result.LaunchFailed, "takes 2 arguments"},
			{spec.Step{Entry: "two", Args: []spec.Arg{{Kind: spec.ScalarArg, Value: make([]byte, 4)}}},
				result.LaunchFailed, "scalar of 8 bytes"},
			{spec.Step{Entry: "tile",
				Args: []spec.Arg{{Kind: spec.LocalArg, Count: 1 << 15, Type: spec.Type{Size: 4}}}},
				result.LaunchFailed, "131072 bytes of local memory"},
		} {
			c.step.Global = []int{512}
			err := program.run(t, c.step, make([]uint32, 2))
			if f := device.AsFault(err); f == nil || f.Status != c.status || !strings.Contains(f.Detail, c.detail) {
				t.Errorf("%s: got %v, want %s with %q", c.step.Entry, err, c.status, c.detail)
			}
		}
		for entry, want := range map[string]uint32{"fine": 250, "eight": 8} {
			got := make([]uint32, 1)
			must(t, program.run(t, spec.Step{Entry: entry, Global: []int{1000}}, got))
			if got[0] != want {
				t.Errorf("%s: the driver chose groups of %d, want %d", entry, got[0], want)
			}
		}
		got := make([]uint32, 2)
		must(t, program.run(t, spec.Step{Entry: "unset", Global: []int{1}}, got))
		if slices.Contains(got, 0) {
			t.Errorf("unset local and private memory hold %#x, want poison", got)
		}
	})
}

func TestLoadRefusesWhatCannotRun(t *testing.T) {
	const source = "kernel void k(global uint *p) { *p = 1; }"
	dev, err := emulator.Open("gfx942")
	must(t, err)
	good := build{"gfx942", "clang-19", "-O1 -nogpulib"}.object(t, source)
	for detail, object := range map[string][]byte{
		"no AMDGPU code object": good[:100],
		"another processor":     build{"gfx803", "clang-19", "-O1 -nogpulib"}.object(t, source),
		"not linked":            build{"gfx942", "clang-19", "-O1 -nogpulib -c"}.object(t, source),
	} {
		_, _, err := dev.Load(device.Binary{Bytes: object})
		if f := device.AsFault(err); f == nil || f.Status != result.LoadFailed || !strings.Contains(f.Detail, detail) {
			t.Errorf("got %v, want a refusal with %q", err, detail)
		}
	}
	for i := range good {
		damaged := slices.Clone(good)
		damaged[i] ^= 0x80
		if program, _, err := dev.Load(device.Binary{Bytes: damaged}); err == nil {
			program.Free()
		} else if device.AsFault(err) == nil {
			t.Fatalf("with byte %d damaged: %v is no fault", i, err)
		}
	}
}
