package resources

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/suite/result"
)

func command(t testing.TB, input, name string, args ...string) string {
	t.Helper()
	var log strings.Builder
	cmd := exec.CommandContext(t.Context(), need.Program(t, name), args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &log
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", name, args, err, &log)
	}
	return string(out)
}

// A built is a code object, with the assembly that clang made it from.
type built struct {
	object                []byte
	assembly, disassembly string
}

func build(t testing.TB, source, processor string, flags ...string) built {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kernel.co")
	target := slices.Concat([]string{"-target", "amdgcn-amd-amdhsa", "-mcpu=" + processor, "-nogpulib", "-w", "-O2"}, flags)
	b := built{assembly: command(t, source, "clang-22", append(target, "-x", "cl", "-S", "-o", "-", "-")...)}
	command(t, b.assembly, "clang-22", append(target, "-x", "assembler", "-o", path, "-")...)
	if processor != "gfx700" { // which LLVM cannot disassemble
		b.disassembly = command(t, "", "llvm-objdump-22", "-d", path)
	}
	var err error
	if b.object, err = os.ReadFile(path); err != nil {
		t.Fatal(err)
	}
	return b
}

// comment returns a figure that clang writes below a function.
func (b built) comment(t *testing.T, function, label string) int {
	t.Helper()
	_, rest, _ := strings.Cut(b.assembly, "\n"+function+":")
	_, rest, _ = strings.Cut(rest, "\n; "+label)
	line, _, _ := strings.Cut(rest, "\n")
	n, err := strconv.Atoi(strings.Trim(line, ":= "))
	if err != nil {
		t.Fatalf("%s has no %s: %v", function, label, err)
	}
	return n
}

// hungryKernels returns kernels k0, k1 and so on, each held back by something else.
func hungryKernels(unit computeUnit) (source string, count int) {
	var text strings.Builder
	add := func(attribute, body string) {
		fmt.Fprintf(&text, "__attribute__((%s)) kernel void k%d(global int *p) { %s }\n", attribute, count, body)
		count++
	}
	clobber := func(registers string) { add("", `__asm volatile("" ::: `+registers+`);`) }
	for _, n := range []int{0, 23, 24, 40, 48, 63, 64, 72, 84, 96, 120, 128, 170, 255} {
		clobber(fmt.Sprintf(`"v%d"`, n))
	}
	for _, n := range []int{45, 60, 73, 74, 80, 87, 93, 95} {
		clobber(fmt.Sprintf(`"s%d"`, n))
	}
	if unit.accumulators {
		clobber(`"v40", "a70"`)
	}
	add("amdgpu_waves_per_eu(1, 3)", "*p = 1;")
	for _, size := range []string{"", "reqd_work_group_size(64, 1, 1)", "reqd_work_group_size(16, 8, 1)", "reqd_work_group_size(448, 1, 1)"} {
		for _, bytes := range []int{4, 2500, 9000, 20000, 32768} {
			add(size, fmt.Sprintf("volatile local char a[%d]; a[*p] = 1;", bytes))
		}
	}
	return text.String(), count
}

func TestOccupancyIsLLVMs(t *testing.T) {
	configurations := []string{"gfx942", "gfx1030 -mwavefrontsize64", "gfx1100 -mwavefrontsize64", "gfx1201 -mwavefrontsize64",
		"gfx1030 -mcumode", "gfx1201", "gfx803"}
	for _, c := range computeUnits {
		configurations = append(configurations, strings.Fields(c.processors)[0])
	}
	for _, configuration := range configurations {
		t.Run(configuration, func(t *testing.T) {
			words := strings.Fields(configuration)
			unit, _ := computeUnitOf(words[0])
			source, count := hungryKernels(unit)
			b := build(t, source, words[0], words[1:]...)
			for i := range count {
				name := fmt.Sprint("k", i)
				r := AMDGPU(b.object, "", name)
				if want := b.comment(t, name, "Occupancy"); *r.Occupancy != want {
					t.Errorf("occupancy %d, want %d: %s", *r.Occupancy, want, strings.Split(source, "\n")[i])
				}
				// clang 22 reserves registers to match a limit by local memory; older ones do not.
				if kernels, _ := codeobject.Kernels(b.object); kernels[i].LocalBytes > 0 {
					paired := unit.generation >= 10 && !slices.Contains(words, "-mcumode")
					if got := unit.wavesByGroups(&kernels[i], paired); got != *r.Occupancy {
						t.Errorf("local memory leaves %d waves, want %d: %s", got, *r.Occupancy, strings.Split(source, "\n")[i])
					}
				}
				if (r.AccumulationRegisters != nil) != strings.Contains(b.assembly, "; NumAgprs") || r.Instructions != nil {
					t.Errorf("%s has %+v", name, r)
				}
			}
		})
	}
}

func TestAnUnknownProcessorHasNoOccupancy(t *testing.T) {
	b := build(t, "kernel void k(global int *p) { *p = 1; }", "gfx942")
	b.object[48] = 0xfe // EF_AMDGPU_MACH
	if r := AMDGPU(b.object, b.disassembly, "k"); r == nil || r.Registers == nil || r.Occupancy != nil {
		t.Errorf("got %+v", r)
	}
}

