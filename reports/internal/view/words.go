package view

import (
	"fmt"
	"strings"
)

// labelled returns the label followed by the value, or "" if the value is empty.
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
