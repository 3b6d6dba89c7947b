package target_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/clgap/clgap/runners/internal/target"
)

func TestFloatMode(t *testing.T) {
	for flags, want := range map[string]string{
		"":                                         "",
		"-O3 -funroll-loops -DFAST=1":              "",
		"-fno-fast-math -ffp-contract=on":          "",
		"-fdenormal-fp-math=ieee":                  "",
		"-mllvm -enable-unsafe-fp-math=false":      "",
		"-mllvm -nvptx-prec-divf32=1":              "",
		"-mllvm -nvptx-prec-divf32=0":              "-cl-unsafe-math-optimizations",
		"-mllvm --enable-unsafe-fp-math=true":      "-cl-unsafe-math-optimizations",
		"-mllvm=-enable-no-nans-fp-math=1":         "-cl-finite-math-only",
		"-Xclang=-menable-no-infs":                 "-cl-finite-math-only",
		"-Ofast -ffast-math -cl-fast-relaxed-math": "-cl-fast-relaxed-math",
		"-fdenormal-fp-math=preserve-sign,ieee":    "-cl-denorms-are-zero",
		"-fno-signed-zeros -ffp-contract=fast":     "-cl-mad-enable -cl-no-signed-zeros",
		"-cl-single-precision-constant":            "-cl-single-precision-constant",
		"-mllvm -nvptx-fma-level=0":                "",
		"-mllvm -nvptx-fma-level=1":                "-cl-mad-enable",
		"-Wf,-ffast-math":                          "-cl-fast-relaxed-math",
		"-Wb,-amdgpu-use-native=sin,cos":           "-cl-unsafe-math-optimizations",
		"-mllvm -force-vector-width=1":             "",
		"-mllvm -force-vector-width=4":             "-cl-unsafe-math-optimizations",
	} {
		if got := strings.Join(target.FloatMode(strings.Fields(flags)), " "); got != want {
			t.Errorf("FloatMode(%s) = %q, want %q", flags, got, want)
		}
	}
}

func TestShippedChoicesAreMarkedRelaxedExactlyWhenTheyRelax(t *testing.T) {
	files, _ := filepath.Glob("*/*.toml") // the pattern is sound
	if len(files) == 0 {
		t.Fatal("no catalogue was found")
	}
	for _, file := range files {
		var sections map[string]map[string]struct {
			Flags   string
			Values  []any
			Choices map[string]string
			Relaxed bool
		}
		content, err := os.ReadFile(file)
		if err == nil {
			err = toml.Unmarshal(content, &sections)
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, options := range sections {
			for name, o := range options {
				choices := slices.Collect(maps.Values(o.Choices))
				for _, value := range o.Values {
					choices = append(choices, strings.ReplaceAll(o.Flags, "{}", fmt.Sprint(value)))
				}
				if len(choices) == 0 {
					choices = []string{o.Flags}
				}
				for _, flags := range choices {
					if needs := target.FloatMode(strings.Fields(flags)); o.Relaxed != (len(needs) > 0) {
						t.Errorf("%s: %s has relaxed = %v, and %q needs %q", file, name, o.Relaxed, flags, needs)
					}
				}
			}
		}
	}
}

func TestEveryRelaxingFlagOfABackendGivesItsOptionAlone(t *testing.T) {
	for _, b := range target.All() {
		for option, equivalents := range b.Relaxing {
			for _, flag := range append([]string{option}, equivalents...) {
				if got := target.FloatMode([]string{flag}); !slices.Equal(got, []string{option}) {
					t.Errorf("FloatMode(%s) = %q, want %s", flag, got, option)
				}
			}
		}
	}
}
