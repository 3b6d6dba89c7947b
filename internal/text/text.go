// Package text reads text and paths as editors and other systems write them.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errBinary = errors.New(
	"it has NUL bytes, so it is binary, UTF-32, or UTF-16 without a byte-order mark; save it as UTF-8")

// Decode returns file as UTF-8 with no byte-order mark, and with lines that end
// in LF. A file that is neither UTF-8 nor marked as UTF-16 is read as
// Windows-1252, which has all the letters of Latin-1.
func Decode(file []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err == nil && !utf8.Valid(text) {
		text, err = charmap.Windows1252.NewDecoder().Bytes(text)
	}
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errBinary
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n")), nil
}

// plainFor maps the characters that word processors insert to the ASCII characters that they replace.
var plainFor = map[rune]rune{
	'“': '"', '”': '"', '„': '"', '«': '"', '»': '"',
	'‘': '\'', '’': '\'', '‚': '\'',
	'‐': '-', '‑': '-', '–': '-', '—': '-', '−': '-',
	'×':      '*',
	'\u00a0': ' ', '\u2009': ' ', '\u202f': ' ', '\u3000': ' ',
}

// Typographic names the first character of s that is in plainFor, with the
// remedy. It returns "" if there is none.
func Typographic(s string) string {
	for _, r := range s {
		if plain, ok := plainFor[r]; ok {
			if plain == ' ' {
				return fmt.Sprintf("%U is a typographic space; type a plain space", r)
			}
			return fmt.Sprintf("%c (%U) is a typographic character; type a plain %c", r, r, plain)
		}
	}
	return ""
}
