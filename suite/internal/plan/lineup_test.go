package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/spec"
)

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
		want           []string // for each line-up, its mode and entrants; * marks a swept one
	}{
		{"plain", vendor, compiler("llvm", "-O3"), nil, []string{"[] vendor[] llvm[-O3]"}},
		{"the last axis changes fastest", vendor,
			compiler("llvm", "", []string{"-a", "-b"}, []string{"", "-c -d"}), nil,
			[]string{"[] vendor[] *llvm[-a] *llvm[-a -c -d] *llvm[-b] *llvm[-b -c -d]"}},
		{"equal combinations come once", vendor, compiler("llvm", "", []string{"", "-a"}, []string{"", "-a"}), nil,
			[]string{"[] vendor[] *llvm[] *llvm[-a] *llvm[-a -a]"}},
		{"one choice is no sweep", vendor, compiler("llvm", "", []string{"-a"}), nil, []string{"[] vendor[] llvm[-a]"}},
		{"a relaxed choice gets its own baseline", vendor,
			compiler("llvm", "", []string{"", "-Ofast", "-ffast-math"}), nil, []string{
				"[] vendor[] *llvm[]",
				"[-cl-fast-relaxed-math] *vendor[-cl-fast-relaxed-math] *llvm[-Ofast] *llvm[-ffast-math]",
			}},
		{"the baseline's mode goes to all", compiler("vendor", "-cl-mad-enable"), compiler("llvm", "-O3"), nil,
			[]string{"[-cl-mad-enable] vendor[-cl-mad-enable] llvm[-O3 -cl-mad-enable]"}},
		{"a shared option is labelled, not repeated", vendor, compiler("llvm", "-O3"), []string{"-cl-mad-enable"},
			[]string{"[-cl-mad-enable] vendor[] llvm[-O3]"}},
		{"a swept baseline is led by its first choice", compiler("vendor", "", []string{"-a", "-b"}),
			compiler("llvm", ""), nil,
			[]string{"[] *vendor[-a] *vendor[-b] llvm[]"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, list := range lineUp([]*spec.CompilerTable{test.baseline, test.next}, test.shared) {
				line := fmt.Sprint(list[0].relaxed)
				for _, e := range list {
					if !slices.Equal(e.relaxed, list[0].relaxed) {
						t.Errorf("%s has the mode %q, and its baseline %q", e.table.Name, e.relaxed, list[0].relaxed)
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
