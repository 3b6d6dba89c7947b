// Package words splits a line of compiler options into single arguments.
package words

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/clgap/clgap/internal/text"
)

// Split cuts line at white space. Quotes and backslashes group and escape as
// in a POSIX shell; nothing is expanded. A backslash before a letter, a digit
// or a dot has nothing to escape, so it stays, as a Windows path needs.
func Split(line string) ([]string, error) {
	var (
		words   []string
		word    strings.Builder
		inWord  bool
		escaped bool
		quote   rune
	)
	for _, r := range line + " " {
		switch {
		case escaped:
			if quote == '"' && r != '"' && r != '\\' ||
				unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '_' {
				word.WriteByte('\\')
			}
			word.WriteRune(r)
			escaped = false
		case r == '\\' && quote != '\'':
			escaped, inWord = true, true
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote, inWord = r, true
		case quote == 0 && isTypographic(r, word.String()):
			return nil, errors.New(text.Typographic(string(r)))
		case quote != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
			inWord = true
		case inWord:
			words = append(words, word.String())
			word.Reset()
			inWord = false
		}
	}
	switch {
	case quote != 0:
		return nil, fmt.Errorf("a %c is never closed; close it, or put a backslash before it", quote)
	case inWord: // the added space was escaped
		return nil, errors.New("a backslash ends the text; remove it or double it")
	}
	return words, nil
}

// isTypographic reports whether r, following start in a word, is a word processor's quote or dash where a
// plain one would have a meaning. Inside a path, such a character is ordinary.
func isTypographic(r rune, start string) bool {
	opens := len(start) <= len("-I") || strings.HasSuffix(start, "=")
	return r > unicode.MaxASCII && opens && !unicode.IsSpace(r) && text.Typographic(string(r)) != ""
}
