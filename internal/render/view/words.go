package view

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// RatioText writes a ratio to about three figures, and to four just above 1.
func RatioText(x float64) string {
	switch {
	case x >= 99.95:
		return fmt.Sprintf("%.0f", x)
	case x >= 9.995:
		return fmt.Sprintf("%.1f", x)
	case x >= 1.9995:
		return fmt.Sprintf("%.2f", x)
	case x >= 0.01:
		return fmt.Sprintf("%.3f", x)
	}
	return fmt.Sprintf("%.2g", x)
}

func intervalText(low, high float64) string {
	return "[" + RatioText(low) + ", " + RatioText(high) + "]"
}

// TimeText writes nanoseconds to three figures in a fitting unit.
func TimeText(ns float64) string {
	units := []string{"ns", "µs", "ms", "s"}
	for ns >= 999.5 && len(units) > 1 {
		ns, units = ns/1000, units[1:]
	}
	decimals := 0
	switch {
	case ns < 9.995:
		decimals = 2
	case ns < 99.95:
		decimals = 1
	}
	return fmt.Sprintf("%.*f %s", decimals, ns, units[0])
}

// PercentText writes a fraction as a percentage.
func PercentText(fraction float64) string { return fmt.Sprintf("%.4g%%", 100*fraction) }

// Count writes a number with its noun, as in "1 kernel" and "2 kernels".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// FlagText joins flags by spaces, and quotes one that is empty or holds a space.
func FlagText(flags []string) string {
	words := slices.Clone(flags)
	for i, w := range words {
		if w == "" || strings.ContainsFunc(w, unicode.IsSpace) {
			words[i] = strconv.Quote(w)
		}
	}
	return strings.Join(words, " ")
}

// ParamList returns the row's parameters, sorted by name.
func (r *Row) ParamList() []Fact {
	var list []Fact
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		// A float is written as in JSON, so that a run reads the same before
		// and after a trip through its file.
		text := fmt.Sprint(r.Params[name])
		if x, ok := r.Params[name].(float64); ok {
			if b, err := json.Marshal(x); err == nil {
				text = string(b)
			}
		}
		list = append(list, Fact{name, text})
	}
	return list
}

// ParamText writes the parameters as in "N=4 WG=64".
func (r *Row) ParamText() string {
	var words []string
	for _, p := range r.ParamList() {
		words = append(words, p.Name+"="+p.Text)
	}
	return strings.Join(words, " ")
}

// Join joins the parts that are not empty.
func Join(sep string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(s string) bool { return s == "" }), sep)
}

// labelled is empty if the value is.
func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + " " + value
}

// some lists the first few names, and counts the rest.
func some(names []string) string {
	const shown = 3
	if len(names) > shown+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
