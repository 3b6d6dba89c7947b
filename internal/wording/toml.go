package wording

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// TOML writes a TOML string that has only printable characters.
func TOML(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case unicode.IsGraphic(r):
			b.WriteRune(r)
		default:
			fmt.Fprintf(&b, `\U%08X`, r)
		}
	}
	return `"` + b.String() + `"`
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

// TOMLKey writes a name as a key of TOML.
func TOMLKey(name string) string {
	if bareKey.MatchString(name) {
		return name
	}
	return TOML(name)
}

// TOMLList writes a list of TOML on one line.
func TOMLList[T any](items []T, write func(T) string) string {
	var words []string
	for _, item := range items {
		words = append(words, write(item))
	}
	return "[" + strings.Join(words, ", ") + "]"
}
