package kernels_test

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/kernels"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/result"
)

// Each kernel's reference and tolerance must pass its source, and refuse the
// same source with one small mistake in it.
func TestEveryCheckCatchesAPlantedBug(t *testing.T) {
	t.Run("opencl", func(t *testing.T) { catchesPlantedBugs(t, "opencl") })
	t.Run("hip", func(t *testing.T) {
		need.Toolchain(t, "hip")
		catchesPlantedBugs(t, "hip")
	})
}

func catchesPlantedBugs(t *testing.T, language string) {
	// clang 22 spends ten seconds on each build of sha256d for AMDGPU.
	table := &spec.CompilerTable{Name: "llvm", Kind: spec.LLVM, Clang: need.Program(t, "clang-19")}
	need.Toolchain(t, "rocm-device-libs")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	suite, err := configs.Choice{Language: language}.Load()
	if err != nil {
		t.Fatal(err)
	}
	env, err := runners.OpenFor(t.Context(), "emu:gfx942", nil, suite.Spec.Kernels)
	if err != nil {
		t.Fatal(err)
	}
	defer env.Close()
	compiler, err := env.Destinations[0].Toolchain(t.Context(), table, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}

	for _, k := range suite.Spec.Kernels {
		t.Run(k.Name, func(t *testing.T) {
			c, err := configs.Case(k, env.Sizes(), nil)
			if err != nil {
				t.Fatal(err)
			}
			data, err := kernels.Prepare(c, 1)
			if err != nil {
				t.Fatal(err)
			}
			planted := *c
			planted.Kernel = withBug(t, k)
			faults := check(t, env.Executor.Main, compiler, data, c, &planted)
			if faults[0] != nil {
				t.Errorf("the kernel itself is %s: %v", faults[0].Status, faults[0])
			}
			if faults[1] == nil || faults[1].Status != result.Wrong {
				t.Errorf("the planted bug gave %+v, want wrong", faults[1])
			}
		})
	}
}

// withBug returns k with a copy of its source, changed as NAME.bug says: the
// first line is text that the source has once, and the second takes its place.
func withBug(t *testing.T, k *spec.Kernel) *spec.Kernel {
	t.Helper()
	bugFile := filepath.Join("internal", "corpus", "testdata", k.Name+".bug")
	bug, err := os.ReadFile(bugFile)
	lines := strings.Split(strings.TrimSuffix(string(bug), "\n"), "\n")
	if err != nil || len(lines) != 2 {
		t.Fatalf("%s must hold two lines, a piece of the source and a mistaken form of it (error: %v)", bugFile, err)
	}
	source, err := fs.ReadFile(kernels.Sources(), k.Sources[0])
	if err != nil {
		t.Fatal(err)
	}
	if n := strings.Count(string(source), lines[0]); n != 1 {
		t.Fatalf("%s: %q must be in %s once, and is there %d times", bugFile, lines[0], k.Sources[0], n)
	}

	dir := t.TempDir()
	if err := os.CopyFS(dir, kernels.Sources()); err != nil { // for headers
		t.Fatal(err)
	}
	path := filepath.Join(dir, k.Sources[0])
	if err := os.WriteFile(path, []byte(strings.Replace(string(source), lines[0], lines[1], 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	planted := *k
	planted.Name += "-planted" // a compiler remembers sources by their kernel's name
	planted.Embedded, planted.Sources = false, []string{path}
	return &planted
}

// check builds the cases side by side, runs them on data and returns their faults.
func check(
	t *testing.T, session *runners.Session, toolchain *runners.Toolchain, data []spec.Data, cases ...*spec.Case,
) []*runners.Fault {
	t.Helper()
	group, faults := make([]*runners.Member, len(cases)), make([]*runners.Fault, len(cases))
	var builds errgroup.Group
	for i, c := range cases {
		group[i] = new(runners.Member)
		builds.Go(func() error {
			v, err := toolchain.Variant(c, []string{"-O3"})
			if err == nil {
				group[i].Artifact, err = v.Build(t.Context(), runners.Purpose{})
			}
			return err
		})
	}
	if err := builds.Wait(); err != nil {
		t.Fatal(err)
	}
	err := session.Measurement(data, &result.Method{CheckOnly: true}, func(m *runners.Member, o runners.Outcome) error {
		faults[slices.Index(group, m)] = cmp.Or(m.Artifact.Fault, o.Fault)
		return nil
	}).Measure(t.Context(), group)
	if err != nil {
		t.Fatal(err)
	}
	return faults
}
