package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners"
)

// onPoCL returns the variables of a run on the system's PoCL, which has a clang to suit it.
func onPoCL(t *testing.T) []string {
	env := []string{"XDG_CACHE_HOME=" + t.TempDir(), "CLGAP_LOCK_DIR=" + t.TempDir(),
		"OCL_ICD_VENDORS=" + need.CPUDevice(t)}
	if clang, err := defaultClang(env); err != nil {
		t.Fatal(err)
	} else if clang == "" {
		need.Missing(t, "a clang that suits the system's PoCL")
	}
	return env
}

func TestTutorial(t *testing.T) {
	page, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	commands := regexp.MustCompile("(?s)```sh\n(.*?)```").FindSubmatch(page)[1]
	cmd := exec.Command("sh", "-ec", string(commands))
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), onPoCL(t)...)
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "2 of 2 variants ok") || !strings.Contains(string(out), "| saxpy") {
		t.Fatalf("the tutorial gives no comparison (%v):\n%s", err, out)
	}
}

// The corpus files here are those that are quick to emulate.
func TestInitDescribesTheCorpus(t *testing.T) {
	onPoCL(t)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	var sources []string
	for _, name := range []string{"collatz", "conv2d", "levenshtein", "sgemm", "sort", "stencil3d", "transpose"} {
		sources = append(sources, "../../kernels/internal/corpus/"+name+".cl")
	}
	path := filepath.Join(t.TempDir(), "corpus.toml")
	initArgs := append([]string{"init", "--out", path}, sources...)
	if out, err := exec.Command("clgap", initArgs...).CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	loaded, err := configs.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	suite := loaded.Spec
	devices, err := runners.Open(t.Context(), "emu:gfx942", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer devices.Close()
	signatures, err := devices.Destinations[0].Signatures(t.Context(), suite.Dir)
	if err != nil {
		t.Fatal(err)
	}
	described := map[string]bool{}
	for _, k := range suite.Kernels {
		described[filepath.Base(k.Sources[0])] = true
		c, err := configs.Case(k, spec.CPU, nil)
		if err != nil {
			t.Fatal(err)
		}
		if warnings, err := signatures.Check(t.Context(), c); err != nil || len(warnings) > 0 {
			t.Errorf("%s: %v, with warnings %q", k.Name, err, warnings)
		}
	}
	for _, source := range sources {
		if !described[filepath.Base(source)] {
			t.Errorf("%s has no table", source)
		}
	}
}
