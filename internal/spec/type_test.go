package spec

import (
	"strconv"
	"testing"
)

func TestParseTypeLaysOutEveryVector(t *testing.T) {
	widths := map[Scalar]int{Char: 1, UChar: 1, Short: 2, UShort: 2, Half: 2, BFloat: 2,
		Int: 4, UInt: 4, Float: 4, Long: 8, ULong: 8, Double: 8}
	for _, s := range Scalars {
		for lanes, slots := range map[int]int{1: 1, 2: 2, 3: 4, 4: 4, 8: 8, 16: 16} {
			name := string(s)
			if lanes > 1 {
				name += strconv.Itoa(lanes)
			}
			got, ok := ParseType(name)
			if !ok || got.Name != name || got.Size != slots*widths[s] || len(got.Components) != lanes {
				t.Fatalf("ParseType(%q) = %+v, %v", name, got, ok)
			}
			for i, c := range got.Components {
				selector := ""
				if lanes > 1 {
					selector = ".s" + "0123456789abcdef"[i:i+1]
				}
				if want := (Component{selector, s, i * widths[s]}); c != want {
					t.Errorf("%s has component %+v, want %+v", name, c, want)
				}
			}
		}
	}
}

func TestParseTypeRefusesOtherNames(t *testing.T) {
	for _, name := range []string{"", "4", "float1", "float5", "float04", "float32",
		"Float", "float 4", "bool", "size_t"} {
		if got, ok := ParseType(name); ok {
			t.Errorf("ParseType(%q) = %+v", name, got)
		}
	}
}

func TestAtSkipsPadding(t *testing.T) {
	short3, _ := ParseType("short3")
	for i, want := range []int{0, 2, 4, 8, 10, 12, 16} {
		if s, offset := short3.At(i); s != Short || offset != want {
			t.Errorf("At(%d) = %s, %d; want short, %d", i, s, offset, want)
		}
	}
}
