package configs

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
)

// npy returns a .npy file.
func npy(descr, fortran, shape string, body ...byte) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", descr, fortran, shape)
	return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header + string(body)
}

// load loads text as suite.toml, in a new working folder with some files.
func load(t *testing.T, text string) (*spec.Suite, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"suite.toml":  text,
		"k.cl":        "",
		"little.npy":  npy("<i2", "False", "(1, 3)", 1, 0, 2, 0, 3, 0),
		"big.npy":     npy(">i2", "False", "(3,)", 0, 1, 0, 2, 0, 3),
		"half.npy":    npy("<f2", "False", "()", 0, 0x3c),
		"fortran.npy": npy("|u1", "True", "(2, 2)", 1, 2, 3, 4),
		"short.npy":   npy("|u1", "False", "(4,)", 1, 2),
		"damaged.npy": npy("|u1", "False", "(4,)")[:20],
	} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	sealed, err := Load("suite.toml")
	if err != nil {
		return nil, err
	}
	return sealed.Spec, nil
}

func mustLoad(t *testing.T, text string) *spec.Suite {
	t.Helper()
	suite, err := load(t, text)
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

func mustBind(t *testing.T, k *spec.Kernel, device spec.DeviceKind, values ...any) *spec.Case {
	t.Helper()
	c, err := Case(k, device, values)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

const fullSuite = `timeout = { build = "1m" }
[kernel.zeta]
source  = "k.cl"
entry   = "saxpy"
options = ["-I'my dir' -DFAST=1"]
vars    = { total = "n * 2", n = 1_024 }
sizes.emulator = { n = 128 }
params  = { WG = [64, 100], A = [2.0, 1e21], ON = [true, false], T = ["unsigned int"] }
where   = ["n % WG == 0"]
global  = ["n", 2]
local   = ["WG", 1]
offset  = [0, "WG / 2"]
check   = { rtol = 1e-5 }
timeout = { launch = "3s" }
args = [
  { name = "y",   buffer = "float", count = "total", access = "inout", fill = "iota" },
  { name = "a",   scalar = "float", value = "A" },
  { name = "x",   buffer = "float", count = "n", min = -1, max = 1.5 },
  { name = "tmp", local  = "float", count = "WG" },
  { name = "z",   buffer = "half", count = 1, access = "out", check = { ulp = 4 } },
]

[kernel.alpha]
source = "k.cl"
global = [1]
[[kernel.alpha.args]]
buffer = "int"
count  = 1
access = "out"

[compiler.new]
kind  = "llvm"
clang = "bin/clang"
flags = []
library = "libclc"
library_path = "lib"
code_object_version = 5
[compiler.new.sweep]
unroll = ["", "-mllvm -unroll-threshold=1200"]
level  = ["-O2"]
[compiler.llvm]
clang = "clang-22"
[compiler.vendor]
`

func TestLoadKeepsOrderAndAppliesDefaults(t *testing.T) {
	s := mustLoad(t, fullSuite)
	at := func(line int) spec.Pos { return spec.Pos{File: "suite.toml", Line: line} }
	zeta, alpha := s.Kernels[0], s.Kernels[1]
	equal(t, "sources", zeta.Sources, []string{filepath.Join(s.Dir, "k.cl")})
	equal(t, "options", zeta.Options, []string{"-Imy dir", "-DFAST=1"})
	equal(t, "params", zeta.Params, []spec.Param{
		{Name: "WG", Values: []any{int64(64), int64(100)}},
		{Name: "A", Values: []any{2.0, 1e21}},
		{Name: "ON", Values: []any{true, false}},
		{Name: "T", Values: []any{"unsigned int"}},
	})
	equal(t, "own timeout", zeta.Timeout, spec.Timeout{Build: time.Minute, Launch: 3 * time.Second})
	equal(t, "inherited timeout", alpha.Timeout, spec.Timeout{Build: time.Minute, Launch: 10 * time.Second})
	equal(t, "sized", []bool{len(zeta.Template.Sizes) > 0, len(alpha.Template.Sizes) > 0}, []bool{true, false})
	c := mustBind(t, alpha, spec.GPU)
	equal(t, "entry", c.Steps[0].Entry, "alpha")
	equal(t, "local", c.Steps[0].Local, nil)
	equal(t, "argument's line", c.Steps[0].Args[0].Pos, at(26))
	equal(t, "check", c.Buffers[0].Check, spec.Tolerance{Default: true})

	var compilers []spec.CompilerTable
	for _, c := range s.Compilers {
		compilers = append(compilers, *c)
	}
	equal(t, "compilers", compilers, []spec.CompilerTable{
		{
			Name: "new", Pos: at(31), Kind: spec.LLVM, Clang: filepath.Join(s.Dir, "bin/clang"),
			Library: "libclc", LibraryPath: []string{filepath.Join(s.Dir, "lib")}, CodeObject: 5,
			Sweep: []spec.Axis{
				{Name: "unroll", Choices: [][]string{nil, {"-mllvm", "-unroll-threshold=1200"}}},
				{Name: "level", Choices: [][]string{{"-O2"}}},
			},
		},
		{Name: "llvm", Pos: at(41), Kind: spec.LLVM, Clang: "clang-22", Flags: []string{"-O3"}},
		{Name: "vendor", Pos: at(43), Kind: spec.Vendor},
	})
}

func TestBind(t *testing.T) {
	k := mustLoad(t, fullSuite).Kernels[0]
	c := mustBind(t, k, spec.GPU, int64(64), 2.0, true, "unsigned int")
	equal(t, "defines", c.Defines, []string{"-DWG=64", "-DA=2.0", "-DON=1", "-DT=unsigned int"})
	equal(t, "vars", c.Vars, map[string]any{
		"n": int64(1024), "total": int64(2048), "WG": int64(64), "A": 2.0, "ON": true, "T": "unsigned int",
	})
	step := c.Steps[0]
	equal(t, "ranges", [][]int{step.Global, step.Local, step.Offset}, [][]int{{1024, 2}, {64, 1}, {0, 32}})
	equal(t, "scalar", step.Args[1].Value, []byte{0, 0, 0, 0x40})
	equal(t, "buffer index", step.Args[2].Buffer, 1)
	equal(t, "local count", step.Args[3].Count, 64)
	equal(t, "argument's line", step.Args[3].Pos.Line, 19)
	equal(t, "iota", c.Buffers[0].Fill, spec.Fill{Kind: spec.Iota})
	equal(t, "bounds", fmt.Sprint(c.Buffers[1].Fill.Min, c.Buffers[1].Fill.Max), "-1 1.5")
	equal(t, "kernel's check", c.Buffers[0].Check, spec.Tolerance{Rel: 1e-5})
	equal(t, "argument's check", c.Buffers[2].Check, spec.Tolerance{ULP: 4})

	c = mustBind(t, k, spec.Emulator, int64(64), 1e21, false, "")
	equal(t, "emulator's count", c.Buffers[0].Count, 256)
	equal(t, "defines", c.Defines, []string{"-DWG=64", "-DA=1e+21", "-DON=0", "-DT="})
	equal(t, "ruled out", mustBind(t, k, spec.GPU, int64(100), 2.0, true, ""), nil)
}

func TestWhereComesBeforeEveryFailure(t *testing.T) {
	k := mustLoad(t, withKeys(`params = { D = [0, 2] }
vars = { q = "8 / D" }
where = ["q > 1", "D != 0"]
local = ["q"]`)).Kernels[0]
	equal(t, "ruled out", mustBind(t, k, spec.GPU, int64(0)), nil)
	equal(t, "local", mustBind(t, k, spec.GPU, int64(2)).Steps[0].Local, []int{4})
}

func TestBindIsSafeForConcurrentUse(t *testing.T) {
	k := mustLoad(t, fullSuite).Kernels[0]
	var group sync.WaitGroup
	for shift := range 8 {
		group.Go(func() {
			c, err := Case(k, spec.GPU, []any{int64(2 << shift), 2.0, true, ""})
			if err != nil || c.Steps[0].Local[0] != 2<<shift {
				t.Errorf("WG=%d: got %+v, %v", 2<<shift, c, err)
			}
		})
	}
	group.Wait()
}

func TestDataIsLaidOutAsOnTheDevice(t *testing.T) {
	padded := []byte{1, 0, 2, 0, 3, 0, 0, 0}
	for arg, want := range map[string][]byte{
		`buffer = "short3", values = [1, 2, 3]`:                 padded,
		`buffer = "short3", file = "little.npy"`:                padded,
		`buffer = "short3", file = "big.npy", count = 1`:        padded,
		`buffer = "short3", expect = "big.npy", access = "out"`: padded,
		`scalar = "short3", value = [1, "1 + 1", 3.0]`:          padded,
		`buffer = "half", file = "half.npy"`:                    {0, 0x3c},
		`buffer = "half", expect = [-inf], access = "out"`:      {0, 0xfc},
		`buffer = "char", values = [-1, 0x7f]`:                  {0xff, 0x7f},
		`buffer = "ulong", values = ["0xffffffffffffffff"]`:     bytes.Repeat([]byte{0xff}, 8),
		`scalar = "ulong", value = "18446744073709551615"`:      bytes.Repeat([]byte{0xff}, 8),
		`scalar = "long", value = "2 ** 56 + 1"`:                {1, 0, 0, 0, 0, 0, 0, 1},
	} {
		k := mustLoad(t, withArgument(arg)).Kernels[0]
		if err := os.Remove("big.npy"); err != nil { // Bind must not need it
			t.Fatal(err)
		}
		c := mustBind(t, k, spec.GPU, int64(1))
		got := c.Steps[0].Args[1].Value
		if got == nil {
			b := c.Buffers[1]
			got = bytes.Join([][]byte{b.Fill.Data, b.Expect}, nil)
			equal(t, arg+": size", b.Size(), len(want))
		}
		equal(t, arg, got, want)
	}
}

func TestEmbeddedKernelsBindOnEveryDevice(t *testing.T) {
	sealed, err := Embedded()
	if err != nil {
		t.Fatal(err)
	}
	s := sealed.Spec
	equal(t, "compilers", []string{s.Compilers[0].Name, s.Compilers[1].Name}, []string{"vendor", "llvm"})
	files, _ := fs.Glob(corpus, "corpus/*.toml")
	equal(t, "kernels", len(s.Kernels), len(files))
	for _, k := range s.Kernels {
		equal(t, "file", k.Pos.File, "corpus/"+k.Name+".toml")
		equal(t, "source", k.Sources[0], filepath.Base(k.Sources[0]))
		equal(t, "embedded", k.Embedded, true)
		var first []any
		for _, p := range k.Params {
			first = append(first, p.Values[0])
		}
		for _, device := range []spec.DeviceKind{spec.GPU, spec.CPU, spec.Emulator} {
			if mustBind(t, k, device, first...) == nil {
				t.Errorf("%s has no case on %s", k.Name, device)
			}
		}
	}
}

func TestASuiteIsPlainData(t *testing.T) {
	embedded, err := Embedded()
	if err != nil {
		t.Fatal(err)
	}
	gob.Register(spec.Number{})
	var wire bytes.Buffer
	var received spec.Suite
	if err := errors.Join(gob.NewEncoder(&wire).Encode(embedded.Spec),
		gob.NewDecoder(&wire).Decode(&received)); err != nil {
		t.Fatal(err)
	}
	for i, k := range embedded.Spec.Kernels {
		want, got := mustBind(t, k, spec.GPU), mustBind(t, received.Kernels[i], spec.GPU)
		equal(t, k.Name, digest.Of(got.Steps, got.Buffers, got.Work), digest.Of(want.Steps, want.Buffers, want.Work))
	}
}
