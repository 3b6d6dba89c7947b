package text

import (
	"os"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Respell returns the path that name means on Windows or macOS, as it is spelt
// below dir: with slashes, and with the letter case and the form of accents
// that the disk has. It returns false if that is no file or folder, or could be two.
func Respell(dir, name string) (string, bool) {
	if strings.HasPrefix(name, "/") {
		dir = ""
	}
	if _, err := os.Stat(dir + "/" + name); err == nil {
		return name, true
	}
	parts := strings.Split(strings.ReplaceAll(name, `\`, "/"), "/")
	if parts[0] == "" && dir != "" {
		return "", false // the root of a Windows drive
	}
	for i, part := range parts {
		if _, err := os.Stat(dir + "/" + part); err != nil {
			matches := alike(dir+"/", part)
			if len(matches) != 1 {
				return "", false
			}
			parts[i] = matches[0]
		}
		dir += "/" + parts[i]
	}
	return strings.Join(parts, "/"), true
}

func alike(dir, name string) []string {
	var names []string
	entries, _ := os.ReadDir(dir) // an unreadable folder has no match
	for _, entry := range entries {
		if strings.EqualFold(norm.NFC.String(entry.Name()), norm.NFC.String(name)) {
			names = append(names, entry.Name())
		}
	}
	return names
}
