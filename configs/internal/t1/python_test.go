package t1

import (
	"fmt"
	"testing"
)

func TestListsAreThoseOfPython(t *testing.T) {
	for python, want := range map[string]string{
		"[1, 2.5, 'a+b', True]":                           "[1 2.5 a+b true]",
		"[2**i for i in range(4)]":                        "[1 2 4 8]",
		"[1] + list(range(8, 1, -3))":                     "[1 8 5 2]",
		"[16 * i + 1 for i in range(1, 5) if i % 2 == 0]": "[33 65]",
		"[7 // 2 * 2, -7 // 2, 3 * 5 // 2]":               "[6 -4 7]",
		"[i % 3 for i in range(-2, 2)]":                   "[1 2 0 1]",
		"[2 * (7 % -3), int(-3 / 2) * 2, 1 + int(3 / 2)]": "[-4 -2 2]",
		"(4, 8,)": "[4 8]",
	} {
		if got, err := (translator{}).list(python); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%s gives %v (error: %v), want %s", python, got, err, want)
		}
	}
	for _, python := range []string{"__import__('os')", "range(1, 5, 0)", "range(10**9)", "[x for x in y]", "[1 2]"} {
		if got, err := (translator{}).list(python); err == nil {
			t.Errorf("%s gives %v, want an error", python, got)
		}
	}
}

func TestExpressionsKeepTheirMeaning(t *testing.T) {
	tr := translator{problem: []any{100, 40}, params: map[string][]any{"w": {int64(3), int64(9)}}}
	for python, want := range map[string]any{
		"(ProblemSize[1] + max(w) - 1) * min(w)": int64(144),
		"ProblemSize[0] // w // 2":               int64(10),
		"3 * ((w - 6) % (w + 2))":                int64(18),
		"(w - 7) % 3 * 2 % 5":                    int64(2),
		"100 - (w - 1)":                          int64(96),
		"100 / (w * 2)":                          10.0,
		"2 <= w * 2 <= 9":                        false,
		"w == 1 or not (w % 2 == 0)":             true,
	} {
		if got, err := tr.value(python, bound{"w": int64(5)}); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s gives %v (error: %v), want %v", python, got, err, want)
		}
	}
}
