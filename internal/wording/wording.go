// Package wording writes text for people. It formats figures, flags and
// parameters the same way in every report, suggests the name that a user may
// have meant, and escapes users' text so that it cannot act on a terminal, a
// shell, a web page or a spreadsheet.
package wording

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Count writes a number with its noun, as in "1 kernel" and "2 kernels".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Join joins the parts that are not empty.
func Join(sep string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(s string) bool { return s == "" }), sep)
}

// Ratio writes a ratio to about three figures, and to four just above 1.
func Ratio(x float64) string {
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

// Interval writes the ends of a ratio's interval, as in "[1.070, 1.090]".
func Interval(low, high float64) string {
	return "[" + Ratio(low) + ", " + Ratio(high) + "]"
}

// Time writes nanoseconds to three figures in a fitting unit.
func Time(ns float64) string {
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

// Percent writes a fraction as a percentage.
func Percent(fraction float64) string { return fmt.Sprintf("%.4g%%", 100*fraction) }

// Flags joins flags by spaces, and quotes one that is empty or holds a space.
func Flags(flags []string) string {
	words := slices.Clone(flags)
	for i, w := range words {
		if w == "" || strings.ContainsFunc(w, unicode.IsSpace) {
			words[i] = strconv.Quote(w)
		}
	}
	return strings.Join(words, " ")
}

// Params writes parameters by name, as in "N=4 WG=64".
func Params(params map[string]any) string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(params)) {
		words = append(words, name+"="+Param(params[name]))
	}
	return strings.Join(words, " ")
}

// Param writes a parameter's value. A float is written as in JSON, so that a
// run reads the same before and after a trip through its file.
func Param(value any) string {
	if x, ok := value.(float64); ok {
		if text, err := json.Marshal(x); err == nil {
			return string(text)
		}
	}
	return fmt.Sprint(value)
}

// Sizes joins numbers by a separator, as in "16×16".
func Sizes[T int | int64](sizes []T, separator string) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(sizes), "[]"), " ", separator)
}
