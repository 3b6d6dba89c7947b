package wording

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// WriteJSON writes value as indented JSON. It also escapes the characters that
// the encoder lets through and a terminal acts on.
func WriteJSON(w io.Writer, value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	unsafe := func(r rune) bool { return r > '~' && !unicode.IsGraphic(r) }
	var b bytes.Buffer
	for i := bytes.IndexFunc(text, unsafe); i >= 0; i = bytes.IndexFunc(text, unsafe) {
		r, size := utf8.DecodeRune(text[i:])
		b.Write(text[:i])
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
		text = text[i+size:]
	}
	b.Write(text)
	b.WriteByte('\n')
	_, err = b.WriteTo(w)
	return err
}
