package amdgpu

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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

func buildObject(t testing.TB, source, processor string, flags ...string) built {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kernel.co")
	target := slices.Concat([]string{"-target", "amdgcn-amd-amdhsa", "-mcpu=" + processor, "-nogpulib", "-w", "-O2"},
		flags)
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
	for _, size := range []string{
		"", "reqd_work_group_size(64, 1, 1)", "reqd_work_group_size(16, 8, 1)", "reqd_work_group_size(448, 1, 1)",
	} {
		for _, bytes := range []int{4, 2500, 9000, 20000, 32768} {
			add(size, fmt.Sprintf("volatile local char a[%d]; a[*p] = 1;", bytes))
		}
	}
	return text.String(), count
}

func TestOccupancyIsLLVMs(t *testing.T) {
	configurations := []string{"gfx942", "gfx1030 -mwavefrontsize64", "gfx1100 -mwavefrontsize64",
		"gfx1201 -mwavefrontsize64",
		"gfx1030 -mcumode", "gfx1201", "gfx803"}
	for _, c := range computeUnits {
		configurations = append(configurations, strings.Fields(c.processors)[0])
	}
	for _, configuration := range configurations {
		t.Run(configuration, func(t *testing.T) {
			words := strings.Fields(configuration)
			unit, _ := computeUnitOf(words[0])
			source, count := hungryKernels(unit)
			b := buildObject(t, source, words[0], words[1:]...)
			for i := range count {
				name := fmt.Sprint("k", i)
				r := resources(b.object, "", name)
				if want := b.comment(t, name, "Occupancy"); *r.Occupancy != want {
					t.Errorf("occupancy %d, want %d: %s", *r.Occupancy, want, strings.Split(source, "\n")[i])
				}
				// clang 22 reserves registers to match a limit by local memory; older ones do not.
				if kernels, _ := codeobject.Kernels(b.object); kernels[i].LocalBytes > 0 {
					paired := unit.generation >= 10 && !slices.Contains(words, "-mcumode")
					if got := unit.wavesByGroups(&kernels[i], paired); got != *r.Occupancy {
						t.Errorf("local memory leaves %d waves, want %d: %s",
							got, *r.Occupancy, strings.Split(source, "\n")[i])
					}
				}
				if (r.AccumulationRegisters != nil) != strings.Contains(b.assembly, "; NumAgprs") ||
					r.Instructions != nil {
					t.Errorf("%s has %+v", name, r)
				}
			}
		})
	}
}

func TestAnUnknownProcessorHasNoOccupancy(t *testing.T) {
	b := buildObject(t, "kernel void k(global int *p) { *p = 1; }", "gfx942")
	b.object[48] = 0xfe // EF_AMDGPU_MACH
	if r := resources(b.object, b.disassembly, "k"); r == nil || r.Registers == nil || r.Occupancy != nil {
		t.Errorf("got %+v", r)
	}
}

// callers returns kernels of which some call functions.
func callers(t testing.TB) string {
	source, err := os.ReadFile("../testdata/callers.cl")
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func TestCodeIsCountedBySymbol(t *testing.T) {
	configurations := []string{"gfx803", "gfx942", "gfx942 -fvisibility=default", "gfx1030", "gfx1100", "gfx1201"}
	for _, configuration := range configurations {
		t.Run(configuration, func(t *testing.T) {
			words := strings.Fields(configuration)
			b := buildObject(t, callers(t), words[0], words[1:]...)
			reachable := map[string][]string{"calls": {"calls", "outer", "inner"}, "alone": {"alone"}}
			for kernel, functions := range reachable {
				bytes, instructions := 0, 0
				for _, name := range functions {
					bytes += b.comment(t, name, "codeLenInByte")
					_, text, _ := strings.Cut(b.assembly, "\n"+name+":")
					text, _, _ = strings.Cut(text, ".Lfunc_end")
					instructions += len(regexp.MustCompile(`\n\t[a-z]| :: `).FindAllString(text, -1))
				}
				r := resources(b.object, b.disassembly, kernel)
				if *r.CodeBytes != bytes || r.Instructions.Total != instructions {
					t.Errorf("%s: %d bytes and %d instructions, want %d and %d",
						kernel, *r.CodeBytes, r.Instructions.Total, bytes, instructions)
				}
			}
			mix := resources(b.object, b.disassembly, "calls").Instructions.ByMnemonic
			if mix["v_rcp_f32"]+mix["v_s_rcp_f32"] != 1 || mix["s_swappc_b64"] != 3 {
				t.Errorf("calls has %v", mix)
			}
			r := resources(b.object, b.disassembly, "alone")
			c := r.Instructions.ByClass
			if c[result.GlobalMemory] != 2 || c[result.LocalMemory] != 2 || c[result.ScratchMemory] != 1 ||
				c[result.ControlFlow] != 1 || *r.ScratchBytes != b.comment(t, "alone", "ScratchSize") {
				t.Errorf("alone has %v and %d bytes of scratch", c, *r.ScratchBytes)
			}
			undecoded := strings.ReplaceAll(b.disassembly, "s_endpgm", ".long 0")
			if r := resources(b.object, undecoded, "alone"); r.Instructions != nil {
				t.Errorf("code that was not all decoded has %+v", r.Instructions)
			}
		})
	}
}

func FuzzFigures(f *testing.F) {
	b := buildObject(f, callers(f), "gfx942")
	f.Add(b.object, b.disassembly)
	f.Fuzz(func(t *testing.T, binary []byte, text string) {
		r := resources(binary, text, "calls")
		if r != nil && (r.CodeBytes != nil && *r.CodeBytes > len(binary) || r.Occupancy != nil && *r.Occupancy < 1) {
			t.Errorf("got %+v", r)
		}
	})
}
