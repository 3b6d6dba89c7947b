package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/spec"
)

func kernelTable(name, keys string) string {
	return fmt.Sprintf(`[kernel.%s]
source = "k.cl"
entry = "k"
global = [1]
args = [{ name = "y", buffer = "int", count = 1, access = "out" }]
%s
`, name, keys)
}

func load(t *testing.T, text string) *spec.Suite {
	t.Helper()
	dir := t.TempDir()
	files := map[string]string{"suite.toml": text, "k.cl": "kernel void k(global int *y) { *y = 0; }"}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	s, err := configs.Load(filepath.Join(dir, "suite.toml"))
	if err != nil {
		t.Fatal(err)
	}
	return s.Spec
}

func groupsOf(t *testing.T, text string) []Group {
	t.Helper()
	s := load(t, text)
	groups, err := Make(s.Kernels, s.Compilers, spec.CPU, []string{""})
	if err != nil {
		t.Fatal(err)
	}
	return groups
}

func TestGroupsAreInFileOrderAndLedByTheirBaseline(t *testing.T) {
	var got []string
	ids := map[string]bool{}
	tables := kernelTable("z", "params = { B = [2, 1], A = [1, 2] }\nwhere = ['A + B < 4']") + kernelTable("a", "")
	for _, g := range groupsOf(t, tables) {
		first := g.Variants[0]
		got = append(got, fmt.Sprintln(first.Kernel, first.Params, first.Compiler, len(g.Variants), first.Swept))
		for _, v := range g.Variants {
			if v.Baseline != first.ID || ids[v.ID] {
				t.Errorf("%+v: want an id of its own and the baseline %s", v.Record, first.ID)
			}
			ids[v.ID] = true
		}
	}
	want := []string{
		"z map[A:1 B:2] vendor 2 true\n", "z map[A:1 B:1] vendor 2 true\n", "z map[A:2 B:1] vendor 2 true\n",
		"a map[] vendor 2 false\n",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// Ids tie runs together, so no release may change them.
func TestIDsAreFixed(t *testing.T) {
	variants := groupsOf(t, kernelTable("k", ""))[0].Variants
	if got, want := variants[0].ID+" "+variants[1].ID, "2f6a08a17aaa 83cb122b5db9"; got != want {
		t.Errorf("the ids are %s, want %s", got, want)
	}
}

func TestIDsIgnoreTheRestOfTheSuite(t *testing.T) {
	alone := groupsOf(t, kernelTable("k", "params = { A = [2], B = [3] }"))[0]
	among := groupsOf(t, kernelTable("other", "")+kernelTable("k", "params = { B = [3], A = [1, 2] }"))[2]
	for i, v := range alone.Variants {
		if v.ID != among.Variants[i].ID {
			t.Errorf("%+v became %+v", v.Record, among.Variants[i].Record)
		}
	}
}

func TestMakeRefuses(t *testing.T) {
	var axes []string
	for i := range 70 { // more combinations than an integer can count
		axes = append(axes, fmt.Sprintf("P%d = [0, 1]", i))
	}
	for keys, want := range map[string]string{
		"params = { A = [1, 2] }\nwhere = ['A > 2']":    "where rules out every combination",
		"params = { " + strings.Join(axes, ", ") + " }": "a run takes at most 1000000",
	} {
		s := load(t, kernelTable("k", keys))
		_, err := Make(s.Kernels, s.Compilers, spec.CPU, []string{""})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSelect(t *testing.T) {
	s := &spec.Suite{Kernels: []*spec.Kernel{{Name: "sgemm"}, {Name: "nbody"}, {Name: "saxpy"}, {Name: "fft[2]"}}}
	for patterns, want := range map[string]string{
		"":            "sgemm nbody saxpy fft[2]",
		"saxpy nbody": "nbody saxpy",
		"s* saxpy":    "sgemm saxpy",
		"fft[2]":      "fft[2]",
		"s* gemm":     `--kernel "gemm" matches no kernel; the suite has sgemm, nbody, saxpy, fft[2]`,
		"[":           `--kernel "[" is no pattern; use a name, with * for any text`,
	} {
		kernels, err := Select(s, strings.Fields(patterns), nil)
		var got []string
		for _, k := range kernels {
			got = append(got, k.Name)
		}
		if err != nil {
			got = append(got, err.Error())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("Select(%s) = %q, want %q", patterns, got, want)
		}
	}
}
