package plan

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/clgap/clgap/internal/spec"
)

func TestLicence(t *testing.T) {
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
		if got := strings.Join(licence(strings.Fields(flags)), " "); got != want {
			t.Errorf("licence(%s) = %q, want %q", flags, got, want)
		}
	}
}

func TestEveryRelaxingFlagGivesItsOptionAlone(t *testing.T) {
	for option, equivalents := range relaxing {
		for _, flag := range append([]string{option}, equivalents...) {
			if got := licence([]string{flag}); !slices.Equal(got, []string{option}) {
				t.Errorf("licence(%s) = %q, want %s", flag, got, option)
			}
		}
	}
}

func TestShippedChoicesAreMarkedRelaxedExactlyWhenTheyNeedALicence(t *testing.T) {
	files, _ := filepath.Glob("../../../runners/internal/compiler/catalogue/*.toml") // the pattern is sound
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
					if needs := licence(strings.Fields(flags)); o.Relaxed != (len(needs) > 0) {
						t.Errorf("%s: %s has relaxed = %v, and %q needs %q", file, name, o.Relaxed, flags, needs)
					}
				}
			}
		}
	}
}

// compiler returns a table with flags and one axis for each list of choices.
func compiler(name, flags string, axes ...[]string) *spec.CompilerTable {
	c := &spec.CompilerTable{Name: name, Flags: strings.Fields(flags)}
	for _, choices := range axes {
		var axis spec.Axis
		for _, choice := range choices {
			axis.Choices = append(axis.Choices, strings.Fields(choice))
		}
		c.Sweep = append(c.Sweep, axis)
	}
	return c
}

func TestLineUp(t *testing.T) {
	vendor := compiler("vendor", "")
	for _, test := range []struct {
		name           string
		baseline, next *spec.CompilerTable
		shared         []string
		want           []string // for each line-up, its licence and entrants; * marks a swept one
	}{
		{"plain", vendor, compiler("llvm", "-O3"), nil, []string{"[] vendor[] llvm[-O3]"}},
		{"the last axis changes fastest", vendor, compiler("llvm", "", []string{"-a", "-b"}, []string{"", "-c -d"}), nil,
			[]string{"[] vendor[] *llvm[-a] *llvm[-a -c -d] *llvm[-b] *llvm[-b -c -d]"}},
		{"equal combinations come once", vendor, compiler("llvm", "", []string{"", "-a"}, []string{"", "-a"}), nil,
			[]string{"[] vendor[] *llvm[] *llvm[-a] *llvm[-a -a]"}},
		{"one choice is no sweep", vendor, compiler("llvm", "", []string{"-a"}), nil, []string{"[] vendor[] llvm[-a]"}},
		{"a relaxed choice gets its own baseline", vendor, compiler("llvm", "", []string{"", "-Ofast", "-ffast-math"}), nil, []string{
			"[] vendor[] *llvm[]",
			"[-cl-fast-relaxed-math] *vendor[-cl-fast-relaxed-math] *llvm[-Ofast] *llvm[-ffast-math]",
		}},
		{"the baseline's licence goes to all", compiler("vendor", "-cl-mad-enable"), compiler("llvm", "-O3"), nil,
			[]string{"[-cl-mad-enable] vendor[-cl-mad-enable] llvm[-O3 -cl-mad-enable]"}},
		{"a shared option is labelled, not repeated", vendor, compiler("llvm", "-O3"), []string{"-cl-mad-enable"},
			[]string{"[-cl-mad-enable] vendor[] llvm[-O3]"}},
		{"a swept baseline is led by its first choice", compiler("vendor", "", []string{"-a", "-b"}), compiler("llvm", ""), nil,
			[]string{"[] *vendor[-a] *vendor[-b] llvm[]"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, list := range lineUp([]*spec.CompilerTable{test.baseline, test.next}, test.shared) {
				line := fmt.Sprint(list[0].relaxed)
				for _, e := range list {
					if !slices.Equal(e.relaxed, list[0].relaxed) {
						t.Errorf("%s has the licence %q, and its baseline %q", e.table.Name, e.relaxed, list[0].relaxed)
					}
					if line += " "; e.swept {
						line += "*"
					}
					line += fmt.Sprintf("%s%v", e.table.Name, e.flags)
				}
				got = append(got, line)
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got  %q\nwant %q", got, test.want)
			}
		})
	}
}