const callers = `
__attribute__((noinline)) float inner(float x) { return 1 / x; }
__attribute__((noinline)) float outer(float x) { return inner(x) * inner(x + 1); }
__attribute__((noinline)) float unused(float x) { return __builtin_sqrtf(x); }
constant float table[] = {1, 5, 2, 9};
kernel void calls(global float *p, int i) { *p = outer(table[i]); }
kernel void alone(global volatile float4 *p, local volatile int *shared, int i) {
  volatile int own[64];
  own[i] = *shared;
  p[*shared] *= 3;
}`

func TestCodeIsCountedBySymbol(t *testing.T) {
	for _, configuration := range []string{"gfx803", "gfx942", "gfx942 -fvisibility=default", "gfx1030", "gfx1100", "gfx1201"} {
		t.Run(configuration, func(t *testing.T) {
			words := strings.Fields(configuration)
			b := build(t, callers, words[0], words[1:]...)
			for kernel, functions := range map[string][]string{"calls": {"calls", "outer", "inner"}, "alone": {"alone"}} {
				bytes, instructions := 0, 0
				for _, name := range functions {
					bytes += b.comment(t, name, "codeLenInByte")
					_, text, _ := strings.Cut(b.assembly, "\n"+name+":")
					text, _, _ = strings.Cut(text, ".Lfunc_end")
					instructions += len(regexp.MustCompile(`\n\t[a-z]| :: `).FindAllString(text, -1))
				}
				r := AMDGPU(b.object, b.disassembly, kernel)
				if *r.CodeBytes != bytes || r.Instructions.Total != instructions {
					t.Errorf("%s: %d bytes and %d instructions, want %d and %d", kernel, *r.CodeBytes, r.Instructions.Total, bytes, instructions)
				}
			}
			if mix := AMDGPU(b.object, b.disassembly, "calls").Instructions.ByMnemonic; mix["v_rcp_f32"]+mix["v_s_rcp_f32"] != 1 || mix["s_swappc_b64"] != 3 {
				t.Errorf("calls has %v", mix)
			}
			r := AMDGPU(b.object, b.disassembly, "alone")
			if c := r.Instructions.ByClass; c[result.GlobalMemory] != 2 || c[result.LocalMemory] != 2 || c[result.ScratchMemory] != 1 ||
				c[result.ControlFlow] != 1 || *r.ScratchBytes != b.comment(t, "alone", "ScratchSize") {
				t.Errorf("alone has %v and %d bytes of scratch", c, *r.ScratchBytes)
			}
			if r := AMDGPU(b.object, strings.ReplaceAll(b.disassembly, "s_endpgm", ".long 0"), "alone"); r.Instructions != nil {
				t.Errorf("code that was not all decoded has %+v", r.Instructions)
			}
		})
	}
}

func TestPTX(t *testing.T) {
	text := []byte(command(t, callers, "clang-22", "-target", "nvptx64-nvidia-nvcl", "-march=sm_90", "--cuda-feature=+ptx80",
		"-O2", "-g", "-x", "cl", "-S", "-o", "-", "-"))
	r := PTX(text, "", "calls")
	if !reflect.DeepEqual(r, &result.Resources{Instructions: r.Instructions}) {
		t.Errorf("without the assembler's log there is %+v", r)
	}
	if mix := r.Instructions.ByMnemonic; mix["rcp.rn.f32"] != 1 || mix["sqrt.rn.f32"] != 0 || mix["ret"] != mix["call.uni"] {
		t.Errorf("calls has %v", mix)
	}
	r = PTX(text, "Compiling entry function 'alone' for 'sm_90'\nUsed 12 registers", "alone")
	if c := r.Instructions.ByClass; *r.Registers != 12 || c[result.GlobalMemory] != 2 || c[result.LocalMemory] != 2 {
		t.Errorf("alone has %d registers and %v", *r.Registers, c)
	}
	if r := PTX(text, "", "absent"); r != nil {
		t.Errorf("a kernel that is not there has %+v", r)
	}
}

func TestHeavier(t *testing.T) {
	ascending := []*result.Resources{nil, {}, {Instructions: &result.Instructions{Total: 90}}, {Registers: new(9)}, {Spills: new(1)}}
	for i, a := range ascending {
		for j, b := range ascending {
			if Heavier(a, b) != (i > j) {
				t.Errorf("Heavier(%+v, %+v) is %v", a, b, i <= j)
			}
		}
	}
}

func FuzzFigures(f *testing.F) {
	b := build(f, callers, "gfx942")
	f.Add(b.object, b.disassembly)
	f.Add([]byte(".entry calls() { L: @!%p call (r), f, (a); { ret; } }"), "")
	f.Fuzz(func(t *testing.T, binary []byte, text string) {
		for _, r := range []*result.Resources{AMDGPU(binary, text, "calls"), PTX(binary, text, "calls")} {
			if r != nil && (r.CodeBytes != nil && *r.CodeBytes > len(binary) || r.Occupancy != nil && *r.Occupancy < 1) {
				t.Errorf("got %+v", r)
			}
		}
	})
}
