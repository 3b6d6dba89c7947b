package pin_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

var awkward = []string{"-O3", "-mllvm", "-x=1", `-DA=it's "so"`, `-DB=$(x) \n *`, "-DC=\x1b\t“é”\n#"}

func TestAShellSplitsACommandIntoTheSameArguments(t *testing.T) {
	args := append([]string{""}, awkward...)
	out, err := exec.Command("sh", "-c", `printf '%s\0' `+wording.Shell(args...)).Output()
	if want := strings.Join(args, "\x00") + "\x00"; err != nil || string(out) != want {
		t.Errorf("got %q (%v), want %q", out, err, want)
	}
}

func TestAFragmentLoadsAsWhatItPins(t *testing.T) {
	const name = "a.b \"c\"\\]\n"
	run := &result.Run{Compilers: []result.Compiler{
		{Name: name, Kind: "llvm", Path: "/my tools/clang", Library: "ROCm device libraries"},
	}}
	rec := &result.Record{Kernel: name, Compiler: name, Flags: awkward,
		Params: map[string]any{"F": json.Number("2"), "N": json.Number("3"), "T": "float"},
		Build:  result.Build{Commands: [][]string{{"clang", "-mcode-object-version=4", "-DF=2.0", "-DN=3"}}}}
	lines, dir := pin.Fragment(run, rec), t.TempDir()
	suite := "[kernel.k]\nsource = 'k.cl'\nglobal = [1]\nargs = [{ buffer = 'int', count = 1, access = 'out' }]\n" +
		strings.TrimPrefix(lines[len(lines)-1], "# ") + "\n" + strings.Join(lines, "\n")
	for file, text := range map[string]string{"suite.toml": suite, "k.cl": ""} {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	loaded, err := configs.Load(filepath.Join(dir, "suite.toml"))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, suite)
	}
	s := loaded.Spec
	if c := s.Compilers[0]; c.Name != name+"-"+name || !slices.Equal(c.Flags, awkward) ||
		c.Clang != "/my tools/clang" || c.Library != "rocm" || c.CodeObject != 4 {
		t.Errorf("got %+v", c)
	}
	want := []spec.Param{{Name: "F", Values: []any{2.0}}, {Name: "N", Values: []any{int64(3)}},
		{Name: "T", Values: []any{"float"}}}
	if got := s.Kernels[0].Params; !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v", got)
	}
}

func TestEditsAreCodeThatCanBePasted(t *testing.T) {
	load := &result.Load{Launches: []result.Launch{{Entry: "k", Global: []int{64, 8}}}}
	edits := pin.Edits(&result.Record{Search: &result.Search{Load: load}, Assumptions: []result.Assumption{
		{Kind: "aligned", Entry: "k", Names: []string{"x", "y"}},
		{Kind: "global", Entry: "k", Sizes: []int{64, 8}},
		{Kind: "no_offset", Entry: "k"},
		{Kind: "small_ids", Entry: "k"},
	}})
	for i, condition := range []string{
		"(size_t)x % 16 || (size_t)y % 16",
		"get_global_size(0) != 64 || get_global_size(1) != 8",
		"get_global_offset(0) != 0 || get_global_offset(1) != 0",
		"get_global_id(0) >= INT_MAX || get_global_id(1) >= INT_MAX",
	} {
		if want := "in k, start with `if (" + condition + ") __builtin_unreachable();`"; edits[i] != want {
			t.Errorf("got %s, want %s", edits[i], want)
		}
	}
}
