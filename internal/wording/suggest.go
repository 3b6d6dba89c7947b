package wording

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Remedy asks whether the nearest of known was meant, or lists them all if
// none is near. known must not be empty.
func Remedy(word string, known []string) string {
	if near, ok := Nearest(word, known); ok {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "use " + Or(known)
}

// longest is the length of the longest word that is compared, since an edit distance takes quadratic time.
const longest = 100

// Nearest returns the first of known that is fewest edits from word, if it is
// near enough to be what was meant. Case is ignored.
func Nearest(word string, known []string) (string, bool) {
	best, least := "", min(len(word)-1, 2+len(word)/8)+1
	for _, k := range known {
		if max(len(word), len(k)) > longest {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(k)); d < least {
			best, least = k, d
		}
	}
	return best, best != ""
}

// Or lists alternatives as "a, b or c".
func Or(words []string) string { return list(words, " or ") }

// And lists things as "a, b and c".
func And(words []string) string { return list(words, " and ") }

func list(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + conjunction + words[last]
}
