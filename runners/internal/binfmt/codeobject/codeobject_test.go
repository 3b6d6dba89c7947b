package codeobject

import (
	"os/exec"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject/elffile"
)

func TestParseTargetID(t *testing.T) {
	for id, want := range map[string]string{
		"gfx942": "gfx942", "gfx90a:xnack-:sramecc+": "gfx90a:sramecc+:xnack-", "gfx10-3-generic": "gfx10-3-generic",
		"gfx1310:xnack+": "gfx1310:xnack+",
		"":               "", "gfx": "", "gfx94": "", "sm_90": "", "gfx942:": "", "gfx942:xnack": "",
		"gfx942:xnack+:xnack-": "", "gfx1100:xnack+": "", "gfx900:sramecc-": "",
	} {
		if got, err := ParseTargetID(id); got.String() != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q and %v, want %q", id, got, err, want)
		}
	}
}

func TestLegacyProcessor(t *testing.T) {
	for name, want := range map[string]string{
		"Ellesmere": "gfx803", "Baffin": "gfx803", "Fiji": "gfx803", "Tonga": "gfx802", "Hawaii": "gfx701",
		"gfx900": "gfx900", "gfx901": "gfx900", "gfx804": "gfx803", "gfx1010:xnack-": "gfx1010",
		"AMD Radeon RX 580 (polaris10, LLVM 15.0.6, DRM 3.49)": "gfx803",
		"AMD Radeon RX 6800 (radeonsi, navi21, LLVM 17.0.6)":   "gfx1030",
		"ATI RV770": "", "NVIDIA H100": "", "": "",
	} {
		if got := LegacyProcessor(name); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}

// With no feature named, the assembler marks each that the processor has as "any".
func TestProcessorsAgreeWithLLVM(t *testing.T) {
	for _, p := range processors {
		clang := "clang-22"
		if p.name == "gfx940" || p.name == "gfx941" { // which later releases dropped
			clang = "clang-19"
		}
		args := []string{"-cc1as", "-triple", "amdgcn-amd-amdhsa", "-target-cpu", p.name, "-filetype", "obj"}
		object, err := exec.Command(need.Program(t, clang), args...).Output()
		if err != nil {
			t.Fatalf("%s: %v", p.name, err)
		}
		f, err := elffile.Read(object)
		if err != nil {
			t.Fatal(err)
		}
		got := p
		got.machine, got.xnack, got.sramecc = byte(f.Flags), f.Flags&0x300 != 0, f.Flags&0xc00 != 0
		if got != p {
			t.Errorf("LLVM has %+v, the table %+v", got, p)
		}
	}
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// fuzzMetadata starts from a valid note with one kernel, and from notes that must be refused.
func fuzzMetadata(f *testing.F, read func([]byte) ([]Kernel, error), valid string, costly ...string) {
	if kernels, err := read([]byte(valid)); err != nil || len(kernels) != 1 || kernels[0].Name != "k" {
		f.Fatalf("the valid note gives %+v and %v", kernels, err)
	}
	f.Add([]byte(valid))
	for _, note := range costly {
		f.Add([]byte(note))
	}
	f.Fuzz(func(t *testing.T, note []byte) {
		before := allocated()
		_, err := read(note)
		if used := allocated() - before; used > 8<<20+1000*uint64(len(note)) {
			t.Fatalf("%d bytes took %d of memory", len(note), used)
		}
		if err == nil && slices.Contains(costly, string(note)) {
			t.Fatal("it is accepted")
		}
	})
}

func FuzzPackedMetadata(f *testing.F) {
	kernel := Kernel{Name: "k", RequiredSize: []int{1, 2, 3}, Args: []Arg{{Size: 8}}}
	valid, err := msgpack.Marshal(map[string][]Kernel{"amdhsa.kernels": {kernel}})
	if err != nil {
		f.Fatal(err)
	}
	const kernels = "\x81\xaeamdhsa.kernels"
	fuzzMetadata(f, packedKernels, string(valid),
		kernels+"\xdd\x7f\xff\xff\xff",
		kernels+"\x91\x81\xa5.name\xdb\x7f\xff\xff\xff",
		kernels+"\xdc\x04\x00"+strings.Repeat("\x80", 1024),
		"\x81\xa1x"+strings.Repeat("\x91", 40)+"\x00")
}

func FuzzYAMLMetadata(f *testing.F) {
	fuzzMetadata(f, yamlKernels,
		"---\nKernels:\n  - Name: k\n    Args:\n      - { Size: 8, Align: 8, ValueKind: GlobalBuffer }\n"+
			"    CodeProps:\n      NumVGPRs: 4\n...\n",
		"a: &a [{}, {}]\nKernels: [{Args: *a}, {Args: *a}]",
		strings.Repeat("a: 1\n", 500),
		"a: "+strings.Repeat("[", 40)+strings.Repeat("]", 40))
}
