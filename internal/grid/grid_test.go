package grid

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLongNamesAreCutAndGivenBelow(t *testing.T) {
	name := func(middle string) string { return strings.Repeat("a", 40) + middle + strings.Repeat("z", 40) }
	var b bytes.Buffer
	err := Terminal(&b, []Column{
		{Header: "kernel", Cells: []string{name("up"), name("down"), name("up"), "short"}},
		{Header: "flags", Cells: []string{"", "", "", strings.Repeat("-O3 ", 20)}},
		{Header: "ratio", Cells: []string{"1.1", "1.2", "1.3", "1.4"}, Numeric: true},
	})
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(b.String()) {
		if utf8.RuneCountInString(strings.TrimSuffix(line, "\n")) > pageWidth {
			t.Errorf("this line is too wide: %s", line)
		}
	}
	for text, want := range map[string]int{"z [1]": 2, "z [2]": 1, "[1] " + name("up"): 1, "[2] " + name("down"): 1} {
		if got := strings.Count(b.String(), text); got != want {
			t.Errorf("%q occurs %d times, want %d:\n%s", text, got, want, &b)
		}
	}
}
