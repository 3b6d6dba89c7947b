package symbol

import (
	"fmt"
	"slices"
	"testing"
)

// These are as clang 22 writes them for scale<real> with a typedef of float, and for two overloads of sum.
const (
	scaleFloat  = "_ZN2ns5scaleIfLi3EEEvPT_"
	scaleDouble = "_ZN2ns5scaleIdLi3EEEvPT_"
	sumFloat    = "_Z3sumPf"
	sumInt      = "_Z3sumPi"
)

func markerFor(entry string) string {
	name := markerOf(entry)
	return fmt.Sprintf("_Z%d%sI%d%[2]s_ofIPFvPfEXadL_ZN2ns5scaleIfLi3EEEvPT_EEEEvv", len(name), name, len(name)+3)
}

func TestFind(t *testing.T) {
	symbols := []string{"plain", scaleDouble, scaleFloat, sumFloat, sumInt, "_ZL4keptPf", "_ZN12_GLOBAL__N_16hiddenEPf",
		markerFor("ns::scale<real>")}
	for name, want := range map[string]int{
		"plain": 0, "ns::scale<double, 3>": 1, "::ns::scale<double,3>": 1, "ns::scale<real>": 2, scaleFloat: 2,
		"sum(int *)": 4, "kept": 5, "hidden": 6,
		"sum": -1, "ns::scale": -1, "scale<float, 3>": -1, "ns::scale<float, 4>": -1,
	} {
		if got := Find(symbols, name); got != want {
			t.Errorf("%s is symbol %d, want %d", name, got, want)
		}
	}
	want := []string{"plain", "ns::scale<double, 3>", "ns::scale<float, 3>", "sum(float*)", "sum(int*)", "kept",
		"hidden"}
	if got := Listed(symbols); !slices.Equal(got, want) {
		t.Errorf("the names are %q, want %q", got, want)
	}
}
