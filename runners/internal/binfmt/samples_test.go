package binfmt

import (
	"debug/elf"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/need"
)

const source = `
kernel void scale(global float *y, local int *t, char c, float a) { y[0] *= a; t[0] = c; }
kernel __attribute__((reqd_work_group_size(64, 1, 1))) void fill(global volatile int *y) {
  local volatile int tile[64];
  tile[y[0]] = 1;
  y[1] = tile[y[2]];
}
#ifdef UNDEFINED
int missing(int), unused(int);
kernel void call(global int *y) { y[0] = missing(y[0]); }
#endif
#ifdef BUILTINS
kernel void builtins(global float *y) { printf("%f", y[0]); y[get_global_id(0)] = sin(y[1]) * y[2] + y[3]; }
#endif`

const amd = " -target amdgcn-amd-amdhsa -nogpulib -cl-kernel-arg-info "

// compiled holds the output of each command line that compile has run.
var compiled = map[string][]byte{}

// compile returns what a clang command line makes of source.
func compile(t testing.TB, line string) []byte {
	t.Helper()
	if data, ok := compiled[line]; ok {
		return data
	}
	args, dir := strings.Fields(line), t.TempDir()
	write(t, filepath.Join(dir, "k.cl"), []byte(source))
	cmd := exec.Command(need.Program(t, args[0]), append(args[1:], "-O2", "k.cl", "-o", "out")...)
	cmd.Dir = dir
	if log, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", line, err, log)
	}
	compiled[line] = read(t, filepath.Join(dir, "out"))
	return compiled[line]
}

func write(t testing.TB, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func identify(t testing.TB, data []byte) *Description {
	t.Helper()
	d, err := Identify(data)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// pack lays values out in little-endian order, with no padding.
func pack(values ...any) (data []byte) {
	for _, v := range values {
		if text, ok := v.(string); ok {
			v = []byte(text)
		} else if n, ok := v.(int); ok {
			v = uint64(n)
		}
		var err error
		if data, err = binary.Append(data, binary.LittleEndian, v); err != nil {
			panic(err)
		}
	}
	return data
}

// legacyELF is the outline of what the legacy driver writes: a symbol, and a section of bitcode.
func legacyELF(machine uint16, kind elf.Type, symbol string) []byte {
	names := "\x00.llvmir\x00" + symbol + "\x00"
	symbols := pack(elf.Sym32{}, elf.Sym32{Name: 9})
	namesAt := uint32(52 + len(symbols))
	header := elf.Header32{Ident: [16]byte{0x7f, 'E', 'L', 'F', 1, 1, 1}, Type: uint16(kind), Machine: machine,
		Version: 1, Shoff: namesAt + uint32(len(names)), Ehsize: 52, Shentsize: 40, Shnum: 4, Shstrndx: 1}
	return pack(header, symbols, names, elf.Section32{},
		elf.Section32{Type: uint32(elf.SHT_STRTAB), Off: namesAt, Size: uint32(len(names))},
		elf.Section32{Type: uint32(elf.SHT_SYMTAB), Off: 52, Size: uint32(len(symbols)), Link: 1},
		elf.Section32{Name: 1, Type: uint32(elf.SHT_PROGBITS), Size: 4})
}

func poclBinary() []byte {
	return pack("poclbin\x00", 0xabc, uint32(9), uint32(1), 0, uint32(1), [41]byte{}, 4, "file",
		24+5, 0, uint32(0), uint32(5), "scale")
}

// bundleOf bundles an empty host entry with a code object for each target.
func bundleOf(t testing.TB, targets ...string) []byte {
	ids, members := []string{"host-x86_64-unknown-linux-gnu-"}, [][]byte{nil}
	for _, target := range targets {
		ids, members = append(ids, "hipv4-amdgcn-amd-amdhsa--"+target), append(members, codeObject(t, target))
	}
	header, body := pack(bundleMagic, len(ids)), []byte(nil)
	start := len(header) + 24*len(ids) + len(strings.Join(ids, ""))
	for i, id := range ids {
		header, body = pack(header, start+len(body), len(members[i]), len(id), id), append(body, members[i]...)
	}
	return append(header, body...)
}

func codeObject(t testing.TB, target string) []byte {
	return compile(t, "clang-19"+amd+"-mcpu="+target)
}

type sample struct {
	name            string
	data            []byte
	format          Format
	version, target string
	kernels         string
}

const (
	v2Flags  = "clang-15" + amd + "-mcpu=gfx906 -mcode-object-version=2"
	v3Flags  = "clang-15" + amd + "-mcpu=gfx906:xnack- -mcode-object-version=3"
	v4Flags  = "clang-15" + amd + "-mcpu=gfx803"
	v5Flags  = "clang-19" + amd + "-mcpu=gfx90a:xnack+"
	v6Flags  = "clang-22" + amd + "-mcpu=gfx11-generic"
	ptxFlags = "clang-19 -target nvptx64-nvidia-nvcl -nogpulib --cuda-feature=+ptx80 -S -march="
	spir15   = "clang-15 -target spir64 -c -emit-llvm"
	spir22   = "clang-22 -target spir64 -c -emit-llvm"
	spirv    = "clang-22 -target spirv64 -c"
)

// samples returns files of every format, from real compilers where one writes it.
func samples(t testing.TB) []sample {
	const both = "scale fill"
	bitcode := compile(t, spir15)
	return []sample{
		{"v2", compile(t, v2Flags), CodeObject, "2", "gfx906:sramecc-:xnack+", both},
		{"v3", compile(t, v3Flags), CodeObject, "3", "gfx906:sramecc+:xnack-", both},
		{"v4", compile(t, v4Flags), CodeObject, "4", "gfx803", both},
		{"v5", compile(t, v5Flags), CodeObject, "5", "gfx90a:xnack+", both},
		{"v6", compile(t, v6Flags), CodeObject, "6", "gfx11-generic", both},
		{"unlinked", compile(t, v5Flags+" -c"), Unlinked, "5", "gfx90a:xnack+", both},
		{"v2 assembly", compile(t, v2Flags+" -S"), Assembly, "2", "gfx906:sramecc-:xnack+", both},
		{"v3 assembly", compile(t, v3Flags+" -S"), Assembly, "3", "gfx906:sramecc+:xnack-", both},
		{"v4 assembly", compile(t, v4Flags+" -S"), Assembly, "4", "gfx803", both},
		{"v6 assembly", compile(t, v6Flags+" -S"), Assembly, "6", "gfx11-generic", both},
		{"legacy", legacyELF(0x3ee, elf.ET_EXEC, "__OpenCL_scale_metadata"),
			LegacyAMD, "", "machine code 0x3ee (ATI RV770)", "scale"},
		{"amdcl2", legacyELF(0xaf5b, elf.ET_EXEC, "__OpenCL_&__OpenCL_scale_kernel_metadata"),
			LegacyAMD, "", "machine code 0xaf5b, device code 0", "scale"},
		{"bundle", bundleOf(t, "gfx90a:xnack+", "gfx942"), Bundle, "", "", ""},
		{"compressed", pack("CCOB", uint16(2), uint16(1), uint32(28), uint32(900), 0, "zstd"), Bundle, "2", "", ""},
		{"ptx", compile(t, ptxFlags+"sm_80"), PTX, "8.0", "sm_80", both},
		{"ptx with debugging", compile(t, ptxFlags+"sm_80 -g"), PTX, "8.0", "sm_80", both},
		{"spirv", compile(t, spirv), SPIRV, "1.4", "spirv64", both},
		{"bitcode 15", bitcode, Bitcode, "", "spir64", both},
		{"bitcode 22", compile(t, spir22), Bitcode, "", "spir64", both},
		{"wrapped bitcode", pack(bitcodeWrapper, uint32(0), uint32(20), uint32(len(bitcode)), uint32(0), bitcode),
			Bitcode, "", "spir64", both},
		{"pocl", poclBinary(), PoCL, "9", "device hash 0000000000000abc", "scale"},
	}
}
